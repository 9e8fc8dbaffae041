import mysql from 'mysql2/promise';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';

const rules = `${spreadRules({ account: 'id' }, 3)}  - !BROADCAST\n    tables: [notice]\n`;
const schema = [
  'CREATE TABLE account (id int PRIMARY KEY, balance int NOT NULL)',
  'CREATE TABLE notice (id int PRIMARY KEY)',
  `INSERT INTO account VALUES ${Array.from({ length: 36 }, (_, id) => `(${id}, 0)`)}`,
  'INSERT INTO notice VALUES (7)',
];
const add = (id, amount = 1) => `UPDATE account SET balance = balance + ${amount} WHERE id = ${id}`;
const transfer = (from, to) => ['BEGIN', add(from, -1), add(to), 'COMMIT'];

const dialects = {
  postgresql: {
    lock: 'SELECT pg_advisory_lock(1)',
    waiting: "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'",
    setting: "SET TIME ZONE 'Asia/Tokyo'",
    state: `SELECT current_user::text, current_setting('TimeZone'), current_setting('transaction_isolation'),
      coalesce(current_setting('app.tenant', true), ''), to_regclass('mine')::text,
      (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())`,
    stateAway: `SELECT current_setting('TimeZone'), current_setting('transaction_isolation'),
      coalesce(current_setting('app.tenant', true), ''), balance FROM account WHERE id = 34`,
    code: [
      "CREATE FUNCTION grab() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_lock(2); RETURN NEW; END'",
      'CREATE TRIGGER grab BEFORE INSERT ON note FOR EACH ROW EXECUTE FUNCTION grab()',
    ],
    marks: [
      ["SELECT set_config('app.tenant', '1', false)", add(1)],
      ["SELECT set_config('app.tenant', '1', false), 1 / (random() * 0)::int"],
      [
        'SET ROLE pg_write_all_data',
        'BEGIN',
        'INSERT INTO account VALUES (100, 0), (101, 0)',
        'COMMIT',
      ],
      ['BEGIN', add(0), add(1), "SET TIME ZONE 'Asia/Tokyo'", add(1), 'COMMIT'],
      ['BEGIN', add(0), add(1), "SET LOCAL app.tenant = '1'", add(1), 'COMMIT'],
      ['SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE', add(1)],
    ],
    async prepared(endpoint, sql, values) {
      const client = new pg.Client({ ...endpoint, application_name: 'never seen before' });
      await client.connect();
      let n = 0;
      const text = sql.replaceAll('?', () => `$${++n}`);
      return (await client.query(text, values).finally(() => client.end())).rows;
    },
  },
  mysql: {
    lock: "SELECT GET_LOCK('one', 60)",
    waiting: `SELECT 1 FROM information_schema.processlist WHERE info LIKE 'UPDATE account%' OR state = 'User lock'`,
    setting: "SET time_zone = '+09:00'",
    state: "SELECT @mark, @@time_zone, @@autocommit, IS_USED_LOCK('one'), IS_USED_LOCK('two')",
    stateAway: 'SELECT @mark, @@time_zone, @@autocommit, balance FROM account WHERE id = 34',
    code: [
      "CREATE TRIGGER grab BEFORE INSERT ON note FOR EACH ROW SET @mark = GET_LOCK('two', 0)",
      "CREATE PROCEDURE shift() SET time_zone = '+09:00'",
    ],
    marks: [
      ['SELECT @mark := id FROM account WHERE id = 1'],
      ['CALL shift()', add(1)],
      ['BEGIN', add(0), add(1), "SET time_zone = '+09:00', @mark = 1", add(1), 'COMMIT'],
      ['SET TRANSACTION READ ONLY'],
      ['SET TRANSACTION READ ONLY', 'SELECT * FROM account WHERE id = 1'],
      ['SET autocommit = 0', add(34), add(0)],
      ['LOCK TABLES account WRITE', add(1)],
    ],
    async prepared(endpoint, sql, values) {
      const client = await mysql.createConnection({ ...endpoint, charset: 'latin1_bin' });
      return (await client.execute(sql, values).finally(() => client.end()))[0];
    },
  },
};

