import { tpchDeployments, tpchQueries, type Client, type Engine } from '@shardloom/e2e';
import { median } from './tools.ts';

/** A query may take this many times as long as on one database, or else this long. */
const allowed = { ratio: 10, milliseconds: 1000 };

export interface TpchOptions {
  readonly corpora: string;
  readonly layout: readonly string[];
  readonly rounds: number;
}

/** Times each TPC-H query on one database and on four shards. Prints a table for each layout. */
export async function tpch(engine: Engine, options: TpchOptions): Promise<object> {
  const queries = await tpchQueries(options.corpora, engine);
  const server = await engine.start();
  const summary: Record<string, object> = {};
  try {
    for await (const it of tpchDeployments(options.corpora, { engine, server }, options.layout)) {
      const [plain, sharded] = [
        await engine.connect(it.reference),
        await engine.connect(it.subject),
      ];
      const table: Record<string, Timing> = {};
      for (const [name, sql] of queries)
        table[name] = await timingOf(sql, plain, sharded, options.rounds);
      for (const client of [plain, sharded]) client.close();
      console.log(`TPC-H on ${engine.name}, ${it.layout}`);
      console.table(table);
      const missed = Object.keys(table).filter((name) => !table[name]?.met);
      if (missed.length > 0) process.exitCode = 1;
      const total = (side: 'one database, ms' | 'four shards, ms'): number =>
        Object.values(table).reduce((sum, row) => sum + row[side], 0);
      const [one, four] = [total('one database, ms'), total('four shards, ms')];
      summary[`${engine.name}, ${it.layout}`] = {
        'one database, ms': one,
        'four shards, ms': four,
        'ratio of speeds': Number((one / four).toFixed(2)),
        'slowest, ms': Math.max(...Object.values(table).map((row) => row['four shards, ms'])),
        missed: missed.join(' ') || 'none',
      };
    }
  } finally {
    await server.stop();
  }
  return summary;
}

interface Timing {
  readonly 'one database, ms': number;
  readonly 'four shards, ms': number;
  readonly ratio: number;
  readonly met: boolean;
}

async function timingOf(
  sql: string,
  plain: Client,
  sharded: Client,
  rounds: number,
): Promise<Timing> {
  async function time(client: Client): Promise<number> {
    const start = performance.now();
    await client.query(sql);
    return performance.now() - start;
  }
  const pairs: [number, number][] = [];
  for (let round = 0; round < rounds; round++) pairs.push([await time(plain), await time(sharded)]);
  const [one, four] = [median(pairs.map(([it]) => it)), median(pairs.map(([, it]) => it))];
  return {
    'one database, ms': Math.round(one),
    'four shards, ms': Math.round(four),
    ratio: Math.round((10 * four) / one) / 10,
    met: four < allowed.milliseconds || four <= allowed.ratio * one,
  };
}
