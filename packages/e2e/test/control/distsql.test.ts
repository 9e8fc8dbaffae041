import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { beforeAll, describe, expect, test } from 'vitest';
import { findEngines } from '../../src/engines.ts';
import { runShardloom } from '../../src/process.ts';
import { createTable, keepInserting, lossesIn, shardedRule, useSite } from './site.ts';

const engines = (await findEngines()).filter(({ name }) => name !== 'mysql');

describe.each(engines)('DistSQL on $name', (engine) => {
  const props = { 'proxy-frontend-database-protocol-type': engine.protocol, 'sql-show': true };
  const site = useSite(engine, { empty: true, global: () => ({ props }) });
  const unit = (at) => {
    const { user, password } = site.shards[at];
    return `ds_${at} (URL="${site.urlOf(site.shards[at])}", USER="${user}", PASSWORD="${password}")`;
  };
  let proxy, root, app;

  beforeAll(async () => {
    proxy = await site.start();
    const lobby = await proxy.connect('root', engine.protocol === 'mysql' ? '' : 'postgres');
    await lobby('CREATE DATABASE shop');
    root = await proxy.connect();
    const { host, port, database, user, password } = site.shards[1];
    await root(`REGISTER STORAGE UNIT ${unit(0)}, ds_1 (HOST="${host}", PORT=${port}, DB="${database}",
      USER='${user}', PASSWORD='${password}', PROPERTIES("maximumPoolSize"=7));`);
    app = await proxy.connect('app');
    await root(`CREATE ${shardedRule('t_order')}`);
    await app(createTable('t_order'));
    await app("INSERT INTO t_order (user_id, note) VALUES (1, 'one'), (2, 'two'), (7, 'seven')");
  });

  test('a rule routes for a client that was connected before it', async () => {
    expect(await app('PREVIEW SELECT * FROM t_order WHERE user_id = 7')).toEqual([
      ['ds_1', expect.stringContaining('t_order_3')],
    ]);
    const shard = await site.connect(site.shards[1]);
    expect(await shard('SELECT note FROM t_order_3')).toEqual([['seven']]);
    expect((await root('SHOW SHARDING TABLE RULES FROM shop')).map(([name]) => name)).toEqual([
      't_order',
    ]);
  });

  test('is for admins only', async () => {
    for (const sql of [
      'SHOW STORAGE UNITS',
      '/* x */ drop sharding table rule t_order',
      'SET DIST VARIABLE sql_show = 1',
    ])
      await expect(app(sql)).rejects.toThrow('admin');
    await expect(app('CREATE DATABASE mine')).rejects.toThrow();
  });

  test.each([
    [`ALTER ${shardedRule('t_order', 2)}`, /strand/],
    ['DROP SHARDING TABLE RULE t_order', /strand/],
    ['DROP DATABASE shop', /strand/],
    ['UNREGISTER STORAGE UNIT ds_1', /ds_1/],
    ['CREATE BROADCAST TABLE RULE t_order', /already placed|already/],
    [`CREATE ${shardedRule('t_new').replace('"MOD"', '"MODE"')}`, /did you mean "MOD"/],
    [`CREATE ${shardedRule('t_order')}`, /already exists/],
    ['CREATE SHARDING TABLE RULE t (STORAGE_UNITS ds_0)', /character \d+: expected "\("/],
    [
      'REGISTER STORAGE UNIT ds_9 (HOST="127.0.0.1", PASSWORD "hush")',
      /expected "=" after PASSWORD$/,
    ],
    ['SET DIST VARIABLE sql_shw = true', /did you mean "sql-show"/],
    ['SET DIST VARIABLE max_staged_bytes = many', /max-staged-bytes/],
    ['EXPORT DATABASE CONFIGURATION TO FILE "../out.yaml"', /inside the configuration/],
    ['MIGRATE TABLE a.b INTO c', /cannot run MIGRATE TABLE/],
  ])('refuses %s, and changes nothing', async (sql, message) => {
    const before = await root('EXPORT DATABASE CONFIGURATION');
    await expect(root(sql)).rejects.toThrow(message);
    expect(await root('EXPORT DATABASE CONFIGURATION')).toEqual(before);
    expect(await app('SELECT count(*) FROM t_order')).toEqual([['3']]);
  });

  test.runIf(engine.protocol === 'postgresql')(
    'what was prepared in SQL cannot pass a new mask by',
    async () => {
      const early = await proxy.connect('app');
      await early('CREATE TABLE t_card (number text)');
      await early("INSERT INTO t_card VALUES ('4111')");
      await early('PREPARE card AS SELECT number FROM t_card');
      await root('SET DIST VARIABLE max_staged_bytes = 50000000');
      expect(await early('EXECUTE card')).toEqual([['4111']]);
      await root("CREATE MASK RULE t_card (COLUMNS((NAME=number, TYPE(NAME='MD5'))))");
      await expect(early('EXECUTE card')).rejects.toThrow(/has changed under this connection/);
      await root('DROP MASK RULE t_card');
      await app('DROP TABLE t_card');
    },
  );

  test.runIf(engine.protocol === 'mysql')(
    'a client outlives a change to its current database',
    async () => {
      const admin = await proxy.connect();
      await admin('CREATE DATABASE sales');
      await admin('USE sales');
      await admin(`REGISTER STORAGE UNIT ${unit(2)}`);
      expect(await admin('SELECT database()')).toEqual([['sales']]);
      await admin('USE shop');
      await root('DROP DATABASE sales');

      await root('REGISTER STORAGE UNIT files (URL="file:.")');
      await admin('USE files');
      await root('UNREGISTER STORAGE UNIT files');
      await expect(admin('DELETE FROM t_order')).rejects.toThrow('No database selected');
      expect(await admin('SELECT database(), count(*) FROM shop.t_order')).toEqual([[null, '3']]);
      await admin('USE shop');
      expect(await admin('SELECT count(*) FROM t_order')).toEqual([['3']]);
    },
  );

  test('each plugin has its statements', async () => {
    await root(`CREATE ENCRYPT RULE t_user (COLUMNS((NAME=phone, CIPHER=phone_cipher,
      ENCRYPT_ALGORITHM(TYPE(NAME='AES', PROPERTIES('aes-key-value'='hush-key', 'digest-algorithm-name'='SHA-1'))))))`);
    await root(`CREATE MASK RULE t_user (COLUMNS((NAME=mail,
      TYPE(NAME='KEEP_FIRST_N_LAST_M', PROPERTIES('first-n'=1, 'last-m'=1, 'replace-char'='*')))))`);
    await root('CREATE BROADCAST TABLE RULE t_copied');
    await app('CREATE TABLE t_user (id int, phone varchar(20), mail varchar(20))');
    await app('CREATE TABLE t_copied (id int)');
    await app("INSERT INTO t_user VALUES (1, '555', 'amy')");
    await app('INSERT INTO t_copied VALUES (1)');
    expect(await app("SELECT phone, mail FROM t_user WHERE phone = '555'")).toEqual([
      ['555', 'a*y'],
    ]);
    expect(await (await site.connect(site.shards[1]))('SELECT id FROM t_copied')).toEqual([['1']]);
    await expect(root('DROP ENCRYPT RULE t_user')).rejects.toThrow('strand');
    await root('DROP MASK RULE t_user');
    expect(await app('SELECT mail FROM t_user')).toEqual([['amy']]);

    await root(`REGISTER STORAGE UNIT ${unit(2)}`);
    await root(
      `CREATE SHADOW RULE pair (SOURCE=ds_0, SHADOW=ds_2, t_copied(TYPE(NAME="SQL_HINT")))`,
    );
    expect(String(await root('SHOW SHADOW RULES'))).toContain('ds_2');
    await root('DROP SHADOW RULE pair');
    await root('UNREGISTER STORAGE UNIT ds_2');
    expect(await root('SHOW SINGLE TABLES')).toEqual([['t_user', 'ds_0']]);
    expect(await root('SHOW TABLE METADATA t_copied')).toEqual([
      ['shop', 't_copied', 'COLUMN', 'id'],
    ]);
  });

  test('a new unit gets shards once it has the copies that every unit needs', async () => {
    const wrong = `REGISTER STORAGE UNIT ${unit(2).replace('PASSWORD="', 'PASSWORD="x')}`;
    await expect(root(wrong)).rejects.toThrow('cannot reach data source "ds_2"');
    await root(`REGISTER STORAGE UNIT ${unit(2).replace('ds_2', 'more')}`);
    await app('INSERT INTO t_copied VALUES (2)');
    const wide = `CREATE ${shardedRule('t_wide').replace('ds_1', 'more')}`;
    await expect(root(wide)).rejects.toThrow('more.t_copied does not exist');
    const shard = await site.connect(site.shards[2]);
    await shard('CREATE TABLE t_copied AS SELECT 1 AS id');
    await expect(root(wide)).rejects.toThrow('more.t_copied differs');
    await shard('INSERT INTO t_copied VALUES (2)');
    await root(wide);
    await app('INSERT INTO t_copied VALUES (3)');
    expect(await shard('SELECT count(*) FROM t_copied')).toEqual([['3']]);
    await root('DROP SHARDING TABLE RULE t_wide');
    await root('UNREGISTER STORAGE UNIT more');
    await shard('DROP TABLE t_copied');
  });

  test('shows and logs no secret, and exports what loads again', async () => {
    const shown = [];
    for (const sql of [
      'SHOW STORAGE UNITS',
      'SHOW ENCRYPT RULES',
      'EXPORT DATABASE CONFIGURATION',
      'SHOW AUTHORITY RULE',
    ])
      shown.push(await root(sql));
    expect(String(shown)).toContain('${env:DS_0_PASSWORD}');
    for (const secret of ['hush', site.shards[0].password, 'root-secret'])
      expect(`${shown}${proxy.output()}`).not.toContain(secret);

    await root('EXPORT DATABASE CONFIGURATION FROM shop TO FILE "copy.yaml"');
    expect(await readFile(join(site.folder, 'copy.yaml'), 'utf8')).toContain(
      'aes-key-value: hush-key',
    );
    await expect(root('IMPORT DATABASE CONFIGURATION FROM FILE "copy.yaml"')).rejects.toThrow(
      'already exists',
    );
    const { user: username, password } = site.shards[2];
    const dataSources = { one: { url: site.urlOf(site.shards[2]), username, password } };
    await writeFile(
      join(site.folder, 'other.yaml'),
      JSON.stringify({ databaseName: 'other', dataSources }),
    );
    await root('IMPORT DATABASE CONFIGURATION FROM FILE "other.yaml"');
    expect(await (await proxy.connect('app', 'other'))('SELECT 1')).toEqual([['1']]);
    await root('DROP DATABASE other');
    await expect(proxy.connect('app', 'other')).rejects.toThrow('other');
  });

  test('may be prepared, and be one of several statements', async () => {
    const several =
      "SET DIST VARIABLE strict_schema = false; SELECT ';' AS a; SHOW DIST VARIABLES LIKE 'str%'";
    const one = 'SHOW DIST VARIABLE WHERE NAME = strict_schema';
    const expected = [{ variable_name: 'strict_schema', variable_value: 'false' }];
    if (engine.protocol === 'mysql') {
      const client = await mysql.createConnection({
        ...proxy.endpoint(),
        multipleStatements: true,
      });
      expect((await client.query(several))[0].slice(1)).toEqual([[{ a: ';' }], expected]);
      expect((await client.execute(one))[0]).toEqual(expected);
      await client.end();
    } else {
      const client = new pg.Client(proxy.endpoint());
      await client.connect();
      expect((await client.query(several)).map(({ rows }) => rows)).toEqual([
        [],
        [{ a: ';' }],
        expected,
      ]);
      expect((await client.query({ name: 'one', text: one })).rows).toEqual(expected);
      await client.end();
    }
  });

  test('work that is under way outlasts a change', async () => {
    await root(`CREATE ${shardedRule('t_load')}`);
    await app(createTable('t_load'));
    const [slow, open, ...writers] = await Promise.all(
      [0, 1, 2, 3].map(() => proxy.connect('app')),
    );
    const load = keepInserting('t_load', writers);
    const sleep = engine.protocol === 'mysql' ? 'sleep' : 'pg_sleep';
    const sleeping = slow(
      `SELECT count(*), 'private' FROM t_order, (SELECT ${sleep}(1)) s WHERE user_id = 1`,
    );
    await open('BEGIN');
    await open("INSERT INTO t_order (user_id, note) VALUES (3, 'before')");
    const listed = await root('SHOW PROCESSLIST');
    expect(listed.map((row) => row[6])).toContain('idle in transaction');
    expect(String(listed)).toContain(`SELECT count(*), ? FROM t_order`);

    await root(`CREATE ${shardedRule('t_spare')}`);
    await root(`REGISTER STORAGE UNIT ${unit(2)}`);
    await root('UNREGISTER STORAGE UNIT ds_2');
    await open('ROLLBACK');
    await load.grows();
    await load.stop();
    expect(await sleeping).toEqual([['1', 'private']]);
    expect(load.errors).toEqual([]);
    expect(await lossesIn(app, 't_load', load)).toEqual({ lost: [], duplicates: 0 });
  });

  test('a row that is not committed yet is not stranded either', async () => {
    const open = await proxy.connect('app');
    await app(createTable('t_spare'));
    await open('BEGIN');
    await open('INSERT INTO t_spare (id, user_id) VALUES (2, 1)');
    const byId = `ALTER ${shardedRule('t_spare').replace('COLUMN=user_id', 'COLUMN=id')}`;
    const refused = expect(root(byId)).rejects.toThrow('strand');
    await new Promise((resolve) => setTimeout(resolve, 500));
    await open('COMMIT');
    await refused;
    await app('DELETE FROM t_spare');
    await root(byId);
    expect(await app('PREVIEW SELECT * FROM t_spare WHERE id = 2')).toHaveLength(1);
  });

  test('a table that exists gets a rule only if its rows suit it', async () => {
    await root('CREATE TABLE t_old (id int, phone varchar(20), phone_cipher varchar(300))');
    await expect(root(`CREATE ${shardedRule('t_old')}`)).rejects.toThrow(/strand the table/);
    await root("INSERT INTO t_old VALUES (1, '555', NULL)");
    await expect(
      root(`CREATE ENCRYPT RULE t_old (COLUMNS((NAME=phone, CIPHER=phone_cipher,
        ENCRYPT_ALGORITHM(TYPE(NAME='AES', PROPERTIES('aes-key-value'='k'))))))`),
    ).rejects.toThrow('in the clear');
    const shard = await site.connect(site.shards[1]);
    await shard('CREATE TABLE t_old (id int, phone varchar(20), phone_cipher varchar(300))');
    await expect(root('CREATE BROADCAST TABLE RULE t_old')).rejects.toThrow('differs');
    await shard("INSERT INTO t_old VALUES (1, '555', NULL)");
    await root('CREATE BROADCAST TABLE RULE t_old');
    expect(await root('SHOW RULES USED STORAGE UNIT ds_1')).toEqual(
      expect.arrayContaining([
        ['broadcast', 't_old'],
        ['sharding', 't_order'],
      ]),
    );
  });

  test('rules survive a restart, and the other commands follow them', async () => {
    expect(await root('SHOW IN DOUBT TRANSACTIONS')).toEqual([]);
    await proxy.stop('SIGKILL');
    expect((await stat(join(site.folder, 'shardloom-registry.json'))).mode & 0o77).toBe(0);
    const check = runShardloom(['check', '--config', site.folder]);
    proxy = await site.start();
    root = await proxy.connect();
    expect(await root('SELECT note FROM t_order WHERE user_id = 7')).toEqual([['seven']]);
    expect(await root('SELECT phone FROM t_user')).toEqual([['555']]);
    expect(await root('SHOW DIST VARIABLE WHERE NAME = strict_schema')).toEqual([
      ['strict_schema', 'false'],
    ]);
    await check.exited;
    expect(check.output()).toContain('t_order');
  });
});
