import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  jdbcUrl,
  mysqlJdbcUrl,
  startRelay,
  type Endpoint,
  type MysqlServer,
  type PostgresServer,
  type Protocol,
  type Relay,
} from '@shardloom/testkit';
import { runShardloom, type Running } from './process.ts';

export interface DeployOptions {
  /** The YAML list under `rules:`. The data sources are `ds_0`, `ds_1` and so on. */
  readonly rules: string;
  /** How many data sources there are: two unless given. */
  readonly sources?: number;
  /** More data sources by name, such as the shards' replicas. */
  readonly moreSources?: (shards: readonly Endpoint[]) => Readonly<Record<string, Endpoint>>;
  /** Data sources that are mounted, by name, as they are written. */
  readonly mounted?: Readonly<Record<string, object>>;
  /** Puts a relay between the proxy and each data source. */
  readonly relayed?: boolean;
  readonly props?: Readonly<Record<string, unknown>>;
  /** Keys for each data source, such as `maxPoolSize`. */
  readonly pool?: Readonly<Record<string, unknown>>;
  /** More keys for `global.yaml`. */
  readonly global?: Readonly<Record<string, unknown>>;
  /** Follows the name in CREATE DATABASE. */
  readonly databaseOptions?: string;
  /** The names of more logical databases, each with the same rules over sources of its own. */
  readonly others?: readonly string[];
  /** Where the plain database is, if not beside the first data source. */
  readonly referenceOn?: Server | undefined;
  /** Another build's `bin.js`. */
  readonly executable?: string | undefined;
  /** Prepares the shards before the proxy first sees them. */
  readonly before?: (shards: readonly Endpoint[]) => Promise<void>;
}

export interface Instance {
  /** The logical database, through the proxy. */
  readonly subject: Endpoint;
  readonly proxy: Running;
}

export interface Deployment extends Instance {
  /** An empty plain database to compare it with. */
  readonly reference: Endpoint;
  /** The data sources, reached directly. */
  readonly shards: readonly Endpoint[];
  /** One before each of `shards`, if the deployment is `relayed`. */
  readonly relays: readonly Relay[];
  /** Starts another proxy on the same configuration, beside the first or after its end. */
  startProxy(port?: number): Promise<Instance>;
  /** Stops every proxy and relay. */
  stop(): Promise<unknown>;
}

export type Server = PostgresServer | MysqlServer;

export const urlOf: Record<Protocol, (shard: Endpoint) => string> = {
  postgresql: jdbcUrl,
  mysql: mysqlJdbcUrl,
};

let deployments = 0;

/** Starts a proxy over new databases of a PostgreSQL server. */
export function deploy(server: PostgresServer, options: DeployOptions): Promise<Deployment> {
  return deployOn('postgresql', [server], options);
}

/** The same on MariaDB or MySQL. */
export function deployMysql(server: MysqlServer, options: DeployOptions): Promise<Deployment> {
  return deployOn('mysql', [server], options);
}

/** The same with the data sources dealt out over several servers. */
export async function deployOn(
  protocol: Protocol,
  servers: readonly [Server, ...Server[]],
  options: DeployOptions,
): Promise<Deployment> {
  const prefix = `d${++deployments}`;
  const create = (name: string, index = 0): Promise<Endpoint> =>
    (servers[index % servers.length] ?? servers[0]).createDatabase(
      `${prefix}_${name}`,
      options.databaseOptions,
    );
  const files: Record<string, string> = {};

  async function configure(
    name: string,
    relayed = false,
  ): Promise<Pick<Deployment, 'shards' | 'relays'>> {
    const shards: Endpoint[] = [];
    for (let index = 0; index < (options.sources ?? 2); index++) {
      shards.push(await create(`${name}_${index}`, index));
    }
    const relays = relayed
      ? await Promise.all(shards.map((shard) => startRelay(protocol, shard)))
      : [];
    const named = shards.map(
      (shard, index) => [`ds_${index}`, relays[index]?.endpoint ?? shard] as const,
    );
    const more = Object.entries(options.moreSources?.(shards) ?? {});
    const sources = [...named, ...more].map(([key, shard]) => {
      const source = {
        url: urlOf[protocol](shard),
        username: shard.user,
        password: shard.password,
        ...options.pool,
      };
      return `  ${key}: ${JSON.stringify(source)}\n`;
    });
    for (const [key, source] of Object.entries(options.mounted ?? {}))
      sources.push(`  ${key}: ${JSON.stringify(source)}\n`);
    files[`database-${name}.yaml`] =
      `databaseName: ${name}\ndataSources:\n${sources.join('')}rules: ${options.rules}`;
    return { shards, relays };
  }

  const { shards, relays } = await configure('shop', options.relayed);
  for (const name of options.others ?? []) await configure(name);
  const reference = await (options.referenceOn ?? servers[0]).createDatabase(
    `${prefix}_plain`,
    options.databaseOptions,
  );
  await options.before?.(shards);
  const login = { user: 'app', password: 'app-secret' };
  const global = { authority: { users: [login] }, props: options.props ?? {}, ...options.global };
  files['global.yaml'] = JSON.stringify(global);

  const proxies: Running[] = [];
  async function startProxy(wantedPort = 0): Promise<Instance> {
    const folder = await mkdtemp(join(tmpdir(), 'shardloom-config-'));
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
    const proxy = runShardloom(
      ['serve', '--config', folder, '--port', String(wantedPort)],
      options.executable,
    );
    proxies.push(proxy);
    const [, port] = await proxy
      .waitFor(/"port":(\d+).*Shardloom is ready/)
      .finally(() => rm(folder, { recursive: true }));
    return {
      subject: { host: '127.0.0.1', port: Number(port), database: 'shop', ...login },
      proxy,
    };
  }

  async function stop(): Promise<unknown> {
    const [status] = await Promise.all(proxies.map((proxy) => proxy.stop()));
    for (const relay of relays) relay.close();
    return status;
  }

  return { ...(await startProxy()), reference, shards, relays, startProxy, stop };
}
