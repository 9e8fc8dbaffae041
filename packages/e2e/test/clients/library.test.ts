import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { jdbcUrl, mysqlJdbcUrl } from '@shardloom/testkit';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { open } from 'shardloom';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findEngines } from '../../src/engines.ts';
import { serverOf } from '../servers.ts';

const rules = {
  SHARDING: {
    tables: {
      t_note: {
        actualDataNodes: 'ds_${0..1}.t_note',
        databaseStrategy: { hint: { shardingAlgorithmName: 'told' } },
      },
    },
    autoTables: {
      t_order: {
        actualDataSources: 'ds_0,ds_1',
        shardingStrategy: { standard: { shardingColumn: 'id', shardingAlgorithmName: 'mod' } },
      },
    },
    shardingAlgorithms: {
      mod: { type: 'MOD', props: { 'sharding-count': 4 } },
      told: { type: 'HINT_INLINE', props: { 'algorithm-expression': 'ds_${value}' } },
    },
  },
};

const protocols = {
  postgresql: {
    url: jdbcUrl,
    marks: (sql) => sql,
    pool: (options) => new pg.Pool({ ...options, max: 2 }),
    rows: async (pool, sql) => (await pool.query(sql)).rows,
    zone: ["SET TIME ZONE 'Asia/Tokyo'", 'SHOW timezone'],
    /** The ways to hear of a statement's end without a promise. */
    endings: [
      (pool, next) => void pool.query('SELECT 1', next),
      (pool, next) =>
        pool.connect((_, client, release) =>
          client.query(new pg.Query('SELECT 1')).on('end', () => (release(), next())),
        ),
    ],
    sleep: 'SELECT pg_sleep(30)',
    async cancelled(options, sql) {
      const client = new pg.Client(options);
      await client.connect();
      const query = new pg.Query(sql);
      const error = new Promise((resolve) => client.query(query).on('error', resolve));
      await sleep(100);
      new pg.Client(options).cancel(client, query);
      return error.finally(() => client.end());
    },
  },
  mysql: {
    url: mysqlJdbcUrl,
    marks: (sql) => sql.replace(/\$\d/g, '?'),
    pool: (options) => mysql.createPool({ ...options, connectionLimit: 2 }),
    rows: async (pool, sql) => (await pool.query(sql))[0],
    zone: ["SET time_zone = '+09:00'", 'SELECT @@time_zone'],
    endings: [
      ({ pool }, next) => pool.query('SELECT 1', next),
      ({ pool }, next) => pool.query('SELECT 1').on('end', next),
      ({ pool }, next) =>
        pool.getConnection((_, connection) =>
          connection.prepare('SELECT 1', (_, statement) =>
            statement.execute([], () => (connection.release(), next())),
          ),
        ),
    ],
    sleep: 'SELECT 1 FROM t_order WHERE id = 1 AND sleep(30)',
    async cancelled(options, sql) {
      const [one, other] = await Promise.all([0, 1].map(() => mysql.createConnection(options)));
      const error = one.query(sql).catch((thrown) => thrown);
      await sleep(100);
      await other.query(`KILL QUERY ${one.threadId}`);
      return error.finally(() => Promise.all([one.end(), other.end()]));
    },
  },
};

const engines = (await findEngines()).slice(0, 2);