describe.each(await findEngines())('connections to $name', (engine) => {
  const dialect = dialects[engine.protocol];
  const deployments = [];
  let server, tiny;

  async function open(options) {
    const made = await deployOn(engine.protocol, [server], { rules, sources: 3, ...options });
    deployments.push(made);
    const run = (...statements) => queryOnce(engine, made.subject, ...statements);
    await run(...schema);
    return { ...made, run, connect: () => engine.connect(made.subject) };
  }
  const total = async ({ run }) => Number(await run('SELECT sum(balance) FROM account'));
  const untilBlocked = ({ shards }) =>
    expect
      .poll(() => queryOnce(engine, shards[0], dialect.waiting), { timeout: 20_000 })
      .not.toEqual([]);

  beforeAll(async () => {
    server = await engine.start();
    tiny = await open({ pool: { maxPoolSize: 1 } });
  });
  afterAll(async () => {
    await Promise.all(deployments.map(({ stop }) => stop()));
    await server?.stop();
  });

  test('a pool of one serves transfers in opposite orders, scatter reads and DDL', async () => {
    const work = Array.from({ length: 12 }, (_, n) => [
      transfer(n, n + (n % 2 ? 13 : 14)),
      ['SELECT * FROM account ORDER BY id'],
      [add(n, 0)],
      ...(n % 6 ? [] : [[`CREATE INDEX by_balance_${n} ON account (balance, id)`]]),
      ...(n % 4 ? [] : [['CREATE TEMPORARY TABLE mine (n int)', ...transfer(n + 1, n)]]),
    ]);
    await Promise.all(work.flat().map((statements) => tiny.run(...statements)));
    expect(await total(tiny)).toBe(0);
  });

  test('a client that holds a lock gets past those that wait for it', async () => {
    const holder = await tiny.connect();
    await holder.query(dialect.lock);
    await holder.query('BEGIN');
    await holder.query(add(1));
    // It takes the only turn, and then waits for the holder's connection.
    const rival = tiny.run(...transfer(2, 1));
    await untilLocked(2);
    await holder.query(add(5, -1));
    await holder.query('COMMIT');
    holder.close();
    await rival;
    expect(await total(tiny)).toBe(0);

    function untilLocked(id) {
      const sql = `SELECT 1 FROM account_${id} WHERE id = ${id} FOR UPDATE SKIP LOCKED`;
      return expect
        .poll(() => queryOnce(engine, tiny.shards[id], sql), { timeout: 20_000 })
        .toEqual([]);
    }
  });

  test('a transaction gets a connection from a pool that is full of its waiters', async () => {
    const { connect, run, shards } = tiny;
    const [outsider, holder] = [await engine.connect(shards[2]), await connect()];
    for (const sql of ['BEGIN', 'UPDATE account_2 SET balance = balance + 1 WHERE id = 2'])
      await outsider.query(sql);
    const waiter = run(add(2, -1));
    await untilBlocked(tiny);
    for (const sql of transfer(1, 5)) await holder.query(sql);
    await outsider.query('COMMIT');
    await waiter;
    for (const client of [outsider, holder]) client.close();
    expect(await total(tiny)).toBe(0);
  });

  test('nothing that a client leaves on a connection reaches the next', async () => {
    const { run, connect } = tiny;
    await run('CREATE TABLE note (id int PRIMARY KEY)', ...dialect.code);
    const look = async () => [
      await run(dialect.state),
      await run(dialect.stateAway),
      await run('SELECT * FROM mine').catch(() => 'no such table'),
      await run(...transfer(0, 1)),
    ];
    const clean = await look();
    for (const statements of [
      ...dialect.marks,
      [dialect.setting, add(1)],
      [dialect.lock],
      ['CREATE TEMPORARY TABLE mine (n int)'],
      ['INSERT INTO note VALUES (1)'],
      ['BEGIN', add(0), add(34)],
    ]) {
      const client = await connect();
      for (const sql of statements)
        await client.query(sql).catch(({ message }) => expect(message).toMatch(/by zero/));
      client.close();
      await expect.poll(look, { timeout: 10_000, message: `${statements}` }).toEqual(clean);
    }
  });

  test.runIf(engine.protocol === 'postgresql')('nor does half a COPY', async () => {
    const client = new pg.Client(tiny.subject).on('error', () => {});
    await client.connect();
    client.connection.query('COPY account FROM STDIN');
    client.connection.removeAllListeners('copyInResponse');
    await new Promise((resolve) => client.connection.once('copyInResponse', resolve));
    client.connection.sendCopyFromChunk(Buffer.from('200\t1\n201\t1\n202\t'));
    client.connection.stream.end();
    expect(await tiny.run('SELECT * FROM account WHERE id >= 200')).toEqual([]);
  });

  async function expectServedWithoutHome({ run, subject }) {
    const sql = 'SELECT a.id FROM account a WHERE a.id IN (?, ?) AND balance < ? ORDER BY 1';
    expect(await dialect.prepared(subject, sql, [1, 2, 100])).toEqual([{ id: 1 }, { id: 2 }]);
    expect(await dialect.prepared(subject, 'SELECT id FROM notice', [])).toEqual([{ id: 7 }]);
    expect(await run(dialect.setting, ...transfer(1, 2), 'SELECT 1')).toEqual([[1]]);
    for (const needsHome of [add(0), 'SELECT * FROM account', 'DELETE FROM notice', dialect.lock])
      await expect(run(needsHome)).rejects.toThrow(/cannot reach data source "ds_0"/);
  }

  test('a home that is silent, and then dead, fails only what needs it', async () => {
    const shop = await open({ relayed: true, pool: { maxPoolSize: 2 } });
    const [home] = shop.relays;
    const clients = await Promise.all([shop.connect(), shop.connect(), shop.connect()]);
    const unwatch = home.watch(() => ({ action: 'silence', when: 'before' }));
    // They take every turn, and every connection to the other sources.
    const stuck = clients.map((client) => client.query('SELECT * FROM account').catch(String));
    for (const outcome of await Promise.all(stuck)) expect(outcome).toMatch(/connection|reach/);
    await expectServedWithoutHome(shop);

    unwatch();
    await expect.poll(() => total(shop), { timeout: 20_000 }).toBe(0);
    home.close();
    await expect(shop.run(add(0))).rejects.toThrow();
    await expectServedWithoutHome(shop);
    for (const client of clients) client.close();
  });

  test('the first statement after a crash works, and a pinned client hears of its loss', async () => {
    const [plain, pinned] = [await tiny.connect(), await tiny.connect()];
    await plain.query('SELECT * FROM account');
    await pinned.query(dialect.lock);
    await server.kill();
    await server.restart();
    for (const sql of transfer(0, 1)) await plain.query(sql);
    await expect(pinned.query('SELECT 1')).rejects.toThrow(/temporary tables and locks was lost/);
    for (const client of [plain, pinned]) client.close();
  });
});
