import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { serveSources } from '@shardloom/e2e';
import { required } from '@shardloom/spi';
import pg from 'pg';
import { measure, readSlowly } from './slow-client.ts';
import { median } from './tools.ts';

/** Enough for a gigabyte. */
const rows = 11_000_000;
const columns = `i AS id, hash(i) % 100000 AS customer, 'city' || hash(i + 1) % 50 AS city,
  CAST(hash(i + 2) % 100000 / 100 AS decimal(9, 2)) AS amount, hash(i + 3) % 9 + 1 AS quantity,
  DATE '2020-01-01' + CAST(hash(i + 4) % 1500 AS int) AS day, 'note, with a comma ' || md5(CAST(i AS text)) AS note`;
const aggregate = (table: string): string =>
  `SELECT city, count(*), sum(amount) FROM ${table} WHERE quantity > 5 AND day >= DATE '2022-01-01' GROUP BY city`;

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** A filtered aggregate through the proxy, in turn with DuckDB alone, and then the whole file to a slow client. */
export async function largeCsv(rounds: number): Promise<Record<string, object>> {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-bench-'));
  const file = join(folder, 'sales.csv');
  const duckdb = await (await DuckDBInstance.create()).connect();
  await duckdb.run(`COPY (SELECT ${columns} FROM range(${rows}) t (i)) TO '${file}'`);
  const { proxy, endpoints } = await serveSources([{ csv: { url: `file:${folder}` } }]);
  const subject = required(endpoints[0], 'a database');
  const client = new pg.Client(subject);
  try {
    await client.connect();
    const runs: [number, number][] = [];
    while (runs.length <= rounds)
      runs.push([
        await seconds(() => duckdb.run(aggregate(`'${file}'`))),
        await seconds(() => client.query(aggregate('csv.sales'))),
      ]);
    const rounded = (values: number[]): number => Number(median(values.slice(1)).toFixed(2));
    return {
      aggregate: {
        'file MB': Math.round((await stat(file)).size / 1e6),
        'DuckDB s': rounded(runs.map(([alone]) => alone)),
        'Shardloom s': rounded(runs.map(([, ours]) => ours)),
        ratio: rounded(runs.map(([alone, ours]) => ours / alone)),
      },
      'whole file': await measure({ proxy }, () =>
        readSlowly({ subject }, 'SELECT * FROM csv.sales'),
      ),
    };
  } finally {
    await client.end();
    await proxy.stop();
    await rm(folder, { recursive: true });
  }
}
