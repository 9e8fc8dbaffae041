import { setTimeout as sleep } from 'node:timers/promises';
import { deploy, pgbenchRules } from '@shardloom/e2e';
import type { PostgresServer } from '@shardloom/testkit';
import { median } from './tools.ts';
import { residentMegabytes } from './usage.ts';

/** How long the proxy takes to start, and what it then holds. */
export async function startUp(server: PostgresServer, rounds: number): Promise<object> {
  const deployment = await deploy(server, { rules: pgbenchRules });
  const samples: Record<string, number>[] = [];
  try {
    for (let round = 0; round < rounds; round++) {
      const started = performance.now();
      const { proxy } = await deployment.startProxy();
      const ready = performance.now() - started;
      await sleep(2000);
      const megabytes = await residentMegabytes(proxy.pid);
      await proxy.stop();
      samples.push({
        'proxy ready, ms': ready,
        'idle proxy, MB': megabytes,
      });
    }
  } finally {
    await deployment.stop();
  }
  return Object.fromEntries(
    Object.keys(samples[0] ?? {}).map((name) => {
      const values = samples.map((sample) => Math.round(sample[name] ?? NaN));
      return [name, { median: median(values), most: Math.max(...values) }];
    }),
  );
}
