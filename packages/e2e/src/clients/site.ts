import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Endpoint } from '@shardloom/testkit';
import { urlOf, type Server } from '../deployment.ts';
import { queryOnce, type Engine } from '../engines.ts';
import { firstDifference } from './compare.ts';
import { sharded, type Layout } from './layouts.ts';

export interface Shards {
  readonly layout: Layout;
  readonly sources: readonly Endpoint[];
}

export const login = { user: 'app', password: 'app-secret' };

export async function makeFolder(folder: string): Promise<void> {
  await mkdir(folder);
  await writeFile(join(folder, 'global.yaml'), JSON.stringify({ authority: { users: [login] } }));
}

/** Adds a logical database over two new ones to a configuration folder, and gives those two. */
export async function addDatabase(
  { protocol }: Engine,
  server: Server,
  folder: string,
  name: string,
  layout: Layout,
): Promise<Shards> {
  const shards = [
    await server.createDatabase(`${name}_0`),
    await server.createDatabase(`${name}_1`),
  ];
  const sources = shards.map((shard, index) => [
    `ds_${index}`,
    { url: urlOf[protocol](shard), username: shard.user, password: shard.password },
  ]);
  const text = `databaseName: ${name}\ndataSources: ${JSON.stringify(Object.fromEntries(sources))}\nrules: ${layout.rules}`;
  await writeFile(join(folder, `database-${name}.yaml`), text);
  return { layout, sources: shards };
}

/** Compares what the shards themselves hold with the plain database's rows. */
export async function storedFaults(
  engine: Engine,
  plain: Endpoint,
  { layout, sources }: Shards,
): Promise<string[]> {
  const read = async (endpoint: Endpoint, table: string): Promise<string[]> =>
    (await queryOnce(engine, endpoint, `SELECT * FROM ${table}`)).map((row) => JSON.stringify(row));
  const faults: string[] = [];
  for (const { name: table } of sharded) {
    const nodes = await Promise.all(
      sources.flatMap((source, turn) =>
        layout
          .nodes(table)
          .filter((_, index) => index % sources.length === turn)
          .map((node) => read(source, node)),
      ),
    );
    if (nodes.some((rows) => rows.length === 0)) faults.push(`a shard of ${table} is empty`);
    const [actual = '', expected = ''] = [nodes.flat(), await read(plain, table)].map((rows) =>
      rows.sort().join(),
    );
    if (actual !== expected)
      faults.push(`in ${table}'s shards: ${firstDifference(actual, expected)}`);
  }
  return faults;
}
