import postgresJs from 'postgres';
import { describe, expect, test } from 'vitest';
import { postgres, useShop } from './shop.ts';

describe.runIf(postgres)('transactions', () => {
  const shop = useShop();
  const script = async (...steps) => {
    for (const sql of steps)
      await (sql.startsWith('!') ? shop.fails(sql.slice(1)) : shop.same(sql));
    await shop.same('SELECT * FROM t_event');
  };

  test('commit and roll back on every shard', () =>
    script(
      ...[
        'BEGIN',
        'INSERT INTO t_event VALUES (20), (21)',
        'SELECT id FROM t_event ORDER BY id',
        'ROLLBACK',
      ],
      ...['START TRANSACTION', 'DELETE FROM t_event WHERE id < 3', 'END'],
    ));

  test('an error on one shard fails the whole transaction', () =>
    script(
      'BEGIN',
      'INSERT INTO t_event VALUES (22)',
      '!INSERT INTO t_event VALUES (5)',
      '!SELECT 1',
      '!SELECT * FROM t_event WHERE id = 22',
      'COMMIT',
    ));

  test('an error frees the locks on every shard at once, back to the last savepoint', async () => {
    const rival = await shop.connect();
    const free = async () =>
      (await shop.rows('SELECT id FROM t_event FOR UPDATE SKIP LOCKED', [], rival)).flat();
    const lock = (ids) => `UPDATE t_event SET user_id = 0 WHERE id IN (${ids})`;
    for (const [sql, held] of [
      [`BEGIN; ${lock([3, 4])}`, []],
      [`BEGIN; ${lock([3, 4])}; SAVEPOINT s; ${lock([5, 6])}`, [3, 4]],
    ]) {
      const all = await free();
      await shop.same(sql);
      await shop.fails('SELECT 1 / 0');
      const left = await free();
      expect(all.filter((id) => !left.includes(id)).sort()).toEqual(held);
      await script('!SELECT 1', 'COMMIT');
    }
  });

  test('savepoints reach shards that join later', () =>
    script(
      ...[
        'BEGIN',
        'INSERT INTO t_event VALUES (30)',
        'SAVEPOINT a',
        'INSERT INTO t_event VALUES (31)',
        'SAVEPOINT b',
      ],
      ...['!SELECT 1 / 0', '!RELEASE b', 'ROLLBACK TO a', '!ROLLBACK TO b', 'ROLLBACK TO a'],
      ...['INSERT INTO t_event VALUES (33)', 'RELEASE a', 'COMMIT', '!SAVEPOINT outside'],
    ));

  test('modes reach every shard', () =>
    script(
      ...['BEGIN', 'SET TRANSACTION READ ONLY', '!DELETE FROM t_event WHERE id = 5', 'ROLLBACK'],
      'BEGIN ISOLATION LEVEL REPEATABLE READ',
      'COMMIT AND CHAIN',
      "SELECT current_setting('transaction_isolation') FROM t_event",
      'COMMIT',
    ));

  test('the statements of one query stand or fall together', () =>
    script(
      '!INSERT INTO t_event VALUES (40); INSERT INTO t_event VALUES (41); SELECT 1 / 0',
      '!INSERT INTO t_event VALUES (42); COMMIT; INSERT INTO t_event VALUES (43); SELECT 1 / 0',
      '!INSERT INTO t_event VALUES (44); COMMIT; SELEC 1',
      'INSERT INTO t_event VALUES (45); BEGIN; INSERT INTO t_event VALUES (46)',
      'ROLLBACK',
    ));

  test('now() is one time on all shards', () =>
    script(
      'BEGIN',
      'INSERT INTO t_order (user_id, placed) VALUES (1, now())',
      'INSERT INTO t_order (user_id, placed) VALUES (2, CURRENT_TIMESTAMP)',
      'SELECT count(*) FROM t_order WHERE placed = now()',
      'SELECT now(), CURRENT_DATE, LOCALTIME(2), CURRENT_TIME, localtimestamp::text LIMIT 0',
      'ROLLBACK',
    ));

  test("on a transaction's first source, now() is the server's own", () =>
    script(
      'CREATE TABLE log (id int, at timestamptz DEFAULT now())',
      ...['BEGIN', 'INSERT INTO log (id) SELECT 1', 'SELECT id FROM log WHERE at = now()'],
      'INSERT INTO t_country (code) VALUES ($$ZZ$$)',
      ...['SELECT code FROM t_country, log WHERE seen = at', 'ROLLBACK'],
    ));

  test('what would fail on one source is found before another commits', async () => {
    await shop.same('CREATE TABLE t_new (id int UNIQUE DEFERRABLE INITIALLY DEFERRED)');
    for (const twice of [2, 3]) await shop.fails(`INSERT INTO t_new VALUES (2), (3), (${twice})`);
    // The error is in rows that LIMIT leaves unread.
    const client = await shop.connect();
    for (const zero of [4, 5, 6, 7]) {
      const work = `BEGIN; INSERT INTO t_new VALUES (2), (3); SELECT 1 / (id - ${zero}) FROM t_event LIMIT 1`;
      await client.query(work).catch(() => {});
      await client.query('COMMIT').catch(() => {});
      expect([0, 2]).toContain((await client.query('DELETE FROM t_new')).rowCount);
    }
  });

  test('a commit that waits can be cancelled', async () => {
    await shop.same('CREATE TABLE t_child (id int UNIQUE DEFERRABLE INITIALLY DEFERRED)');
    const rival = await shop.connect();
    await rival.query('BEGIN; INSERT INTO t_child VALUES (1)');
    const sql = postgresJs({ ...shop.subject, max: 1 });
    const insert = sql`INSERT INTO t_child VALUES (1), (2)`.execute();
    const outcome = insert.catch((error) => error.code);
    const waiting = 'SELECT count(*)::int FROM pg_locks WHERE NOT granted';
    await expect.poll(() => shop.rows(waiting, [], shop.oracle.reference)).toEqual([[1]]);
    insert.cancel();
    expect(await outcome).toBe('57014');
    await Promise.all([rival.query('ROLLBACK'), sql.end()]);
    await shop.same('SELECT * FROM t_child');
  });

  test('rival inserts, long reads and DDL do not deadlock', async () => {
    const [reader, changer, ...writers] = await Promise.all(
      [1, 2, 3, 4, 5].map(() => shop.connect()),
    );
    for (let key = 100; key < 160; key += 2) {
      const insert = (client) => client.query(`INSERT INTO t_user VALUES (${key}), (${key + 1})`);
      const outcomes = await Promise.allSettled(writers.map(insert));
      expect(outcomes.map(({ reason }) => reason?.code).sort()).toEqual([
        '23505',
        '23505',
        undefined,
      ]);
      await Promise.all([
        reader.query('SELECT user_id FROM t_user ORDER BY 1'),
        changer.query("ALTER TABLE t_user ALTER name SET DEFAULT 'x'"),
      ]);
    }
  });

  test('writers that span shards do not deadlock', async () => {
    const clients = await Promise.all([1, 2, 3, 4].map(() => shop.connect()));
    const [[before]] = await shop.rows('SELECT sum(uses)::int FROM t_tag');
    await Promise.all(
      clients.map(async (client) => {
        for (let n = 0; n < 15; n++) await client.query('UPDATE t_tag SET uses = uses + 1');
      }),
    );
    expect(await shop.rows('SELECT sum(uses)::int FROM t_tag')).toEqual([[before + 4 * 15 * 7]]);
  });
});

