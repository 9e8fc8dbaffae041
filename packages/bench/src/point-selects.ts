import { deploy, pgbenchRules } from '@shardloom/e2e';
import type { Endpoint, PostgresServer } from '@shardloom/testkit';
import { median, pgbench } from './tools.ts';

/**
 * Point selects through the proxy and on one plain database. The two take turns, and each round
 * gives a ratio of its own, so that whatever else the machine is doing weighs on both alike.
 */
export async function pointSelects(
  server: PostgresServer,
  { rounds, seconds }: { readonly rounds: number; readonly seconds: number },
): Promise<Record<string, object>> {
  async function throughput(endpoint: Endpoint, mode: string, duration: number): Promise<number> {
    const report = await pgbench(endpoint, [
      '-n',
      '-S',
      '-c',
      '8',
      '-j',
      '2',
      '-M',
      mode,
      '-T',
      String(duration),
    ]);
    return Number(/^tps = ([\d.]+)/m.exec(report)?.[1]);
  }

  const deployment = await deploy(server, { rules: pgbenchRules });
  const { subject, reference } = deployment;
  const table: Record<string, object> = {};
  try {
    for (const endpoint of [reference, subject]) await pgbench(endpoint, ['-i', '-s', '2']);
    for (const mode of ['simple', 'extended', 'prepared']) {
      await throughput(subject, mode, 2);
      const runs: { direct: number; proxied: number }[] = [];
      while (runs.length < rounds) {
        const direct = await throughput(reference, mode, seconds);
        runs.push({ direct, proxied: await throughput(subject, mode, seconds) });
      }
      const ratios = runs.map(({ direct, proxied }) => proxied / direct);
      table[`point select, ${mode}`] = {
        'direct/s': Math.round(median(runs.map(({ direct }) => direct))),
        'Shardloom/s': Math.round(median(runs.map(({ proxied }) => proxied))),
        ratio: Number(median(ratios).toFixed(2)),
        range: `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`,
      };
    }
    return table;
  } finally {
    await deployment.stop();
  }
}
