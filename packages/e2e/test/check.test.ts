import { mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, jdbcUrl, mysqlJdbcUrl, startPostgres } from '@shardloom/testkit';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { deploy, deployMysql } from '../src/deployment.ts';
import { runShardloom } from '../src/process.ts';
import { values } from './layouts.ts';
import { flavours, sharedServer } from './mysql/shop.ts';
import { postgres } from './shop.ts';

const scratch = await mkdtemp(join(tmpdir(), 'shardloom-check-'));
afterAll(() => rm(scratch, { recursive: true }));

const by = (column, algorithm) =>
  `{ standard: { shardingColumn: ${column}, shardingAlgorithmName: ${algorithm} } }`;
const rules = `
  - !SHARDING
    autoTables:
      t_order: { actualDataSources: 'ds_0,ds_1', shardingStrategy: ${by('user_id', 'mod4')} }
      t_later: { actualDataSources: 'ds_0,ds_1', shardingStrategy: ${by('id', 'mod4')} }
    tables:
      t_tag: { databaseStrategy: ${by('tag', 'byLength')} }
      t_hinted: { databaseStrategy: { hint: { shardingAlgorithmName: byHint } } }
    shardingAlgorithms:
      mod4: { type: MOD, props: { sharding-count: 4 } }
      byLength: { type: INLINE, props: { algorithm-expression: 'ds_\${tag.length() % 3}' } }
      byHint: { type: HINT_INLINE, props: { algorithm-expression: 'ds_\${value % 2}' } }
  - !BROADCAST
    tables: [t_country]
  - !SINGLE
    tables: [ds_1.t_away]
`;

let postgresServer;
const onPostgres = {
  name: 'PostgreSQL',
  server: () => (postgresServer ??= startPostgres()),
  deploy,
  urlOf: jdbcUrl,
  async connect(endpoint) {
    const client = new pg.Client(endpoint);
    await client.connect();
    return client;
  },
  retype: (column, type) => `ALTER ${column} TYPE ${type}`,
  collation: '"POSIX"',
};
const dialects = [
  ...(postgres ? [onPostgres] : []),
  ...flavours.map((flavour) => ({
    name: flavour,
    server: () => sharedServer(flavour),
    deploy: deployMysql,
    urlOf: mysqlJdbcUrl,
    connect: (endpoint) => mysql.createConnection(endpoint),
    retype: (column, type) => `MODIFY ${column} ${type}`,
    collation: 'utf8mb4_swedish_ci',
  })),
];

async function runAll({ connect }, endpoint, statements) {
  const client = await connect(endpoint);
  try {
    for (const sql of statements) await client.query(sql);
  } finally {
    await client.end();
  }
}

async function folderFor({ urlOf }, shards, global = {}, ownRules = rules) {
  const folder = await mkdtemp(join(scratch, 'config-'));
  const sources = shards.map((shard, index) => {
    const { user: username, password } = shard;
    return `ds_${index}: ${JSON.stringify({ url: `${urlOf(shard)}?tcpKeepAlive=true`, username, password })}`;
  });
  const database = `databaseName: shop\ndataSources: { ${sources.join(', ')} }\nrules: ${ownRules}`;
  await writeFile(join(folder, 'database-shop.yaml'), database);
  const authority = { users: [{ user: 'a', password: 'b' }] };
  await writeFile(join(folder, 'global.yaml'), JSON.stringify({ authority, ...global }));
  return folder;
}

async function shardloom(...args) {
  const run = runShardloom(args);
  const status = await run.exited;
  const output = run.output();
  const at = (level) => output.match(new RegExp(`(?<=^  ${level} +)\\S.*(\\n {6}.*)*`, 'gm')) ?? [];
  const [faults, notes] = ['FAULT', 'note'].map((level) =>
    at(level).map((text) => text.replace(/\n +/g, ' | ')),
  );
  return { status, output, faults, notes };
}