describe.runIf(postgres)('clients that share one connection to each source', () => {
  const shop = useShop({ pool: { maxPoolSize: 1, connectionTimeoutMilliseconds: 2000 } });
  const times = 'SELECT placed, wait FROM t_order ORDER BY placed, order_id';

  test('settings follow their client to every shard, and reach no other', async () => {
    const other = await shop.connect({ options: '-c TimeZone=Asia/Tokyo' });
    await shop.same(
      "SET TIME ZONE 'America/Lima'; SET datestyle = German; SET app.tenant = 'it''s \\'",
    );
    const zones =
      "SELECT DISTINCT current_setting('TimeZone'), current_setting('DateStyle') FROM t_order";
    expect(await shop.rows(zones, [], other)).toEqual([['Asia/Tokyo', 'ISO, MDY']]);
    await shop.same(times);
    await shop.same("SELECT current_setting('app.tenant') FROM t_event");
    await other.query("SET TIME ZONE 'UTC'; RESET ALL");
    expect(await shop.rows(zones, [], other)).toEqual([['Asia/Tokyo', 'ISO, MDY']]);
    await shop.same('RESET datestyle');
    await shop.same(times);
    await shop.same('DISCARD ALL');
    await shop.same(times);
  });

  test.each([
    ['BEGIN', "SET LOCAL TIME ZONE 'Asia/Kolkata'", 'COMMIT'],
    ['BEGIN', "SET TIME ZONE 'Asia/Kolkata'", 'ROLLBACK'],
    [
      'BEGIN',
      "SET TIME ZONE 'Asia/Kolkata'",
      'SAVEPOINT s',
      "SET intervalstyle = 'iso_8601'",
      'ROLLBACK TO s',
      'COMMIT',
    ],
    [
      'BEGIN',
      "SELECT set_config('TimeZone', 'Asia/Dubai', true)",
      'COMMIT',
      "SELECT set_config('TimeZone', 'Europe/Oslo', false)",
    ],
  ])('settings obey the transaction: %s; %s; %s', async (...steps) => {
    for (const sql of [...steps, 'RESET ALL']) {
      await shop.same(sql);
      await shop.same(times);
    }
  });

  test('the search path decides which table a name means', async () => {
    await shop.same(
      'CREATE SCHEMA other; CREATE TABLE other.t_event (id int); INSERT INTO other.t_event VALUES (77)',
    );
    for (const path of ['public', 'other, public', 'DEFAULT']) {
      await shop.same(`SET search_path TO ${path}`);
      await shop.same('SELECT * FROM t_event');
    }
  });

  test('bad settings change nothing', async () => {
    await shop.fails("SET TIME ZONE 'Nowhere'");
    await shop.refuses('SET standard_conforming_strings = off', /standard_conforming_strings/);
    await shop.refuses("SET client_encoding = 'LATIN1'", /client_encoding/);
    await shop.same("SELECT 'é\\', name FROM t_user");
    await expect(shop.connect({ options: '-c TimeZone=Nowhere' })).rejects.toMatchObject({
      code: '22023',
    });
  });

  test("a sequence's last value is never another client's", async () => {
    await shop.same("BEGIN; INSERT INTO t_note (body) VALUES ('x'); SELECT lastval(); COMMIT");
    await shop.same('SELECT lastval()');
    await shop.same('CREATE SEQUENCE mine_only; CREATE SEQUENCE theirs');
    await (await shop.connect()).query("SELECT nextval('theirs')");
    await shop.fails("SELECT nextval('mine_only'); SELECT currval('theirs')");
  });

  test('code on the server leaves nothing behind for the next client', async () => {
    const create = (name, body) =>
      `CREATE FUNCTION ${name}() RETURNS void AS $$ BEGIN ${body}; END $$ LANGUAGE plpgsql`;
    await shop.same(create('lasting', "PERFORM set_config('app.tenant', '42', false)"));
    await shop.same(create('indirect', 'PERFORM lasting()'));
    await shop.same(
      create(
        'brief',
        "PERFORM set_config('app.tenant', '42', true); UPDATE t_note SET body = body",
      ),
    );
    await shop.same('SELECT brief()');
    for (const sql of [
      'SELECT indirect()',
      "DO $$ BEGIN SET timezone = 'Asia/Tokyo'; END $$",
      "UPDATE pg_settings SET setting = '1' WHERE name = 'extra_float_digits'",
    ]) {
      await shop.refuses(sql, /changes a setting/);
    }
    const owner = await shop.connect();
    await owner.query('DO $$ BEGIN CREATE TEMP TABLE hidden (n int); END $$');
    await owner.end();
    await shop.fails('SELECT * FROM hidden');
  });

  test('a client whose pinned connection is lost is disconnected', async () => {
    const owner = await shop.connect();
    const [[pid]] = await shop.rows('SELECT pg_backend_pid(), pg_advisory_lock(9)', [], owner);
    await shop.rows('SELECT pg_terminate_backend($1, 5000)', [pid], shop.oracle.reference);
    await expect(owner.query('SELECT 1')).rejects.toMatchObject({ severity: 'FATAL' });
  });

  test('transactions that reach the sources in opposite orders take turns', async () => {
    const transfer = async (ids) => {
      const client = await shop.connect();
      await client.query('BEGIN');
      for (const id of ids) await client.query('SELECT * FROM t_event WHERE id = $1', [id]);
      return (await client.query('COMMIT')).command;
    };
    expect(
      await Promise.all(
        [
          [1, 2],
          [2, 1],
          [1, 2],
          [2, 1],
        ].map(transfer),
      ),
    ).toEqual(Array(4).fill('COMMIT'));
  });

  test('a temporary table keeps its connection, and goes with its client', async () => {
    const owner = await shop.connect();
    await owner.query('CREATE TEMP TABLE mine AS SELECT 1 AS n');
    expect(await shop.rows('SELECT n FROM mine', [], owner)).toEqual([[1]]);
    await expect(shop.rows('SELECT 1')).rejects.toMatchObject({
      code: '53300',
      message: expect.stringContaining('ds_0'),
    });
    await owner.end();
    await shop.fails('SELECT n FROM mine');
  });

  test('a client that vanishes leaves no transaction behind', async () => {
    const client = await shop.connect();
    await client.query('BEGIN; DELETE FROM t_event');
    client.connection.stream.destroy();
    await shop.same('UPDATE t_event SET user_id = 0');
  });

  test('pools heal after their connections are killed', async () => {
    await shop.onShards(
      'SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()',
    );
    await expect.poll(() => shop.rows('SELECT count(*)::int FROM t_event')).toEqual([[9]]);
  });
});
