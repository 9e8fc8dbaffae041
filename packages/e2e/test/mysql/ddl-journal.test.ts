import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mysqlJdbcUrl } from '@shardloom/testkit';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { runShardloom } from '../../src/process.ts';
import { values } from '../layouts.ts';
import { flavours, rows, useShop } from './shop.ts';

const table = (name) =>
  `${name}: { actualDataSources: 'ds_0,ds_1', shardingStrategy: { standard: { shardingColumn: id, shardingAlgorithmName: mod } } }`;

/** Row n is in t_(n % 4), and the odd nodes, which come last, are on ds_1. */
const rules = `
  - !SHARDING
    autoTables: { ${['t', 'u', 'w'].map(table).join(', ')} }
    bindingTables: ['t,u,w']
    shardingAlgorithms: { mod: { type: MOD, props: { sharding-count: 4 } } }
  - !SINGLE
    tables: [ds_1.away]
`;

const cut = { action: 'cut', when: 'before' };
const patiently = { timeout: 20_000 };

async function check(shards) {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-config-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const sources = shards.map((shard, index) => [
    `ds_${index}`,
    { url: mysqlJdbcUrl(shard), username: shard.user, password: shard.password },
  ]);
  const dataSources = JSON.stringify(Object.fromEntries(sources));
  const database = `databaseName: shop\ndataSources: ${dataSources}\nrules: ${rules}`;
  await writeFile(join(folder, 'database-shop.yaml'), database);
  await writeFile(join(folder, 'global.yaml'), 'authority: { users: [{ user: a, password: b }] }');
  const run = runShardloom(['check', '--config', folder]);
  await run.exited;
  return run.output();
}