test.each(dialects)(
  'check passes what the proxy made, and finds each kind of damage: $name',
  async (dialect) => {
    const props = { 'strict-schema': false };
    const { subject, shards, stop } = await dialect.deploy(await dialect.server(), {
      rules,
      props,
    });
    await runAll(dialect, subject, [
      'CREATE TABLE t_country (code char(2), rate float4)',
      'CREATE TABLE t_owner (id int PRIMARY KEY)',
      `CREATE TABLE t_order (id serial, user_id int, ref int, owner int, amount decimal(8, 2) DEFAULT 1, status varchar(8),
       CHECK (amount > 0), CONSTRAINT one_ref UNIQUE (ref), FOREIGN KEY (owner) REFERENCES t_owner (id))`,
      'CREATE INDEX by_status ON t_order (status)',
      'CREATE TABLE t_tag (id serial, tag varchar(20), owner int, FOREIGN KEY (owner) REFERENCES t_owner (id))',
      'CREATE TABLE t_hinted (id int)',
      'CREATE TABLE t_away (id serial, body text)',
      "INSERT INTO t_country VALUES ('PT', 1.0000001), ('KE', NULL), ('KE', NULL)",
      `INSERT INTO t_order (user_id) VALUES (NULL), ${values(3000, (n) => [n - 9])}`,
      "INSERT INTO t_tag (tag) VALUES ('abc'), ('é')",
    ]).finally(stop);
    // The same rows in another order.
    await runAll(dialect, shards[1], [
      "DELETE FROM t_country WHERE code = 'PT'",
      "INSERT INTO t_country VALUES ('PT', 1.0000001)",
    ]);

    const folder = await folderFor(dialect, shards);
    const sound = await shardloom('check', '--config', folder, '--placement');
    expect(sound).toMatchObject({ status: 0, faults: [] });
    expect(sound.output).toContain('t_order: 3,001 rows in the right place');
    expect(sound.output).toContain('t_country: its copies hold the same 3 rows');
    expect(sound.notes).toEqual(
      expect.arrayContaining([
        'these settings have no effect: in database-shop.yaml, dataSources.*.url?tcpKeepAlive',
        't_later: not created yet',
        expect.stringMatching(
          /^t_order: the unique key on \(ref\) .* lacks the sharding key user_id; strict-schema/,
        ),
        expect.stringMatching(/^t_hinted: .* cannot be checked/),
      ]),
    );

    await runAll(dialect, shards[0], [
      'INSERT INTO t_order (user_id) VALUES (1)',
      'INSERT INTO t_away (id) VALUES (1), (2)',
      'INSERT INTO t_order_0 (id, user_id) VALUES (9001, 5), (9002, 5), (9003, 2)',
      "INSERT INTO t_tag (id, tag) VALUES (9, '\x1b[2J'), (10, 'ab')",
      `ALTER TABLE t_order_2 ${dialect.retype('status', `varchar(8) COLLATE ${dialect.collation}`)}`,
      'ALTER TABLE t_order_2 ALTER amount SET DEFAULT 2',
    ]);
    await runAll(dialect, shards[1], [
      'DROP TABLE t_order_3',
      `ALTER TABLE t_order_1 ${dialect.retype('user_id', 'bigint')}`,
      'ALTER TABLE t_order_1 DROP COLUMN ref',
      'CREATE INDEX extra ON t_tag (tag)',
      "UPDATE t_country SET rate = 1.0000002 WHERE code = 'PT'",
    ]);
    const damaged = await shardloom('check', '--config', folder, '--placement');
    expect(damaged.status).toBe(1);
    const expected = [
      /^t_order: missing: ds_1.t_order_3$/,
      /^t_order: the type of column "user_id" differs \| the shell, ds_0.t_order_0, ds_0.t_order_2: int.* \| ds_1.t_order_1: bigint/,
      /^t_order: column "ref" is missing from ds_1.t_order_1$/,
      /^t_order: the default of column "amount" differs .* ds_0.t_order_2: '?2/,
      /^t_order: the collation of column "status" differs .* ds_0.t_order_2: (POSIX|utf8mb4_swedish_ci)$/,
      /^t_order: unique key "one_ref" of the shell has no match on ds_1.t_order_1$/,
      /^t_order: the shell on ds_0 holds 1 row/,
      /^t_order: ds_0.t_order_0 has 3 misplaced rows out of 754 \| user_id = 5 belongs on ds_1.t_order_1 \| user_id = 2 belongs on ds_0.t_order_2$/,
      /^t_tag: index "extra" of ds_1.t_tag has no match on ds_0.t_tag$/,
      /^t_tag: ds_0.t_tag has 2 misplaced rows out of 3 \| tag = '\\u\{1b\}\[2J' belongs on ds_1.t_tag \| tag = 'ab' belongs on no node$/,
      /^t_country: its copies hold different rows/,
      /^t_away: the shell on ds_0 holds 2 rows/,
    ];
    for (const pattern of expected)
      expect(damaged.faults).toContainEqual(expect.stringMatching(pattern));
    expect(damaged.faults).toHaveLength(expected.length);
  },
);

