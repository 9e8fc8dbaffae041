import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { runTool, type Endpoint, type Protocol } from '@shardloom/testkit';

export interface Effort {
  readonly rounds: number;
  readonly seconds: number;
}

export async function pgbench(endpoint: Endpoint, args: readonly string[]): Promise<string> {
  const { status, stdout, stderr } = await runTool('pgbench', endpoint, args);
  if (status !== 0) throw new Error(`pgbench ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}

export async function sysbench(
  protocol: Protocol,
  endpoint: Endpoint,
  args: readonly string[],
): Promise<string> {
  const { host, port, user, password, database: db } = endpoint;
  const driver = protocol === 'mysql' ? 'mysql' : 'pgsql';
  const login = Object.entries({ host, port, user, password, db }).map(
    ([name, value]) => `--${driver}-${name}=${value}`,
  );
  const child = spawn('sysbench', [`--db-driver=${driver}`, ...login, ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [report] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(`sysbench ${args.join(' ')} failed:\n${report}`);
  return report;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value, 0) / middle.length;
}

export function percentile(values: readonly number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? NaN;
}

/** To three digits, which is more than a shared machine repeats. */
export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}