describe.each(engines)('the library on $name', (engine) => {
  const { url, marks, ...driver } = protocols[engine.protocol];
  let db;
  const ids = async (where) =>
    (await db.query(`SELECT id FROM t_order WHERE ${where} ORDER BY id`)).rows.map(({ id }) => id);
  const add = (to, id) => to.query(marks("INSERT INTO t_order VALUES ($1, 'x')"), [id]);
  const on = (shard, work) => db.withHints({ shardingDatabaseValue: shard }, work);
  const notes = async (comment = '') =>
    (await db.query(`${comment} SELECT id FROM t_note ORDER BY id`)).rows.map(({ id }) => id);

  beforeAll(async () => {
    const server = await serverOf(engine);
    const dataSources = {};
    for (const name of ['ds_0', 'ds_1']) {
      const shard = await server.createDatabase(`library_${name}`);
      dataSources[name] = { url: url(shard), username: shard.user, password: shard.password };
    }
    db = await open({ config: { databases: { shop: { dataSources, rules } } } });
    await db.query('CREATE TABLE t_order (id int PRIMARY KEY, note varchar(20))');
    await db.query('CREATE TABLE t_note (id int)');
    for (const n of [0, 1]) await on(n, () => db.query(`INSERT INTO t_note VALUES (${n})`));
    const rows = Array.from({ length: 100 }, (_, n) => `(${n}, 'n${n}')`);
    await db.query(`INSERT INTO t_order VALUES ${rows.join()}`);
  });
  afterAll(() => db?.close());

  test('queries, previews and fails with the driver’s errors', async () => {
    const page = 'SELECT id, note FROM t_order WHERE note <> $1 ORDER BY id LIMIT $2';
    expect(await db.query(marks(page), ['n0', 2])).toEqual({
      rows: [1, 2].map((id) => ({ id, note: `n${id}` })),
      columns: ['id', 'note'],
      rowCount: 2,
    });
    expect(await db.query('UPDATE t_order SET note = note WHERE id < 5')).toMatchObject({
      rows: [],
      rowCount: 5,
    });
    expect(await db.preview(marks('SELECT * FROM t_order WHERE id = $1'), [3])).toEqual([
      { dataSource: 'ds_1', sql: expect.stringContaining('t_order_3') },
    ]);
    await expect(add(db, 1)).rejects.toThrow(/duplicate/i);
    await expect(db.query(marks('SELECT * FROM nil WHERE 1 = $1'), [1])).rejects.toThrow(/nil/);
    for (const values of [[1], [1, 2, 3]])
      await expect(db.query(marks('SELECT 0 + $1, 0 + $2'), values)).rejects.toThrow(/parameters/);
    await expect(db.query('BEGIN')).rejects.toThrow(/use transaction\(\)/);
  });

  test('an option that it does not know is an error', async () => {
    const work = (tx) => add(tx, 199);
    await expect(db.transaction(work, { isolationLevel: 'serializable' })).rejects.toThrow(
      /no option "isolationLevel"; it takes isolation, readOnly/,
    );
    await expect(db.query('SELECT 1', [], { timeout: 5 })).rejects.toThrow(/"timeout"/);
    await expect(db.close({ graceMs: Infinity })).rejects.toThrow(/graceMs/);
    await expect(open({ config: '.', username: 'app' })).rejects.toThrow(/"username"/);
    await expect(open('./conf')).rejects.toThrow(/as an object: { config/);
    expect(await ids('id = 199')).toEqual([]);
  });

  test('commits, rolls back and nests', async () => {
    let kept;
    await db.transaction(
      async (tx) => {
        await Promise.all([add((kept = tx), 200), add(tx, 201)]);
        const inner = tx.transaction((nested) => add(nested, 202).then(() => add(nested, 200)));
        await expect(inner).rejects.toThrow(/duplicate/i);
        await tx.transaction((nested) => add(nested, 203));
      },
      { isolation: 'repeatable read' },
    );
    await expect(add(kept, 204)).rejects.toThrow(/is over/);
    const thrown = db.transaction((tx) => add(tx, 205).then(() => Promise.reject(new Error('no'))));
    await expect(thrown).rejects.toThrow('no');
    const ended = db.transaction((tx) => tx.query('ROLLBACK').then(() => add(tx, 206)));
    await expect(ended).rejects.toThrow(/has ended/);
    expect(await ids('id >= 200')).toEqual([200, 201, 203]);

    const swallowed = db.transaction((tx) => add(tx, 1).catch(() => 'done'));
    if (engine.protocol === 'mysql') expect(await swallowed).toBe('done');
    else await expect(swallowed).rejects.toThrow(/rolled back/);
  });

  test('a block that its parent has left behind can do nothing more', async () => {
    let orphan;
    await db.transaction(async (tx) => {
      const left = tx.transaction(async (middle) => {
        orphan = middle.transaction((inner) => add(inner, -1).then(() => add(inner, -2)));
        orphan.catch(() => undefined);
        throw new Error('gave up');
      });
      await expect(left).rejects.toThrow('gave up');
      await expect(orphan).rejects.toThrow(/is over/);
      await add(tx, -3);
    });
    expect(await ids('id < 0')).toEqual([-3]);
    await db.query('DELETE FROM t_order WHERE id < 0');
  });

  test('a setting reaches no other caller', async () => {
    const [set, show] = driver.zone;
    const before = (await db.query(show)).rows;
    const inside = await db.transaction((tx) => tx.query(set).then(() => tx.query(show)));
    expect(inside.rows).not.toEqual(before);
    expect((await db.query(show)).rows).toEqual(before);
    await expect(db.query(set)).rejects.toThrow(/inside transaction\(\)/);
    expect((await db.query(show)).rows).toEqual(before);
  });

  test('streams no faster than it is read, and can be left', async () => {
    // Two gigabytes, on one shard.
    const digits = `(${Array.from({ length: 100 }, (_, n) => `SELECT ${n}`).join(' UNION ALL ')})`;
    const huge = `SELECT repeat(note, 1000) FROM t_order, ${digits} a, ${digits} b, ${digits} c WHERE id = 1`;
    const before = process.memoryUsage().rss;
    for await (const row of db.stream(huge)) {
      expect(Object.values(row)[0]).toHaveLength(2000);
      await sleep(500);
      expect(process.memoryUsage().rss - before).toBeLessThan(60e6);
      break;
    }
    const pairs = 'SELECT a.id FROM t_order a, t_order b WHERE a.id < 100 AND b.id < 100';
    await db.transaction(async (tx) => {
      let count = 0;
      for await (const row of tx.stream(pairs)) if (count++ === 0) await add(tx, 1000 + row.id);
      expect(count).toBe(10_000);
      for await (const row of tx.stream(pairs)) if (row) break;
    });
    expect(await ids('id >= 1000')).toHaveLength(1);
    await expect(db.stream('SELECT * FROM nil').next()).rejects.toThrow(/nil/);
  });

  test('each caller keeps its hints, also while it queues for a driver’s pool', async () => {
    const pool = db.followHints(driver.pool(db.driverOptions()));
    const sql = 'SELECT id FROM t_note ORDER BY id';
    const shards = Array.from({ length: 30 }, (_, n) => [0, 1, undefined][n % 3]);
    for (const read of [() => driver.rows(pool, sql), async () => (await db.query(sql)).rows]) {
      const seen = await Promise.all(shards.map((n) => (n === undefined ? read() : on(n, read))));
      expect(seen).toEqual(
        shards.map((n) => (n === undefined ? [0, 1] : [n]).map((id) => ({ id }))),
      );
    }
    if (engine.protocol === 'postgresql') {
      const client = await pool.connect();
      await client.query({ name: 'all', text: sql });
      expect(() => on(0, () => client.query({ name: 'all' }))).toThrow(/its text too/);
      client.release();
    }
    await pool.end();
    expect(() => on('0 */ DROP', () => undefined)).toThrow(/needs numbers/);
    if (engine.protocol === 'postgresql')
      expect((await on(1, () => db.query(`SELECT ';'; ${sql}`))).rows).toEqual([{ id: 1 }]);
  });

  test('hints reach what is lazy', async () => {
    const query = { then: (resolve, reject) => notes().then(resolve, reject) };
    expect(await on(1, () => query)).toEqual([1]);
    const seen = [];
    for await (const each of on(0, async function* () {
      for (let n = 0; n < 2; n++) yield await notes();
    }))
      seen.push(each);
    expect(seen).toEqual([[0], [0]]);
  });

  test('hints reach a driver’s callbacks and listeners', async () => {
    const pool = db.followHints(driver.pool(db.driverOptions()));
    const shards = [0, 1, 1, 0, 1, 0];
    for (const ending of driver.endings) {
      const after = (n) => new Promise((done) => on(n, () => ending(pool, () => done(notes()))));
      expect(await Promise.all(shards.map(after))).toEqual(shards.map((n) => [n]));
    }
    await pool.end();
  });

  test('a nearer hint for all tables overrides a further one for one table', async () => {
    const outer = (work) => db.withHints({ 't_note.shardingDatabaseValue': 1 }, work);
    expect(await outer(() => on(0, notes))).toEqual([0]);
    expect(await outer(() => on(undefined, notes))).toEqual([0, 1]);
    expect(
      await outer(() => notes('/* SHARDINGSPHERE_HINT: SHARDING_DATABASE_VALUE=0 */')),
    ).toEqual([0]);
    expect(await on(0, () => outer(notes))).toEqual([1]);
  });

  test('cancels by a signal, and by the driver’s own means', async () => {
    const signal = AbortSignal.timeout(100);
    await expect(db.query(driver.sleep, [], { signal })).rejects.toThrow(/cancel|interrupted/);
    const error = await driver.cancelled(db.driverOptions(), driver.sleep);
    expect(error.message).toMatch(/cancel|interrupted/);
  });
});

test('a program on a folder of files prints nothing more, and ends though its pool is open', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-library-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const files = {
    'global.yaml': 'authority: { users: [{ user: app, password: secret }] }',
    'database-a.yaml': 'databaseName: a\ndataSources: { csv: { url: "file:." } }',
    'pets.csv': 'name,legs:int\nRex,4\nPolly,2\n',
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  const program = `
    import pg from 'pg';
    import { open } from 'shardloom';
    const db = await open({ config: process.argv[1] });
    const sql = 'SELECT name FROM csv.pets WHERE legs = $1';
    const pool = new pg.Pool({ ...db.driverOptions(), idleTimeoutMillis: 600000 });
    const rows = [(await db.query(sql, [4])).rows, (await pool.query(sql, [2])).rows];
    const ended = new pg.Pool(db.driverOptions());
    await ended.query(sql, [2]);
    await ended.end();
    await db.close();
    await new Promise((resolve) => setTimeout(resolve, 20));
    const late = await Promise.allSettled([db.query(sql, [4]), pool.query(sql, [4])]);
    console.log(JSON.stringify([...rows, late.map(({ status }) => status)]));`;
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '--eval', program, folder],
    { cwd: import.meta.dirname, timeout: 30_000 },
  );
  expect({ printed: JSON.parse(stdout), stderr }).toEqual({
    printed: [[{ name: 'Rex' }], [{ name: 'Polly' }], ['rejected', 'rejected']],
    stderr: '',
  });
});

test('a mistake in an object is named by its path', async () => {
  const dataSources = { ds_0: { url: 'pglite:memory', maxPoolSise: 1 } };
  await expect(open({ config: { databases: { shop: { dataSources } } } })).rejects.toThrow(
    /^config\.databases\.shop: .*maxPoolSise/,
  );
  await expect(open({})).rejects.toThrow(/give a folder/);
});
