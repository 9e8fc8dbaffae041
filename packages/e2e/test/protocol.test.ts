import { once } from 'node:events';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { runTool } from '@shardloom/testkit';
import copyStreams from 'pg-copy-streams';
import Cursor from 'pg-cursor';
import postgresJs from 'postgres';
import { describe, expect, test } from 'vitest';
import { postgres, useShop } from './shop.ts';
import { pgbenchRules } from '../src/rules.ts';

describe.runIf(postgres)('the protocol', () => {
  const users = [
    { user: 'app', password: 'app-secret' },
    { user: 'old', password: 'md5-secret', authenticationMethodName: 'md5' },
  ];
  const shop = useShop({
    props: { 'proxy-frontend-ssl-enabled': true, 'sql-show': true },
    global: { authority: { users, authenticators: { md5: { type: 'MD5' } } } },
  });
  const sleeping = async () => {
    const sql =
      "SELECT count(*)::int FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
    return (await shop.onShards(sql)).flat(2).reduce((a, b) => a + b);
  };

  test('logins: SCRAM, MD5 and TLS', async () => {
    const secure = await shop.connect({ ssl: { rejectUnauthorized: false } });
    expect(secure.connection.stream.encrypted).toBe(true);
    const old = await shop.connect({ user: 'old', password: 'md5-secret' });
    for (const client of [secure, old])
      expect(await shop.rows('SELECT count(*)::int FROM t_user', [], client)).toEqual([[12]]);
  });

  test.each([
    [{ password: 'wrong' }, '28P01'],
    [{ user: 'old', password: 'wrong' }, '28P01'],
    [{ user: 'postgres' }, '28P01'],
    [{ database: 'nope' }, '3D000'],
  ])('a login with %j fails', async (overrides, code) => {
    await expect(shop.connect(overrides)).rejects.toMatchObject({ code });
  });

  test('a malformed packet costs only its connection', async () => {
    const stranger = connect(shop.subject.port, shop.subject.host).resume();
    stranger.write('GET / HTTP/1.1\r\n\r\n');
    await once(stranger, 'close');
    for (const packet of ['?\0\0\0\x04', 'B\0\0\0\x05x', 'Q\x7f\xff\xff\xff', 'Q\0\0\0\x01']) {
      const { connection } = await shop.connect();
      const closed = new Promise((resolve) => connection.stream.once('close', resolve));
      connection.stream.write(Buffer.from(packet, 'latin1'));
      await closed;
    }
    await shop.same('SELECT * FROM t_user');
  });

  test('errors give their position in the text as it was sent', async () => {
    for (const sql of [
      "SELECT '𝒵'; SELECT * FORM t_user",
      "SELECT '𝒵'; SELECT * FROM t_user WHERE user_id = 1 AND nope",
    ]) {
      const [actual, expected] = await Promise.all(
        [shop.oracle.subject, shop.oracle.reference].map((client) =>
          client.query(sql).catch((error) => error),
        ),
      );
      expect([actual.code, actual.position]).toEqual([expected.code, expected.position]);
    }
  });

  test('results carry the ids of the home source', async () => {
    const [[table, type]] = await shop.rows("SELECT 't_user'::regclass::oid, 'mood'::regtype::oid");
    const { fields } = await shop.oracle.subject.query('SELECT mood FROM t_user WHERE user_id = 1');
    expect(fields).toMatchObject([{ tableID: table, dataTypeID: type }]);
  });

  test('a notice is heard once', async () => {
    const client = await shop.connect();
    const notices = [];
    client.on('notice', ({ message }) => notices.push(message));
    await client.query('DROP TABLE IF EXISTS t_new');
    expect(notices).toEqual(['table "t_new" does not exist, skipping']);
  });

  test('a portal is read a few rows at a time, and may be left unfinished', async () => {
    const client = await shop.connect();
    const cursor = client.query(
      new Cursor('SELECT order_id FROM t_order ORDER BY order_id', [], { rowMode: 'array' }),
    );
    expect([await cursor.read(2), await cursor.read(3)]).toEqual([
      [[1], [2]],
      [[3], [4], [5]],
    ]);
    await cursor.close();
    expect(await shop.rows('SELECT count(*)::int FROM t_order', [], client)).toEqual([[40]]);
  });

  /** Sends extended-protocol messages and a Sync, and gives the code of any error. */
  async function batch({ connection }, send) {
    const errors = [];
    const saved = [
      'dataRow',
      'commandComplete',
      'portalSuspended',
      'errorMessage',
      'parseComplete',
    ].map((name) => [name, connection.listeners(name)]);
    for (const [name] of saved) connection.removeAllListeners(name);
    connection.on('errorMessage', ({ code }) => errors.push(code));
    send(connection);
    connection.sync();
    await once(connection, 'readyForQuery');
    connection.removeAllListeners('errorMessage');
    for (const [name, listeners] of saved)
      for (const listener of listeners) connection.on(name, listener);
    return errors;
  }
  const open = (text, rows) => (connection) => {
    connection.parse({ text });
    connection.bind({ portal: 'p' });
    connection.execute({ portal: 'p', rows });
    connection.flush();
  };

  test('other statements run while a portal is suspended, until a rollback drops it', async () => {
    const client = await shop.connect();
    const resume = (connection) => connection.execute({ portal: 'p', rows: 50_000 });
    await client.query('BEGIN; INSERT INTO t_event VALUES (50), (51); SAVEPOINT a');
    expect(
      await batch(client, open('SELECT n FROM t_user, generate_series(1, 20000) n', 1)),
    ).toEqual([]);
    expect(await shop.rows('SELECT count(*) FROM t_event', [], client)).toEqual([['11']]);
    expect(await batch(client, resume)).toEqual([]);
    await client.query('ROLLBACK TO a');
    expect(await shop.rows('SELECT count(*) FROM t_event', [], client)).toEqual([['11']]);
    expect(await batch(client, resume)).toEqual(['34000']);
    await client.query('ROLLBACK');
  });

  test('VACUUM runs though Sync does not follow at once', async () => {
    expect(await batch(await shop.connect(), open('VACUUM t_user', 0))).toEqual([]);
  });

  test('a prepared statement notices that its table has changed shape', async () => {
    const client = await shop.connect();
    const named = { name: 'tags', text: 'SELECT * FROM t_tag WHERE tag = $1', values: ['a'] };
    expect((await client.query(named)).rows).toEqual([{ tag: 'a', uses: 7 }]);
    await shop.same('ALTER TABLE t_tag ADD COLUMN extra int');
    await expect(client.query(named)).rejects.toMatchObject({
      message: 'cached plan must not change result type',
    });
  });

  test('postgres.js describes first, pipelines, and uses cursors', async () => {
    const sql = postgresJs({ ...shop.subject, max: 1 });
    const users = await Promise.all(
      [1, 2, 3, 4].map((id) => sql`SELECT user_id::int FROM t_user WHERE user_id = ${id}`),
    );
    expect(users.map(([row]) => row.user_id)).toEqual([1, 2, 3, 4]);
    const pages = [];
    for await (const page of sql`SELECT order_id FROM t_order ORDER BY 1`.cursor(16))
      pages.push(page.length);
    expect(pages).toEqual([16, 16, 8]);
    await sql.end();
  });

  test('binary COPY goes in by shard', async () => {
    const generate =
      'COPY (SELECT n, n::int8, NULL::jsonb FROM generate_series(100, 120) n) TO STDOUT BINARY';
    const data = await buffer(shop.oracle.reference.query(copyStreams.to(generate)));
    for (const client of [shop.oracle.subject, shop.oracle.reference]) {
      await pipeline(
        Readable.from([data]),
        client.query(copyStreams.from('COPY t_event FROM STDIN BINARY')),
      );
    }
    await shop.same('SELECT * FROM t_event WHERE id IN (100, 101, 102)');
  });

  test.each(['t_event', 't_event (user_id, id /* (a) */)'])(
    'binary COPY of %s comes out whole',
    async (table) => {
      const bytes = async (client) =>
        [...(await buffer(client.query(copyStreams.to(`COPY ${table} TO STDOUT BINARY`))))].sort();
      expect(await bytes(shop.oracle.subject)).toEqual(await bytes(shop.oracle.reference));
    },
  );

  test.each([
    ['t_event (id, id) TO STDOUT BINARY', /more than once|Shardloom cannot/],
    ['t_event (t_event) TO STDOUT BINARY', /does not exist|Shardloom cannot/],
    ['BINARY t_event TO STDOUT', /Shardloom cannot/],
  ])('COPY %s fails', (words, reason) =>
    expect(buffer(shop.oracle.subject.query(copyStreams.to(`COPY ${words}`)))).rejects.toThrow(
      reason,
    ),
  );

  test('cancel stops every shard', async () => {
    const sql = postgresJs({ ...shop.subject, max: 1 });
    const query = sql`SELECT pg_sleep(60) FROM t_order`.execute();
    const outcome = query.catch((error) => error.code);
    await expect.poll(sleeping).toBe(2);
    query.cancel();
    expect(await outcome).toBe('57014');
    expect(await sleeping()).toBe(0);
    expect(await sql`SELECT 1 AS n`).toEqual([{ n: 1 }]);
    await sql.end();
  });

  test('a client that vanishes has its statement stopped', async () => {
    const client = await shop.connect();
    client.query('SELECT pg_sleep(60) FROM t_order').catch(() => {});
    await expect.poll(sleeping).toBe(2);
    client.connection.stream.destroy();
    await expect.poll(sleeping, { timeout: 10_000 }).toBe(0);
  });

  test('a client that stops reading holds the shards back', async () => {
    const { connection } = await shop.connect();
    connection.stream.pause();
    connection.query("SELECT repeat('x', 1000) FROM t_order, generate_series(1, 50000)");
    const blocked =
      "SELECT count(*)::int FROM pg_stat_activity WHERE wait_event = 'ClientWrite' AND datname = current_database()";
    await expect.poll(() => shop.onShards(blocked), { timeout: 20_000 }).toEqual([[[1]], [[1]]]);
    connection.stream.destroy();
  });

  test('PREVIEW and sql-show give the physical statements', async () => {
    const sql = 'SELECT * FROM t_order WHERE user_id IN (4, 5)';
    const { rows } = await shop.oracle.subject.query(`PREVIEW ${sql};`);
    expect(rows).toEqual([
      { data_source_name: 'ds_0', actual_sql: 'SELECT * FROM t_order_1 WHERE user_id IN (4)' },
      { data_source_name: 'ds_1', actual_sql: 'SELECT * FROM t_order_2 WHERE user_id IN (5)' },
    ]);
    expect(await shop.rows('PREVIEW DELETE FROM t_user WHERE user_id = $1', [3])).toEqual([
      ['ds_1', 'DELETE FROM t_user_0 WHERE user_id = $1'],
    ]);
    await shop.same(sql);
    await shop.proxy.waitFor(
      /t_order WHERE user_id IN \(4, 5\).*Logic SQL.*\n.*ds_0.*t_order_1.*Actual SQL/,
    );
    expect(shop.proxy.output()).not.toMatch(/secret/);
  });
});

