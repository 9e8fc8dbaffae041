import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jdbcUrl, type Endpoint } from '@shardloom/testkit';

export function filesFor(shards: readonly Endpoint[], rules: string): Record<string, string> {
  const sources = shards.map((shard, index) => [
    `ds_${index}`,
    { url: jdbcUrl(shard), username: shard.user, password: shard.password },
  ]);
  return {
    'global.yaml': 'authority: { users: [{ user: bench, password: bench }] }',
    'database-shop.yaml': `databaseName: shop\ndataSources: ${JSON.stringify(Object.fromEntries(sources))}\nrules: ${rules}`,
  };
}

/** The folder lasts as long as `use`. */
export async function withConfig<Result>(
  shards: readonly Endpoint[],
  rules: string,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-config-'));
  for (const [name, text] of Object.entries(filesFor(shards, rules)))
    await writeFile(join(folder, name), text);
  return use(folder).finally(() => rm(folder, { recursive: true }));
}
