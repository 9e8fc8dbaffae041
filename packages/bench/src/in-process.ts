import { deploy, queryOnce, type Engine } from '@shardloom/e2e';
import type { PostgresServer } from '@shardloom/testkit';
import pg from 'pg';
import { open } from 'shardloom';
import { withConfig } from './configuration.ts';
import { create, facts, fill, rulesFor } from './peers/tables.ts';
import { median, type Effort } from './tools.ts';

interface Queryable {
  query(sql: string, values: number[]): Promise<{ rows: readonly unknown[] }>;
}

const clients = 8;

/** Point selects from a Node program: to one database, through the proxy, and with the library. */
export async function inProcess(
  engine: Engine,
  server: PostgresServer,
  { rounds, seconds }: Effort,
): Promise<object> {
  const rules = rulesFor([facts]);
  const deployment = await deploy(server, { rules });
  const { reference, subject, shards } = deployment;
  for (const endpoint of [reference, subject]) {
    await queryOnce(engine, endpoint, ...create(facts));
    await fill(engine, endpoint, facts);
  }
  const db = await withConfig(shards, rules, (config) => open({ config }));
  const pools = {
    'pg, direct': new pg.Pool(reference),
    'pg, through the proxy': new pg.Pool(subject),
    'pg, in process': new pg.Pool(db.driverOptions()),
  };
  const ways = Object.entries<Queryable>({ ...pools, 'query, in process': db }).map(
    ([name, client]) => ({ name, client, rates: [] as number[] }),
  );
  try {
    for (const { client } of ways) await throughput(client, 2 * seconds);
    for (let round = 0; round < rounds; round++)
      for (const { client, rates } of ways) rates.push(await throughput(client, seconds));
  } finally {
    await Promise.all(Object.values(pools).map((pool) => pool.end()));
    await db.close();
    await deployment.stop();
  }
  const direct = ways[0]?.rates ?? [];
  return ways.map(({ name, rates }) => ({
    client: name,
    'each second': Math.round(median(rates)),
    ratio: Number(median(rates.map((rate, at) => rate / (direct[at] ?? NaN))).toFixed(2)),
  }));
}

async function throughput(client: Queryable, seconds: number): Promise<number> {
  const end = performance.now() + 1000 * seconds;
  let done = 0;
  async function work(): Promise<void> {
    while (performance.now() < end) {
      const key = 1 + ((++done * 7919) % facts.rows);
      const { rows } = await client.query(`SELECT amount FROM ${facts.name} WHERE id = $1`, [key]);
      if (rows.length !== 1) throw new Error(`${rows.length} rows have the key ${key}`);
    }
  }
  await Promise.all(Array.from({ length: clients }, work));
  return done / seconds;
}
