import { setTimeout as sleep } from 'node:timers/promises';
import { runTool } from '@shardloom/testkit';
import postgresJs from 'postgres';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';
import { values } from '../layouts.ts';

const cap = 2_000_000;
const rows = 2000;
const row = (n) => [n, n % 50 ? (n * 7) % 1500 : 'NULL', `${n % 900}.5`, `'word ${n % 1100}'`];
const fixture = [
  'CREATE TABLE part (id int PRIMARY KEY, k int, f float8, s varchar(255), body text)',
  `INSERT INTO part (id, k, f, s) VALUES ${values(rows, row)}`,
  "UPDATE part SET body = concat(repeat('x', 550), 'é''', id)",
  ...['k', 'f', 's'].map((column) => `CREATE INDEX by_${column} ON part (${column})`),
  'CREATE VIEW pairs AS SELECT a.id, b.id AS other FROM part a JOIN part b ON a.k = b.k',
];
const joined = 'FROM part a JOIN part b ON a.k = b.k';
const counted = `SELECT count(*), sum(a.id) ${joined}`;
/** Stages more than a MySQL packet holds here. */
const bulky = `SELECT a.id, a.body, b.id ${joined} ORDER BY 1, 3 LIMIT 3`;

const mysql = {
  settings: { max_allowed_packet: '1M' },
  lock: 'LOCK TABLES part_1 WRITE',
  sleep: 'sleep',
  running: `SELECT info FROM information_schema.processlist
    WHERE id <> connection_id() AND (state LIKE '%lock' OR state = 'User sleep')`,
  session: 'SELECT @@sql_mode, @shardloom_piece_0',
  async begin(engine, endpoint, sql) {
    const client = await engine.connect(endpoint);
    onTestFinished(client.close);
    const [[id]] = await client.query('SELECT connection_id()');
    const cancel = () => queryOnce(engine, endpoint, `KILL QUERY ${id}`);
    return { outcome: client.query(sql), cancel, disconnect: client.close };
  },
};
const dialects = {
  postgresql: {
    lock: 'BEGIN; LOCK part_1',
    sleep: 'pg_sleep',
    limit: (ms) => `SET statement_timeout = ${ms}`,
    running:
      "SELECT query FROM pg_stat_activity WHERE wait_event_type = 'Lock' OR wait_event = 'PgSleep'",
    session: "SELECT current_setting('enable_nestloop'), current_setting('jit')",
    begin(_, endpoint, sql) {
      const client = postgresJs({ ...endpoint, max: 1, fetch_types: false });
      const disconnect = () => client.end({ timeout: 0 });
      onTestFinished(disconnect);
      const outcome = client.unsafe(sql).execute();
      return { outcome, cancel: () => outcome.cancel(), disconnect };
    },
  },
  mariadb: { ...mysql, limit: (ms) => `SET max_statement_time = ${ms / 1000}` },
  mysql: { ...mysql, limit: (ms) => `SET max_execution_time = ${ms}` },
};

