import { readFile } from 'node:fs/promises';
import { queryOnce } from '@shardloom/e2e';
import type { Endpoint } from '@shardloom/testkit';
import { create, type Table } from './tables.ts';
import type { Site, Tier } from './tiers.ts';

// Peers that are a database server of their own, with four tables on Shardloom's two data sources.

const shardNumbers = [0, 1, 2, 3];
const shardName = ({ name }: Table, shard: number): string => `peer_${name}_${shard}`;

interface Coordinator {
  readonly settings: Readonly<Record<string, string>>;
  readonly first: string;
  link(name: string, source: Endpoint): string[];
  declare(table: Table): string[];
  pid(value: (sql: string) => Promise<string>): Promise<string>;
}

export const postgresFdw = coordinating({
  settings: {},
  first: 'CREATE EXTENSION postgres_fdw',
  link: (name, { host, port, database, user, password }) => [
    `CREATE SERVER ${name} FOREIGN DATA WRAPPER postgres_fdw
       OPTIONS (host '${host}', port '${port}', dbname '${database}', batch_size '1000', fetch_size '1000', async_capable 'true')`,
    `CREATE USER MAPPING FOR PUBLIC SERVER ${name} OPTIONS (user '${user}', password '${password}')`,
    'ALTER DATABASE peer SET enable_partitionwise_aggregate = on',
  ],
  declare: (table) => [
    `CREATE TABLE ${table.name} (${table.columns}) PARTITION BY HASH (${table.key})`,
    ...shardNumbers.map(
      (at) => `CREATE FOREIGN TABLE ${shardName(table, at)} PARTITION OF ${table.name}
        FOR VALUES WITH (MODULUS 4, REMAINDER ${at}) SERVER s${at % 2}`,
    ),
  ],
  pid: (value) => value("SELECT pg_read_file('postmaster.pid')"),
});

export const spider = coordinating({
  settings: { plugin_load_add: 'ha_spider.so' },
  // By default it logs in to the shard again for every statement.
  first: 'SET GLOBAL spider_conn_recycle_mode = 1',
  link: (name, { host, port, database, user, password }) => [
    `CREATE SERVER ${name} FOREIGN DATA WRAPPER mysql
       OPTIONS (HOST '${host}', PORT ${port}, DATABASE '${database}', USER '${user}', PASSWORD '${password}')`,
  ],
  declare(table) {
    const partitions = shardNumbers.map(
      (at) => `PARTITION p${at} COMMENT = 'srv "s${at % 2}", table "${shardName(table, at)}"'`,
    );
    return [
      `CREATE TABLE ${table.name} (${table.columns}, PRIMARY KEY (${table.key})) ENGINE = SPIDER
         COMMENT = 'wrapper "mysql"' PARTITION BY HASH (${table.key}) (${partitions.join(', ')})`,
    ];
  },
  pid: async (value) => readFile(await value('SELECT @@pid_file'), 'utf8'),
});

function coordinating(peer: Coordinator): (site: Site) => Promise<Tier> {
  return async ({ engine, deployment: { shards }, tables }) => {
    const server = await engine.start(peer.settings);
    const endpoint = await server.createDatabase('peer');
    await queryOnce(engine, endpoint, peer.first);
    for (const [at, source] of shards.entries()) {
      const own = shardNumbers.filter((shard) => shard % 2 === at);
      const creating = tables.flatMap((table) =>
        own.flatMap((shard) => create(table, shardName(table, shard))),
      );
      await queryOnce(engine, source, ...creating);
      await queryOnce(engine, endpoint, ...peer.link(`s${at}`, source));
    }
    await queryOnce(engine, endpoint, ...tables.flatMap((table) => peer.declare(table)));
    const pid = await peer.pid(async (sql) =>
      String((await queryOnce(engine, endpoint, sql))[0]?.[0]),
    );
    return { endpoint, pid: parseInt(pid), stop: () => server.kill() };
  };
}