describe.runIf(postgres)('check', () => {
  const newShards = async (prefix) => {
    const server = await onPostgres.server();
    return [await server.createDatabase(`${prefix}_0`), await server.createDatabase(`${prefix}_1`)];
  };

  test('names every data source that it cannot reach', async () => {
    const [good, other] = await newShards('reach');
    const shards = [{ ...good, port: await freePort() }, good, { ...other, password: 'hunter2' }];
    const { status, faults, output } = await shardloom(
      'check',
      '--config',
      await folderFor(onPostgres, shards),
    );
    expect(status).toBe(1);
    expect(faults).toEqual([
      expect.stringMatching(/^cannot reach data source "ds_0".*ECONNREFUSED/),
      expect.stringMatching(/^cannot reach data source "ds_2".*password authentication failed/),
    ]);
    expect(output).not.toContain('hunter2');
  });

  test('only notes a replica that is down', async () => {
    const [primary, shadow] = await newShards('groups');
    const groups = `
  - !READWRITE_SPLITTING { dataSourceGroups: { rw: { writeDataSourceName: ds_0, readDataSourceNames: [ds_2] } } }
  - !SHADOW { dataSources: { sh: { productionDataSourceName: rw, shadowDataSourceName: ds_1 } } }
  - !BROADCAST { tables: [t_country] }`;
    await runAll(onPostgres, primary, ['CREATE TABLE t_country (code text)']);
    const shards = [primary, shadow, { ...primary, port: await freePort() }];
    const folder = await folderFor(onPostgres, shards, {}, groups);
    const { status, notes, output } = await shardloom('check', '--config', folder, '--placement');
    expect(status, output).toBe(0);
    expect(notes).toContainEqual(expect.stringMatching(/^cannot reach replica "ds_2"/));
    expect(notes).toContainEqual(expect.stringMatching(/out of the rotation: "ds_2"/));
    expect(output).toContain('t_country: 1 node with one schema');
  });

  test('gives the order of sources that existing auto tables follow, and makes no shell', async () => {
    const shards = await newShards('order');
    for (const n of [0, 1, 2, 3])
      await runAll(onPostgres, shards[1 - (n % 2)], [`CREATE TABLE t_later_${n} (id serial)`]);
    const { faults } = await shardloom('check', '--config', await folderFor(onPostgres, shards));
    expect(faults).toEqual([
      expect.stringMatching(/^t_later: missing: .*"actualDataSources: ds_1,ds_0"$/),
    ]);

    const swapped = await shardloom(
      'check',
      '--config',
      await folderFor(onPostgres, shards.toReversed()),
    );
    expect(swapped).toMatchObject({
      status: 0,
      output: expect.stringContaining('t_later: 4 nodes with one schema'),
    });
    await expect(runAll(onPostgres, shards[1], ['TABLE t_later'])).rejects.toThrow(
      'does not exist',
    );
  });

  test('stops at a mistake that serve finds only as it starts to listen', async () => {
    const props = {
      'proxy-frontend-ssl-enabled': true,
      'proxy-frontend-ssl-cert-file': 'no.crt',
      'proxy-frontend-ssl-key-file': 'no.key',
    };
    const folder = await folderFor(onPostgres, await newShards('tls'), { props });
    expect(await shardloom('check', '--config', folder)).toMatchObject({
      status: 1,
      output: expect.stringMatching(/^shardloom: cannot set up TLS/),
    });
  });
});

test.each(dialects.slice(0, 2))(
  'init writes a folder that passes the check: $name',
  async (dialect) => {
    const folder = join(scratch, dialect.name, 'conf');
    const name = dialect === onPostgres ? 'postgresql' : 'mysql';
    const written = await shardloom('init', folder, '--dialect', name);
    expect(written).toMatchObject({
      status: 0,
      output: expect.stringContaining('shardloom check'),
    });
    const [global, database] = ['global.yaml', 'database-shop.yaml'].map((file) =>
      join(folder, file),
    );
    expect(await readFile(global, 'utf8')).toMatch(/password: '[0-9a-f]{32}'/);
    expect((await stat(global)).mode & 0o077).toBe(0);

    const server = await dialect.server();
    await server.createDatabase('shop_0');
    const { port, user, password } = await server.createDatabase('shop_1');
    const edited = (await readFile(database, 'utf8')).replace(/:\d{4}\//g, `:${port}/`);
    await writeFile(database, edited);
    expect(await shardloom('init', '--config', folder)).toMatchObject({
      status: 1,
      output: expect.stringContaining('exists already'),
    });
    expect(await readFile(database, 'utf8')).toBe(edited);

    vi.stubEnv('SHOP_DB_USER', user).stubEnv('SHOP_DB_PASSWORD', password);
    onTestFinished(() => vi.unstubAllEnvs());
    expect(await shardloom('check', '--config', folder)).toMatchObject({
      status: 0,
      notes: ['t_order: not created yet', 't_country: not created yet'],
    });
  },
);

test.runIf(postgres)('check finds the names that an encrypt or mask rule misspells', async () => {
  const shard = await (await onPostgres.server()).createDatabase('misspelt');
  await runAll(onPostgres, shard, [
    'CREATE TABLE t_user (phone text, pin_cipher text, email text)',
  ]);
  const protecting = `
  - !ENCRYPT
    tables:
      t_user:
        columns:
          fone: { cipher: { name: fone_cipher, encryptorName: aes } }
          pin: { cipher: { name: pin_cipher, encryptorName: aes } }
    encryptors: { aes: { type: AES, props: { aes-key-value: abc } } }
  - !MASK
    tables:
      t_user: { columns: { mail: { maskAlgorithm: md5 }, pin: { maskAlgorithm: md5 } } }
      t_usr: { columns: { email: { maskAlgorithm: md5 } } }
    maskAlgorithms: { md5: { type: MD5 } }
`;
  const folder = await folderFor(onPostgres, [shard], {}, protecting);
  expect(await shardloom('check', '--config', folder)).toMatchObject({
    status: 1,
    faults: [
      't_user: it lacks "fone_cipher", which the encrypted column "fone" is stored in',
      't_user: it has no column "mail" to mask',
    ],
    notes: expect.arrayContaining(['t_usr: a rule protects it, but there is no such table']),
  });
});
