import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Endpoint } from '@shardloom/testkit';
import type { Target } from './conformance/suite.ts';
import { deployOn, type Deployment } from './deployment.ts';
import { queryOnce, type Engine } from './engines.ts';
import { fourShards } from './rules.ts';

const sharded = Object.entries({
  orders: 'o_orderkey',
  lineitem: 'l_orderkey',
  customer: 'c_custkey',
  part: 'p_partkey',
  partsupp: 'ps_partkey',
  supplier: 's_suppkey',
}).map(([name, column]) => ({ name, column }));
const bound = ['orders, lineitem', 'part, partsupp'];
const small = ['nation', 'region'];
const tables = [...small, ...sharded.map(({ name }) => name)];
const rowsPerInsert = 1000;

/** Named for whether the tables that share a key are bound, and for where the small ones are. */
export const tpchLayouts: Readonly<Record<string, string>> = {
  'bound-broadcast': fourShards(sharded, { bound, broadcast: small }),
  'bound-unsharded': fourShards(sharded, { bound }),
  'unbound-broadcast': fourShards(sharded, { broadcast: small }),
  'unbound-unsharded': fourShards(sharded),
};

/** The 22 queries, by names such as `q01`. */
export async function tpchQueries(corpora: string, engine: Engine): Promise<Map<string, string>> {
  const folder = join(corpora, 'tpch', engine.protocol);
  const queries = new Map<string, string>();
  for (const file of (await readdir(folder)).filter((it) => /^q\d+\.sql$/.test(it)).sort())
    queries.set(file.slice(0, -4), await readFile(join(folder, file), 'utf8'));
  if (queries.size !== 22) throw new Error(`${folder} has ${queries.size} queries, not 22.`);
  return queries;
}

/** Gives each layout in turn, loaded, and all with the same plain database to compare them with. */
export async function* tpchDeployments(
  corpora: string,
  { engine, server }: Target,
  layouts: readonly string[],
): AsyncGenerator<Deployment & { readonly layout: string }> {
  const script = await loadingScript(corpora, engine);
  let reference: Endpoint | undefined;
  for (const [layout, rules] of Object.entries(tpchLayouts)) {
    if (!layouts.includes(layout)) continue;
    const deployment = await deployOn(engine.protocol, [server], { rules });
    try {
      const empty = [deployment.subject, ...(reference ? [] : [deployment.reference])];
      await Promise.all(empty.map((endpoint) => queryOnce(engine, endpoint, ...script)));
      reference ??= deployment.reference;
      yield { ...deployment, reference, layout };
    } finally {
      await deployment.stop();
    }
  }
}

async function loadingScript(corpora: string, { protocol }: Engine): Promise<string[]> {
  const statementsOf = async (file: string): Promise<string[]> =>
    (await readFile(join(corpora, 'tpch', protocol, file), 'utf8'))
      .split(';')
      .filter((it) => it.trim() !== '');
  const script = await statementsOf('schema.sql');
  for (const table of tables) {
    const packed = await readFile(join(corpora, 'tpch/data/sf-0.01', `${table}.tbl.gz`));
    const rows = gunzipSync(packed).toString().trimEnd().split('\n').map(rowOf);
    for (let at = 0; at < rows.length; at += rowsPerInsert)
      script.push(`INSERT INTO ${table} VALUES ${rows.slice(at, at + rowsPerInsert).join()}`);
  }
  const analyze = protocol === 'postgresql' ? 'ANALYZE' : 'ANALYZE TABLE';
  return [
    ...script,
    ...(await statementsOf('indexes.sql')),
    ...tables.map((it) => `${analyze} ${it}`),
  ];
}

function rowOf(line: string): string {
  const fields = line.split('|').slice(0, -1);
  return `(${fields.map((field) => `'${field.replaceAll("'", "''")}'`).join()})`;
}