describe.each(await findEngines())('staging on $name, with one connection a source', (engine) => {
  const dialect = dialects[engine.name];
  let server, deployment, subject, reference;
  const same = async (sql) =>
    expect(await subject.query(sql), sql).toEqual(await reference.query(sql));

  beforeAll(async () => {
    server = await engine.start(dialect.settings);
    deployment = await deployOn(engine.protocol, [server], {
      rules: spreadRules({ part: 'id' }, 2),
      props: { 'max-staged-bytes': cap, 'sql-show': true },
      pool: { maxPoolSize: 1 },
    });
    subject = await engine.connect(deployment.subject);
    reference = await engine.connect(deployment.reference);
    for (const sql of fixture) await same(sql);
  });
  afterAll(async () => {
    for (const client of [subject, reference]) client.close();
    await deployment.stop();
    await server.kill();
  });

  test.each([
    'SELECT sum((SELECT max(b.id) FROM part b WHERE b.k = a.k AND b.id > a.id)) FROM part a',
    'SELECT sum((SELECT max(b.id) FROM part b WHERE a.k - 7 = b.k)) FROM part a',
    'SELECT sum((SELECT max(b.id) FROM part b WHERE b.f = a.f)) FROM part a',
    'SELECT sum((SELECT max(b.id) FROM part b WHERE b.s = a.s)) FROM part a',
    'SELECT sum((SELECT max(c.id) FROM part c JOIN part b ON b.s = c.s WHERE b.k = a.k)) FROM part a',
    'SELECT count(*) FROM part WHERE (k, id) NOT IN (SELECT id, k FROM part)',
    'SELECT count(*), max(other) FROM pairs WHERE id > 5',
    bulky,
  ])('indexes or divides many rows: %s', same);

  test("sees its transaction's writes, and leaves no setting behind", async () => {
    for (const sql of [
      'BEGIN',
      'DELETE FROM part WHERE id < 500',
      counted,
      dialect.session,
      bulky,
      dialect.session,
      'ROLLBACK',
      'START TRANSACTION READ ONLY',
      bulky,
      'COMMIT',
      dialect.session,
    ])
      await same(sql);
  });

  test.runIf(engine.name === 'postgresql')('feeds COPY and cursors', async () => {
    const listed = `SELECT a.id, b.s ${joined} ORDER BY 1, 2`;
    const input = `COPY (${listed}) TO STDOUT CSV HEADER;
      COPY (SELECT * FROM pairs ORDER BY 1, 2 LIMIT 3) TO STDOUT;
      BEGIN; DECLARE a CURSOR FOR ${listed}; DECLARE b SCROLL CURSOR WITH HOLD FOR ${listed};
      FETCH 2 a; SHOW enable_nestloop; ${counted}; FETCH LAST b; FETCH 2 a; COMMIT;
      FETCH PRIOR b; ${counted} \\; SHOW enable_nestloop;`;
    const psql = (endpoint) => runTool('psql', endpoint, [], { input });
    const actual = await psql(deployment.subject);
    expect(actual.stderr).toBe('');
    expect(actual).toEqual(await psql(deployment.reference));
  });

  test('logs the shape of a statement, and not its rows', async () => {
    const before = deployment.proxy.output().length;
    await same(bulky);
    await subject.query("SELECT 'logged'");
    await deployment.proxy.waitFor(/'logged'/);
    const logged = deployment.proxy.output().slice(before);
    expect(logged).toContain(bulky);
    expect(logged).toContain('shardloom_rows');
    expect(logged.length).toBeLessThan(30_000);
  });

  test('names the cap and the fragment that passes it', async () => {
    const sql = `SELECT max(concat(a.body, b.body)) ${joined} WHERE a.s <> 'private' AND b.s <> 'private'`;
    const { message } = await subject.query(sql).catch((error) => error);
    expect(message).toMatch(
      /^Shardloom cannot run .* max-staged-bytes \(2000000\), reached in the fragment: SELECT .*body.* FROM part /,
    );
    expect(message).not.toContain('private');
    await same(counted);
  });

  describe.each(['a fragment', 'the remainder'])('while %s runs', (phase) => {
    const running = async () => (await reference.query(dialect.running)).length;
    async function stalled() {
      if (phase === 'the remainder') return `SELECT a.id, ${dialect.sleep}(60) ${joined}`;
      await lockShard();
      return counted;
    }
    async function leavesNothing() {
      await expect.poll(running, { timeout: 10_000 }).toBe(0);
      holder?.close();
      await same(counted);
      await same(dialect.session);
    }

    test.each(['cancel', 'disconnect'])('a %s stops it', async (how) => {
      const statement = await dialect.begin(engine, deployment.subject, await stalled());
      const outcome = statement.outcome.catch((error) => error.message);
      await expect.poll(running, { timeout: 10_000 }).toBe(1);
      await statement[how]();
      if (how === 'cancel') expect(await outcome).toMatch(/user request|interrupted/);
      await leavesNothing();
    });

    test('a timeout stops it', async () => {
      const timed = queryOnce(engine, deployment.subject, dialect.limit(300), await stalled());
      await expect(timed).rejects.toThrow(/timeout|time exceeded/);
      await leavesNothing();
    });
  });

  test('a timeout counts fragments and remainder together', async () => {
    await lockShard();
    const sql = `SELECT count(*), ${dialect.sleep}(0.4) ${joined} WHERE a.id < 3`;
    const timed = queryOnce(engine, deployment.subject, dialect.limit(600), sql);
    await Promise.all([
      expect(timed).rejects.toThrow(/timeout|time exceeded/),
      sleep(400).then(holder.close),
    ]);
  });

  let holder;
  async function lockShard() {
    holder = await engine.connect(deployment.shards[1]);
    onTestFinished(holder.close);
    await holder.query(dialect.lock);
  }
});
