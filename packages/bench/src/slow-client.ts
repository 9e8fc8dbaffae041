import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { deploy, pgbenchRules, type Deployment } from '@shardloom/e2e';
import type { PostgresServer } from '@shardloom/testkit';
import pg from 'pg';
import { pgbench } from './tools.ts';
import { residentMegabytes } from './usage.ts';

const queries = {
  scan: 'SELECT * FROM pgbench_accounts',
  'ordered scan': 'SELECT * FROM pgbench_accounts ORDER BY aid',
};

/** The proxy's peak memory while a client that keeps stalling reads a whole large table. */
export async function slowClient(
  server: PostgresServer,
  rows: number,
): Promise<Record<string, object>> {
  const deployment = await deploy(server, { rules: pgbenchRules });
  const scale = String(Math.ceil(rows / 100_000));
  const table: Record<string, object> = {};
  try {
    table.load = await measure(deployment, async () => {
      await pgbench(deployment.subject, ['-i', '-s', scale]);
      return Number(scale) * 100_000;
    });
    for (const [name, sql] of Object.entries(queries)) {
      table[name] = await measure(deployment, () => readSlowly(deployment, sql));
    }
    return table;
  } finally {
    await deployment.stop();
  }
}

export async function measure(
  { proxy }: Pick<Deployment, 'proxy'>,
  work: () => Promise<number>,
): Promise<object> {
  const started = Date.now();
  const state = { done: false };
  const working = work().finally(() => (state.done = true));
  const peak = async (): Promise<number> => {
    let most = 0;
    while (!state.done) {
      most = Math.max(most, await residentMegabytes(proxy.pid));
      await sleep(100);
    }
    return most;
  };
  const [rows, megabytes] = await Promise.all([working, peak()]);
  return { rows, seconds: Math.round((Date.now() - started) / 1000), 'peak MB': megabytes };
}

/** Stalls for seconds at a time, in which the shards could send far more than the proxy may hold. */
export async function readSlowly(
  { subject }: Pick<Deployment, 'subject'>,
  sql: string,
): Promise<number> {
  const client = new pg.Client({ ...subject });
  await client.connect();
  const socket = client.connection.stream;
  let rows = 0;
  const query = client.query(new pg.Query(sql)).on('row', () => {
    if (rows++ % 1_000_000 !== 0) return;
    socket.pause();
    setTimeout(() => socket.resume(), 3000);
  });
  await once(query, 'end');
  await client.end();
  return rows;
}
