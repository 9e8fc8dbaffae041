import { findPostgres, openOracle, startPostgres } from '@shardloom/testkit';
import pg from 'pg';
import { afterAll, beforeAll, expect } from 'vitest';
import { deploy } from '../src/deployment.ts';

export const postgres = await findPostgres();

const bound = ['t_user', 't_order', 't_item'];
const keys = {
  t_user: 'user_id',
  t_order: 'user_id',
  t_item: 'user_id',
  t_event: 'id',
  t_tag: 'tag',
  t_new: 'id',
  t_child: 'id',
};
const index = (table, count) =>
  `Math.abs(${keys[table]}${table === 't_tag' ? '.hashCode()' : ''} % ${count})`;
const standard = (table, level) =>
  `{ standard: { shardingColumn: ${keys[table]}, shardingAlgorithmName: ${table}_${level} } }`;
const inline = (table, level, expression) =>
  `${table}_${level}: { type: INLINE, props: { algorithm-expression: '${expression}' } }`;

function rules({ nodes, database, table }) {
  const names = Object.keys(keys);
  const entry = (name) =>
    `${name}: { actualDataNodes: '${nodes(name)}'` +
    (database ? `, databaseStrategy: ${standard(name, 'db')}` : '') +
    (table ? `, tableStrategy: ${standard(name, 'table')}` : '') +
    ' }';
  const algorithms = (name) => [
    ...(database ? [inline(name, 'db', `ds_\${${index(name, 2)}}`)] : []),
    ...(table ? [inline(name, 'table', `${name}_\${${index(name, 3)}}`)] : []),
  ];
  return `
  - !SHARDING
    tables: { ${names.map(entry).join(', ')} }
    bindingTables: ['${bound.join(',')}', 't_new,t_child']
    shardingAlgorithms: { ${names.flatMap(algorithms).join(', ')} }
  - !BROADCAST
    tables: [t_country, t_copy]
`;
}

/** Where only databases are sharded there is no separate shell, so it is a case of its own. */
export const layouts = {
  'databases and tables': rules({
    nodes: (t) => `ds_\${0..1}.${t}_\${0..2}`,
    database: true,
    table: true,
  }),
  'databases only': rules({ nodes: (t) => `ds_\${0..1}.${t}`, database: true }),
  'tables only': rules({ nodes: (t) => `ds_1.${t}_\${0..2}`, table: true }),
};

const values = (count, row) =>
  Array.from({ length: count }, (_, i) => `(${row(i + 1).join(', ')})`).join(', ');
const pick = (items, n) => items[n % items.length];

/** Ties, NULLs, mixed case, negative keys, and users and shards without orders. */
const fixture = [
  "CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad')",
  'CREATE TABLE t_country (code char(2) PRIMARY KEY, name text, rate numeric, seen timestamptz DEFAULT now())',
  'CREATE TABLE t_note (id serial PRIMARY KEY, body text)',
  'CREATE TABLE t_user (user_id bigint PRIMARY KEY, name varchar(20), code char(2) REFERENCES t_country, mood mood, moods mood[])',
  `CREATE TABLE t_order (order_id int, user_id bigint, status text, amount numeric(10, 2), weight float8,
     placed timestamptz, wait interval, CONSTRAINT order_key UNIQUE (user_id, order_id))`,
  'CREATE TABLE t_item (item_id int, order_id int, user_id int, sku text, qty smallint CHECK (qty > 0))',
  'CREATE TABLE t_event (id int PRIMARY KEY, user_id bigint, body jsonb)',
  'CREATE TABLE t_tag (tag varchar(8) PRIMARY KEY, uses int)',
  "INSERT INTO t_country VALUES ('PT', 'Portugal', 0.23, '2020-01-01'), ('KE', 'Kenya', 0.16, '2020-01-01'), ('JP', 'Japan', NULL, NULL)",
  "INSERT INTO t_note (body) VALUES ('one'), ('two')",
  `INSERT INTO t_user VALUES ${values(12, (n) => [
    n - 2,
    pick(["'bob'", "'Bob'", "'Émile'", "'amy'", 'NULL', "'𝒵oe'", "'ｚ'"], n),
    pick(["'PT'", "'KE'", 'NULL'], n),
    pick(["'glad'", "'sad'", "'fine'", 'NULL'], n),
    pick(["'{sad,glad}'", 'NULL'], n),
  ])}`,
  `INSERT INTO t_order VALUES ${values(40, (n) => [
    n,
    pick([1, 2, 3, 4, 6, 7, -1, 1, 8, 14, 'NULL'], n),
    pick(["'new'", "'paid'", "'Paid'", "''", 'NULL'], n),
    pick([10, 10.5, -3.33, 99999.99, 'NULL', 0, 7], n),
    pick([0.1, -1e10, "'NaN'", 'NULL'], n),
    `'2024-0${1 + (n % 9)}-1${n % 3} 23:30:00.${n}+00'`,
    pick(["'1 day'", "'25 hours'", "'-1 month'"], n),
  ])}`,
  `INSERT INTO t_item VALUES ${values(50, (n) => [n, n % 17, pick([1, 2, 3, 5, 7, -1, 'NULL'], n), pick(["'A'", "'B'", "'a'"], n), 1 + (n % 4)])}`,
  `INSERT INTO t_event VALUES ${values(9, (n) => [n, n % 4, `'{"n": ${n}}'`])}`,
  `INSERT INTO t_tag VALUES ${values(7, (n) => [pick(["'a'", "'A'", "'a '", "''", "'é'", "'it''s'", "'7'"], n), n])}`,
];

let server;
export const sharedServer = () => (server ??= startPostgres());

/** A loaded shop for the enclosing suite, beside a plain database with the same rows. */
export function useShop(options = {}) {
  const shop = {
    async connect(overrides = {}, endpoint = shop.subject) {
      const client = new pg.Client({ ...endpoint, ...overrides });
      client.on('error', () => {});
      await client.connect();
      clients.push(client);
      return client;
    },
    /** Both must succeed, with the same answer. */
    async same(sql, params, how) {
      expect(await shop.oracle.compare(sql, params, how), sql).toEqual({
        kind: 'same',
        failed: false,
      });
    },
    /** Both must fail, with the same error. */
    async fails(sql, params) {
      expect(await shop.oracle.compare(sql, params), sql).toEqual({ kind: 'same', failed: true });
    },
    async refuses(sql, reason) {
      const message = expect.stringMatching(reason);
      expect(await shop.oracle.compare(sql), sql).toEqual({ kind: 'refused', message });
    },
    async rows(sql, params, client = shop.oracle.subject) {
      return (await client.query({ text: sql, values: params, rowMode: 'array' })).rows;
    },
    /** The rows of a query on each data source, reached directly. */
    async onShards(sql) {
      direct ??= await Promise.all(shop.shards.map((shard) => shop.connect({}, shard)));
      return Promise.all(direct.map((client) => shop.rows(sql, [], client)));
    },
  };
  const clients = [];
  let direct;

  beforeAll(async () => {
    const rules = layouts['databases and tables'];
    Object.assign(shop, await deploy(await sharedServer(), { rules, ...options }));
    shop.oracle = await openOracle(shop);
    for (const sql of options.fixture ?? fixture) await shop.same(sql);
  });
  afterAll(async () => {
    await Promise.all(clients.map((client) => client.end()));
    await shop.oracle?.close();
    await shop.stop?.();
  });
  return shop;
}
