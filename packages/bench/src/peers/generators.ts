import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Endpoint, Protocol } from '@shardloom/testkit';
import { percentile, pgbench, sysbench } from '../tools.ts';

/** What a load generator saw. A unit is a statement, or a transaction where the work has them. */
export interface Run {
  readonly units: number;
  readonly perSecond: number;
  readonly p99Ms: number;
}

export interface Effort {
  readonly clients: number;
  readonly seconds: number;
}

export type Generator = (endpoint: Endpoint, effort: Effort) => Promise<Run>;

/** `sampled` is the share of latencies that is logged, since logging all would slow a quick statement. */
export function pgbenchScript(script: string, mode = 'simple', sampled = 1): Generator {
  return (endpoint, { clients, seconds }) =>
    withScript('work.sql', script, async (file, folder) => {
      const logging = [
        '--log',
        `--log-prefix=${join(folder, 'log')}`,
        `--sampling-rate=${sampled}`,
      ];
      const effort = [`-c${clients}`, `-j${Math.min(clients, 2)}`, `-T${seconds}`];
      const report = await pgbench(endpoint, [
        '-n',
        '-f',
        file,
        `-M${mode}`,
        ...effort,
        ...logging,
      ]);
      const latencies: number[] = [];
      for (const name of await readdir(folder)) {
        const log = name.startsWith('log') ? await readFile(join(folder, name), 'utf8') : '';
        for (const [, micros] of log.matchAll(/^\d+ \d+ (\d+)/gm))
          latencies.push(Number(micros) / 1000);
      }
      return {
        units: figure(report, /actually processed: (\d+)/),
        perSecond: figure(report, /^tps = ([\d.]+)/m),
        p99Ms: percentile(latencies, 99),
      };
    });
}

export function sysbenchScript(protocol: Protocol, args: readonly string[]): Generator {
  return async (endpoint, { clients, seconds }) => {
    const effort = [`--threads=${clients}`, `--time=${seconds}`, '--percentile=99'];
    const report = await sysbench(protocol, endpoint, [...args, ...effort, 'run']);
    return {
      units: figure(report, /transactions: +(\d+)/),
      perSecond: figure(report, /transactions: +\d+ +\(([\d.]+) per sec/),
      p99Ms: figure(report, /99th percentile: +([\d.]+)/),
    };
  };
}

/** Sends one query again and again, from a client in C that reads every row. */
export function repeating(protocol: Protocol, sql: string): Generator {
  if (protocol === 'postgresql') return pgbenchScript(sql);
  const script = `function thread_init() db = sysbench.sql.driver():connect() end
function event() db:query([[${sql}]]) end`;
  return (...args) =>
    withScript('work.lua', script, (file) => sysbenchScript(protocol, [file])(...args));
}

async function withScript(
  name: string,
  script: string,
  use: (file: string, folder: string) => Promise<Run>,
): Promise<Run> {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-bench-'));
  await writeFile(join(folder, name), script);
  return use(join(folder, name), folder).finally(() => rm(folder, { recursive: true }));
}

function figure(report: string, pattern: RegExp): number {
  const [, found] = pattern.exec(report) ?? [];
  if (found === undefined) throw new Error(`No ${pattern.source} in this report:\n${report}`);
  return Number(found);
}