describe.each(flavours)('journalled DDL on %s', (flavour) => {
  const shop = useShop(flavour, { rules, relayed: true, fixture: [] });
  let direct;

  const all = async (...statements) => {
    for (const sql of statements) await shop.same(sql);
  };
  const failure = (client, sql) =>
    client.query(sql).then(
      () => undefined,
      (error) => error.message,
    );
  const entries = async () =>
    (await rows(direct[0], 'SELECT statement FROM shardloom_ddl_v1')).flat();
  const lines = async (client, name) =>
    (await rows(client, `SHOW CREATE TABLE ${name}`))[0][1]
      .split('\n')
      .slice(1, -1)
      .map((line) => line.replace(/,$|_[tuw]_\d(?=`)| CHARACTER SET \w+| COLLATE \w+/g, ''))
      .sort();

  /** Nothing is journalled, and each table has a shell and four nodes just like the plain one. */
  async function expectSettled() {
    expect(await entries()).toEqual([]);
    const { reference } = shop.oracle;
    const expected = [{}, {}];
    for (const [name] of await rows(reference, 'SHOW TABLES')) {
      const definition = (expected[0][name] = await lines(reference, name));
      for (const node of [0, 1, 2, 3]) expected[node % 2][`${name}_${node}`] = definition;
    }
    const found = [{}, {}];
    for (const [at, shard] of direct.entries()) {
      for (const [name] of await rows(shard, 'SHOW TABLES'))
        if (!name.startsWith('shardloom_')) found[at][name] = await lines(shard, name);
    }
    expect(found).toEqual(expected);
  }

  /** Applies a fault to one of the messages that match, and resolves when it has. */
  function fault(direction, pattern, action, skip = 0) {
    const state = { hit: false };
    const reached = new Promise((resolve) => {
      const stops = shop.relays.map((relay) =>
        relay.watch((message) => {
          if (state.hit || message.direction !== direction || !pattern.test(message.sql)) return;
          if (skip-- > 0) return;
          state.hit = true;
          resolve();
          return action;
        }),
      );
      state.stop = () => stops.forEach((stop) => stop());
    });
    onTestFinished(state.stop);
    return Object.assign(state, { reached });
  }

  beforeEach(async () => {
    direct ??= await Promise.all(shop.shards.map((shard) => shop.connect({}, shard)));
    await all(
      'DROP TABLE IF EXISTS t, u, w',
      'CREATE TABLE t (id int PRIMARY KEY, a int, b varchar(8))',
      `INSERT INTO t VALUES ${values(8, (n) => [n, n === 7 ? 1000 : n, n === 7 ? 'NULL' : "'x'"])}`,
    );
  });

  const repeat = async (sql) => (await shop.connect()).query(sql);

  /** Leaves an entry to its client. Only the background takes a lock without waiting. */
  function stopBackground() {
    const background = /GET_LOCK.*, 0\)/;
    onTestFinished(shop.relays[0].watch(({ sql }) => (background.test(sql) ? cut : undefined)));
  }

  test('each step runs once, whichever message is lost', async () => {
    stopBackground();
    // Running it twice would make a key too many.
    const sql = 'ALTER TABLE t ADD KEY (a)';
    let cuts = 0;
    for (const direction of ['request', 'answer']) {
      for (let skip = 0; ; skip++, cuts++) {
        const client = await shop.connect();
        const pattern = /^(ALTER|(INSERT INTO|UPDATE|DELETE FROM) shardloom_ddl)/;
        const lost = fault(direction, pattern, cut, skip);
        const message = await failure(client, sql);
        lost.stop();
        if (message) {
          expect(message).toMatch(/The change is recorded/);
          await repeat(sql);
        }
        await shop.oracle.reference.query(sql);
        await expectSettled();
        if (!lost.hit) break;
      }
    }
    expect(cuts).toBeGreaterThan(20);
  });

  test('every kind of statement is resumed after its answer was lost', async () => {
    stopBackground();
    for (const [sql, step] of [
      ['CREATE TABLE u (id int PRIMARY KEY, a int, b varchar(8))', /^CREATE TABLE .?u_1/],
      ['RENAME TABLE t TO w, u TO t, w TO u', /^RENAME TABLE .?t_1/],
      ['RENAME TABLE u TO w', /^RENAME TABLE u TO/],
      ['CREATE INDEX by_b ON w (b)', /^CREATE INDEX .*w_1/],
      ['TRUNCATE w', /^TRUNCATE .?w_1/],
      ['DROP TABLE w', /^DROP TABLE .?w_0/],
    ]) {
      fault('answer', step, cut);
      expect(await failure(await shop.connect(), sql), sql).toMatch(/The change is recorded/);
      await repeat(sql);
      await shop.oracle.reference.query(sql);
      await expectSettled();
      for (const [name] of await rows(shop.oracle.reference, 'SHOW TABLES'))
        await shop.same(`SELECT * FROM ${name} ORDER BY id`);
    }
  });

  test('a repeated TRUNCATE also removes the rows that came in between', async () => {
    stopBackground();
    fault('request', /^TRUNCATE .?t_1/, cut);
    expect(await failure(await shop.connect(), 'TRUNCATE t')).toMatch(/The change is recorded/);
    await all('INSERT INTO t (id) VALUES (12), (13)', 'TRUNCATE t', 'SELECT * FROM t');
    await expectSettled();
  });

  test("a live proxy finishes a killed one's change, under its client's settings", async () => {
    const { subject, proxy } = await shop.startProxy();
    const client = await shop.connect({}, subject);
    const { reference } = (await shop.session()).oracle;
    const sql = `ALTER TABLE t ADD "c" timestamp NULL DEFAULT '2020-01-01 00:00:00', ADD KEY (a)`;
    for (const each of [client, reference])
      await each.query("SET sql_mode = 'ANSI_QUOTES', time_zone = '+05:00'");
    const step = fault('answer', /^ALTER TABLE .?t_2/, { action: 'hold', until: proxy.exited });
    const sent = failure(client, sql);
    await step.reached;
    await proxy.stop('SIGKILL');
    expect(await sent).toMatch(/Connection lost|ECONNRESET/);

    await reference.query(sql);
    await expect.poll(entries, patiently).toEqual([]);
    await expectSettled();
    // The proxy reads the schema again just after it has removed the entry.
    await expect
      .poll(() => shop.oracle.compare('SELECT * FROM t ORDER BY id'), patiently)
      .toEqual({ kind: 'same', failed: false });
  });

  test('a second statement waits for the first, even from another proxy', async () => {
    let release;
    const until = new Promise((resolve) => (release = resolve));
    const step = fault('request', /^ALTER TABLE .?t_1.? ADD c/, { action: 'hold', until });
    const { same } = await shop.session();
    // It must not keep the lock from being released.
    await same('SET sql_select_limit = 0');
    const first = same('ALTER TABLE t ADD c int');
    await step.reached;
    // Its start-up meets the entry, and leaves it to the proxy that is at work.
    const { subject, proxy } = await shop.startProxy();
    const second = failure(await shop.connect({}, subject), 'ALTER TABLE t ADD d int');
    const waiting = `SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User lock'`;
    await expect.poll(() => rows(direct[0], waiting), patiently).toEqual([[1]]);
    release();
    await first;
    expect(await second).toBeUndefined();
    await proxy.stop();
    await shop.oracle.reference.query('ALTER TABLE t ADD d int');
    await expectSettled();
  });

  test('a change that the last node rejects leaves nothing behind', async () => {
    for (const change of [
      'ADD c int, ADD KEY (b), ADD CONSTRAINT small CHECK (a < 100)',
      'MODIFY a tinyint',
      'MODIFY b varchar(8) NOT NULL, ADD c int',
      'DROP b, ADD CONSTRAINT small CHECK (a < 100)',
    ]) {
      const sql = `ALTER TABLE t ${change}`;
      const errors = [];
      for (const client of [shop.oracle.subject, shop.oracle.reference])
        errors.push(await client.query(sql).catch((error) => error.errno));
      // MySQL has another number for a NULL when it alters a table in place, as it cannot a copy.
      expect(errors[0], sql).toBe(errors[1] === 1138 ? 1265 : errors[1]);
      expect(errors[0], sql).toBeTypeOf('number');
      await expectSettled();
      await shop.same('SELECT * FROM t ORDER BY id');
    }
  });

  test('one that cannot be undone stays journalled, and keeps other DDL out', async () => {
    stopBackground();
    const { subject, reference } = shop.oracle;
    const sql = 'ALTER TABLE t DROP b, ADD c int';
    await direct[1].query('ALTER TABLE t_3 ADD c int');
    expect(await failure(subject, sql)).toMatch(
      /Duplicate column.*"t_3" on data source "ds_1".*once the cause is corrected/,
    );
    expect(await failure(subject, 'DROP TABLE t')).toMatch(/unfinished: ALTER TABLE t DROP b/);
    await direct[1].query('ALTER TABLE t_3 DROP c');
    await repeat(sql);
    await reference.query(sql);
    await expectSettled();
  });

  test('it works under LOCK TABLES, and without autocommit', async () => {
    const { same, fails, oracle } = await shop.session();
    onTestFinished(() => oracle.close());
    await same('SET autocommit = 0');
    await same('CREATE TABLE u (id int)');
    await same('CREATE TABLE away (id int)');
    await same('LOCK TABLES t WRITE, u WRITE, away WRITE');
    await same('DROP TABLE away');
    await same('ALTER TABLE t ADD c int');
    await same('ALTER TABLE t MODIFY a smallint');
    const check = 'ALTER TABLE t ADD CONSTRAINT small CHECK (a < 100)';
    expect(await failure(oracle.subject, check)).toMatch(/small/);
    await same('TRUNCATE u');
    await same('DROP TABLE u');
    await fails('CREATE TABLE w (id int)');
    await same('SELECT * FROM t ORDER BY id');
    await same('UNLOCK TABLES');
    await expectSettled();
  });

  test('a single step goes straight to its server', async () => {
    const overhead = fault('request', /GET_LOCK|INTO shardloom_ddl/, undefined);
    await all('CREATE TABLE plain (id int)', 'ALTER TABLE plain ADD a int', 'DROP TABLE plain');
    expect(overhead.hit).toBe(false);
  });

  // Last, since it ends the proxy that the others use.
  test('check leaves a DROP unfinished, and a start finishes it before making shells', async () => {
    const step = fault('answer', /^DROP TABLE .?t.?$/, {
      action: 'hold',
      until: shop.proxy.exited,
    });
    void failure(shop.oracle.subject, 'DROP TABLE t');
    await step.reached;
    await shop.proxy.stop('SIGKILL');
    expect(await check(shop.shards)).toMatch(/FAULT +DDL is unfinished.*DROP TABLE t/);
    expect(await entries()).toEqual(['DROP TABLE t']);
    await shop.startProxy();
    await shop.oracle.reference.query('DROP TABLE t');
    await expectSettled();
  });
});