describe.runIf(postgres)('pgbench on four shards', () => {
  const shop = useShop({ rules: pgbenchRules, fixture: [] });
  async function pgbench(...args) {
    const { status, stdout, stderr } = await runTool('pgbench', shop.subject, args);
    expect(status, stderr).toBe(0);
    return stdout;
  }

  test('loads', async () => {
    await pgbench('-i');
    const sizes = "SELECT reltuples::int FROM pg_class WHERE relname ~ '^pgbench_accounts_[0-3]$'";
    expect((await shop.onShards(sizes)).flat(2)).toEqual([25_000, 25_000, 25_000, 25_000]);
    expect(await shop.rows('SELECT count(*)::int, max(aid) FROM pgbench_accounts')).toEqual([
      [100_000, 100_000],
    ]);
  });

  test.each(['simple', 'extended', 'prepared'])(
    'keeps its balances equal in %s mode',
    async (mode) => {
      expect(await pgbench('-n', '-M', mode, '-c', '4', '-t', '50')).toMatch(/processed: 200\/200/);
      const [[total]] = await shop.rows('SELECT sum(delta) FROM pgbench_history');
      expect(await shop.rows('SELECT sum(abalance) FROM pgbench_accounts')).toEqual([[total]]);
      expect(await shop.onShards('SELECT sum(bbalance) FROM pgbench_branches')).toEqual([
        [[total]],
        [[total]],
      ]);
    },
  );

  test('merges a large ordered result page by page', async () => {
    const rows = await shop.rows('SELECT aid FROM pgbench_accounts ORDER BY aid DESC');
    expect(rows.flat()).toEqual(Array.from({ length: 100_000 }, (_, n) => 100_000 - n));
  });
});
