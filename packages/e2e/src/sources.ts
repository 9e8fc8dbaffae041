import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Endpoint } from '@shardloom/testkit';
import { runShardloom, type Running } from './process.ts';

/** Serves a logical database for each map of data sources, of which none is a database, to PostgreSQL clients. */
export async function serveSources(
  databases: readonly object[],
): Promise<{ endpoints: Endpoint[]; proxy: Running }> {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-config-'));
  const login = { user: 'app', password: 'app-secret' };
  await writeFile(join(folder, 'global.yaml'), JSON.stringify({ authority: { users: [login] } }));
  for (const [at, dataSources] of databases.entries())
    await writeFile(
      join(folder, `database-${at}.yaml`),
      JSON.stringify({ databaseName: `d${at}`, dataSources }),
    );
  const proxy = runShardloom(['serve', '--config', folder, '--port', '0']);
  const [, port] = await proxy
    .waitFor(/"port":(\d+).*Shardloom is ready/)
    .finally(() => rm(folder, { recursive: true }));
  return {
    proxy,
    endpoints: databases.map((_, at) => ({
      host: '127.0.0.1',
      port: Number(port),
      database: `d${at}`,
      ...login,
    })),
  };
}
