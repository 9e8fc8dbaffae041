import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jdbcUrl, type Endpoint, type PostgresServer } from '@shardloom/testkit';
import { runShardloom, type Running } from './process.ts';

export interface DeployOptions {
  /** The YAML list under `rules:`. The data sources are `ds_0` and `ds_1`. */
  readonly rules: string;
  readonly props?: Readonly<Record<string, unknown>>;
  /** Keys for each data source, such as `maxPoolSize`. */
  readonly pool?: Readonly<Record<string, unknown>>;
  /** More keys for `global.yaml`. */
  readonly global?: Readonly<Record<string, unknown>>;
  /** Follows the name in CREATE DATABASE. */
  readonly databaseOptions?: string;
  /** Prepares the shards before the proxy first sees them. */
  readonly before?: (shards: readonly Endpoint[]) => Promise<void>;
}

export interface Deployment {
  /** The logical database, through the proxy. */
  readonly subject: Endpoint;
  /** An empty plain database to compare it with. */
  readonly reference: Endpoint;
  readonly shards: readonly Endpoint[];
  readonly proxy: Running;
  stop(): Promise<unknown>;
}

let deployments = 0;

/** Starts a proxy over two new databases of a server. */
export async function deploy(server: PostgresServer, options: DeployOptions): Promise<Deployment> {
  const prefix = `d${++deployments}`;
  const create = (name: string): Promise<Endpoint> =>
    server.createDatabase(`${prefix}_${name}`, options.databaseOptions);
  const shards = [await create('0'), await create('1')];
  const reference = await create('plain');
  await options.before?.(shards);

  const login = { user: 'app', password: 'app-secret' };
  const sources = shards.map((shard, index) => {
    const source = {
      url: jdbcUrl(shard),
      username: shard.user,
      password: shard.password,
      ...options.pool,
    };
    return `  ds_${index}: ${JSON.stringify(source)}\n`;
  });
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-config-'));
  const global = { authority: { users: [login] }, props: options.props ?? {}, ...options.global };
  await writeFile(join(folder, 'global.yaml'), JSON.stringify(global));
  await writeFile(
    join(folder, 'database-shop.yaml'),
    `databaseName: shop\ndataSources:\n${sources.join('')}rules: ${options.rules}`,
  );

  const proxy = runShardloom(['serve', '--config', folder, '--port', '0']);
  const [, port] = await proxy
    .waitFor(/"port":(\d+).*Shardloom is ready/)
    .finally(() => rm(folder, { recursive: true }));
  return {
    subject: { host: '127.0.0.1', port: Number(port), database: 'shop', ...login },
    reference,
    shards,
    proxy,
    stop: () => proxy.stop(),
  };
}

/** pgbench's accounts on four shards. Its history is left unsharded. */
export const pgbenchRules = `
  - !SHARDING
    autoTables:
      pgbench_accounts:
        actualDataSources: ds_0,ds_1
        shardingStrategy: { standard: { shardingColumn: aid, shardingAlgorithmName: mod4 } }
    shardingAlgorithms:
      mod4: { type: MOD, props: { sharding-count: 4 } }
  - !BROADCAST
    tables: [pgbench_branches, pgbench_tellers]
`;
