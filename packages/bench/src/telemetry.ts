import { resolve } from 'node:path';
import { deploy, pgbenchRules, type Deployment } from '@shardloom/e2e';
import type { PostgresServer } from '@shardloom/testkit';
import { startCollector } from './collector.ts';
import { median, pgbench } from './tools.ts';
import { cpuMicroseconds } from './usage.ts';

const clients = 8;
const queriesEach = 1000;
const warmUpRounds = 4;

/**
 * The proxy's CPU for each point select, which other work on the machine disturbs less than it does
 * throughput. The proxies take turns, and two that are alike show how far a ratio moves by chance.
 */
export async function telemetryCost(
  server: PostgresServer,
  { rounds, baseline }: { readonly rounds: number; readonly baseline?: string },
): Promise<Record<string, object>> {
  const collector = await startCollector();
  const executable = baseline && resolve(process.env.INIT_CWD ?? '.', baseline);
  const setups = {
    off: {},
    'off, again': {},
    ...(executable && { baseline: { executable } }),
    'metrics and slow log': { global: { telemetry: { http: { port: 0 }, slowQuerySeconds: 5 } } },
    'and 1% of traces': { global: { telemetry: collector.telemetry(0.01) } },
    'and all traces': { global: { telemetry: collector.telemetry(1) } },
  };
  const subjects: { name: string; deployment: Deployment; costs: number[] }[] = [];
  try {
    for (const [name, options] of Object.entries(setups)) {
      const deployment = await deploy(server, { rules: pgbenchRules, ...options });
      subjects.push({ name, deployment, costs: [] });
      await pgbench(deployment.subject, ['-i']);
    }
    for (let round = -warmUpRounds; round < 4 * rounds; round++) {
      for (const { deployment, costs } of round % 2 === 0 ? subjects : subjects.toReversed()) {
        const cost = await costOfEach(deployment);
        if (round >= 0) costs.push(cost);
      }
    }
  } finally {
    await Promise.all(subjects.map(({ deployment }) => deployment.stop()));
    collector.close();
  }
  const off = subjects[0]?.costs ?? [];
  return Object.fromEntries(
    subjects.map(({ name, costs }) => {
      const ratio = median(costs.map((cost, round) => cost / (off[round] ?? NaN)));
      const figures = {
        'µs of CPU': Math.round(median(costs)),
        'to off': Number(ratio.toFixed(2)),
      };
      return [`telemetry: ${name}`, figures];
    }),
  );
}

async function costOfEach({ subject, proxy }: Deployment): Promise<number> {
  const before = await cpuMicroseconds(proxy.pid);
  await pgbench(subject, ['-n', '-S', `-c${clients}`, `-t${queriesEach}`]);
  return ((await cpuMicroseconds(proxy.pid)) - before) / (clients * queriesEach);
}
