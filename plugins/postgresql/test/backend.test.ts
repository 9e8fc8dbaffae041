import { drain } from '@shardloom/spi';
import { findPostgres, startPostgres } from '@shardloom/testkit';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { collect, connect, failure } from './backend-support.ts';

const int = (value) => ({ type: 23, format: 'text', bytes: Buffer.from(String(value)) });
const series = (count) => `SELECT g, repeat('x', 1000) FROM generate_series(1, ${count}) g`;
const patiently = { timeout: 20_000, interval: 10 };

describe.skipIf(!(await findPostgres()))('a connection', () => {
  let server, endpoint, connection, pid;
  const run = (sql, options) => collect(connection.run({ sql, ...options }));
  const scalar = async (sql) => (await connection.query(sql))[0][0];

  /** Waits until the server reports that the connection is waiting for this. */
  async function waitingFor(event) {
    const observer = await connect(endpoint);
    const sql = `SELECT wait_event FROM pg_stat_activity WHERE pid = ${pid}`;
    const expected = event === undefined ? [] : [[event]];
    await vi.waitFor(async () => expect(await observer.query(sql)).toEqual(expected), patiently);
    return observer;
  }

  beforeAll(async () => {
    server = await startPostgres({ tls: true });
    endpoint = await server.createDatabase('shop');
  });
  afterAll(() => server.stop());
  beforeEach(async () => {
    connection = await connect(endpoint);
    pid = await scalar('SELECT pg_backend_pid()');
    await connection.query('CREATE TEMP TABLE t (id int PRIMARY KEY)');
  });

  describe('requests', () => {
    test('plain text', async () => {
      expect(await run('SELECT 1 AS one, NULL')).toMatchObject({
        columns: [{ name: 'one', type: 23, format: 'text' }, { type: 25 }],
        rows: [['1', null]],
      });
      expect(await run('INSERT INTO t VALUES (1), (2)')).toMatchObject({
        command: 'INSERT',
        count: 2,
      });
      expect(await run('')).toMatchObject({ command: '', count: undefined });
      await expect(run('SELECT $1')).rejects.toMatchObject(failure('42P02'));
    });

    test('parameters and binary results', async () => {
      const parameters = [int(258), { type: 25, format: 'binary', bytes: null }];
      const { cells } = await run('SELECT $1, $2', { parameters, formats: ['binary'] });
      expect(cells).toEqual([[Buffer.from([0, 0, 1, 2]), null]]);
    });

    test('a description', async () => {
      expect(
        await connection.describe({ sql: 'SELECT id FROM t WHERE id = $1' }, []),
      ).toMatchObject({
        parameterTypes: [23],
        columns: [{ name: 'id', position: 1 }],
      });
      const description = await connection.describe({ sql: 'DELETE FROM t WHERE id = $1' }, [20]);
      expect(description).toEqual({ parameterTypes: [20], columns: undefined });
    });

    test('errors and notices keep their fields', async () => {
      await expect(run(`SELECT '😀', nope`)).rejects.toMatchObject({ diagnostic: { offset: 13 } });
      await expect(run('INSERT INTO t VALUES (1), (1)')).rejects.toMatchObject({
        diagnostic: { table: 't', constraint: 't_pkey', extra: { R: '_bt_check_unique' } },
      });
      const notices = [];
      await run(`DO 'BEGIN RAISE WARNING ''hi''; END'`, { onNotice: (one) => notices.push(one) });
      expect(notices).toMatchObject([{ severity: 'WARNING', message: 'hi' }]);
    });

    test('a prelude is silent, and its failure stops the statement', async () => {
      const failing = run('INSERT INTO t VALUES (1)', { prelude: ['SELECT nope'] });
      await expect(failing).rejects.toMatchObject(failure('42703'));
      const { rows } = await run('SELECT count(*) FROM t', { prelude: ['BEGIN', 'SELECT 7'] });
      expect(rows).toEqual([['0']]);
      expect(connection.inTransaction).toBe(true);
    });

    test('a NUL is refused and the connection lives', async () => {
      await expect(run('SELECT 1\0')).rejects.toMatchObject(failure('22021'));
      await expect(run('SELECT 1', { prelude: ['\0'] })).rejects.toMatchObject(failure('22021'));
      expect(await scalar('SELECT 2')).toBe('2');
    });

    test('pipelined requests get their own answers', async () => {
      const divisors = Array.from({ length: 300 }, (_, index) => index % 3);
      const answers = divisors.map((divisor, index) =>
        (index % 2 === 0
          ? run(`SELECT 6 / ${divisor}`)
          : run('SELECT 6 / $1', { parameters: [int(divisor)], reuse: 1 })
        ).then(
          ({ rows }) => rows[0][0],
          (error) => error.diagnostic.code,
        ),
      );
      expect(await Promise.all(answers)).toEqual(divisors.map((by) => ['22012', '6', '3'][by]));
      expect(connection.idle).toBe(true);
    });
  });

  describe('reuse', () => {
    const reused = (sql, options) => run(sql, { parameters: [], reuse: 1, ...options });
    const kept = () => scalar('SELECT count(*) FROM pg_prepared_statements');

    test('prepares once, and keeps a bounded number', async () => {
      await reused('SELECT 1');
      await reused('SELECT 1');
      expect(await kept()).toBe('1');
      await Promise.all(Array.from({ length: 400 }, (_, index) => reused(`SELECT ${index}`)));
      expect(await kept()).toBe('256');
    });

    test('survives a Parse that is skipped', async () => {
      const skipped = reused('SELECT 1', { prelude: ['SELECT 1 / 0'] });
      const behind = reused('SELECT 1');
      await expect(skipped).rejects.toMatchObject(failure('22012'));
      expect((await behind).rows).toEqual([['1']]);
      expect((await reused('SELECT 1')).rows).toEqual([['1']]);
    });

    test('survives the loss of every statement', async () => {
      await reused('SELECT 1');
      const [, behind] = await Promise.all([run('DISCARD ALL'), reused('SELECT 1')]);
      expect(behind.rows).toEqual([['1']]);
      await run('/* unannounced */ DEALLOCATE ALL');
      expect((await reused('SELECT 1')).rows).toEqual([['1']]);
    });

    test('prepares again after a change of result type', async () => {
      await reused('TABLE t');
      await run('ALTER TABLE t ADD more text');
      await expect(reused('TABLE t')).rejects.toMatchObject(failure('0A000'));
      expect((await reused('TABLE t')).columns).toHaveLength(2);
    });
  });

  describe('flows', () => {
    test('a stream holds the server back until it is read', async () => {
      const stream = connection.run({ sql: series(40_000) });
      await waitingFor('ClientWrite');
      expect((await collect(stream)).rows).toHaveLength(40_000);
    });

    test('a closed stream is thrown away', async () => {
      const stream = connection.run({ sql: series(40_000) });
      await waitingFor('ClientWrite');
      stream.close();
      expect(await scalar('SELECT 1')).toBe('1');
    });

    test('a buffered result does not hold up the next', async () => {
      const stream = connection.run({ sql: series(5000), flow: 'buffer' });
      expect(await scalar('SELECT 1')).toBe('1');
      expect((await collect(stream)).rows).toHaveLength(5000);
    });

    test('pages interleave, and their portals are closed', async () => {
      const page = (prelude) => connection.run({ sql: series(5000), flow: 'page', prelude });
      const [first, second, dropped] = [page(['BEGIN']), page(), page()];
      expect(await scalar('SELECT count(*) FROM pg_cursors')).toBe('3');
      dropped.close();
      for (const { rows, count } of [await collect(second), await collect(first)]) {
        expect(rows.map(([id]) => Number(id))).toEqual(Array.from(rows, (_, index) => index + 1));
        expect([rows.length, count]).toEqual([5000, 5000]);
      }
      expect(await scalar('SELECT count(*) FROM pg_cursors')).toBe('0');
    });

    test('pages end with their transaction, and do not spoil the next', async () => {
      const stream = connection.run({ sql: series(5000), flow: 'page', prelude: ['BEGIN'] });
      await Promise.all([run('COMMIT'), run('BEGIN')]);
      await expect(drain(stream)).rejects.toMatchObject(failure('34000'));
      expect(await scalar('SELECT 1')).toBe('1');
    });

    test('an export', async () => {
      const stream = connection.run({ sql: `COPY (SELECT 1, 'a') TO STDOUT` });
      expect(await stream.read()).toEqual({
        kind: 'export',
        shape: { format: 'text', columnCount: 2 },
      });
      expect((await stream.read()).bytes.toString()).toBe('d\0\0\0\b1\ta\n');
      expect(await stream.read()).toEqual({ kind: 'done', command: 'COPY', rows: 1 });
    });
  });

  describe('loads', () => {
    const sql = 'COPY t FROM STDIN';

    test('later requests wait for the end', async () => {
      const [first, second] = [connection.load({ sql }), connection.load({ sql })];
      const counted = scalar('SELECT count(*) FROM t');
      const queued = second.write(Buffer.from('0\n')).then(() => second.end());
      for (let id = 1; id <= 20_000; id++) await first.write(Buffer.from(`${id}\n`));
      expect(await first.end()).toEqual({ kind: 'done', command: 'COPY', rows: 20_000 });
      await queued;
      expect(await counted).toBe('20001');
    });

    test.each([
      [sql, '22P02'],
      ['COPY nope FROM STDIN', '42P01'],
    ])('a failure of %s reaches the writer', async (text, code) => {
      const sink = connection.load({ sql: text });
      const writeForever = async () => {
        for (;;) await sink.write(Buffer.from('x\n'.repeat(5000)));
      };
      await expect(writeForever()).rejects.toMatchObject(failure(code));
      expect(await scalar('SELECT 1')).toBe('1');
    });

    test('an abort loads nothing', async () => {
      const sink = connection.load({ sql });
      await sink.write(Buffer.from('1\n'));
      await sink.abort('never mind');
      expect(await scalar('SELECT count(*) FROM t')).toBe('0');
    });

    test.each([undefined, []])('one that is run as a query fails', async (parameters) => {
      await expect(run(sql, { parameters })).rejects.toMatchObject(failure('57014'));
      expect(await scalar('SELECT 1')).toBe('1');
    });
  });

  describe('stopping', () => {
    const sleep = () => run('SELECT pg_sleep(600)').catch((error) => error);

    test('cancel', async () => {
      const sleeping = sleep();
      await waitingFor('PgSleep');
      await connection.cancel();
      expect(await sleeping).toMatchObject(failure('57014'));
      expect(await scalar('SELECT 1')).toBe('1');
    });

    test('interrupt ends streams, sleeps and loads', async () => {
      const unread = connection.run({ sql: series(40_000) });
      const sleeping = [sleep(), sleep()];
      const sink = connection.load({ sql: 'COPY t FROM STDIN' });
      await connection.interrupt();
      expect(connection.idle).toBe(true);
      await expect(unread.read()).rejects.toMatchObject(failure('57014'));
      expect(await Promise.all(sleeping)).toMatchObject([failure('57014'), failure('57014')]);
      await expect(sink.end()).rejects.toMatchObject(failure('57014'));
      expect(await scalar('SELECT 1')).toBe('1');
    });

    test('close cancels what is running', async () => {
      const sleeping = sleep();
      await waitingFor('PgSleep');
      connection.close();
      expect(await sleeping).toMatchObject(failure('08003'));
      await waitingFor(undefined);
    });

    test('a killed connection fails everything outstanding', async () => {
      const sleeping = [sleep(), sleep()];
      await (await waitingFor('PgSleep')).query(`SELECT pg_terminate_backend(${pid})`);
      expect(await Promise.all(sleeping)).toMatchObject([failure('57P01'), failure('57P01')]);
      expect(connection.closed).toBe(true);
      await expect(connection.load({ sql: '' }).end()).rejects.toMatchObject(failure('57P01'));
    });

    test('an idle one notices too', async () => {
      await (await connect(endpoint)).query(`SELECT pg_terminate_backend(${pid})`);
      await vi.waitFor(() => expect(connection.closed).toBe(true), patiently);
    });
  });

  test('with ids, another database answers as home does', async () => {
    const away = await connect(await server.createDatabase('away'));
    const survey = async (database) => {
      await database.query(`CREATE TYPE mood AS ENUM ('ok', 'sad')`);
      await database.query('CREATE TYPE pair AS (n int, moods mood[])');
      await database.query(
        `CREATE TABLE p AS SELECT ARRAY[(1, '{sad,NULL}')::pair, NULL] AS pairs`,
      );
      const types = await database.query(
        `SELECT oid, typname, typcategory FROM pg_type WHERE typname ~ '^_?(mood|pair)$' ORDER BY 2`,
      );
      const shapes = { A: 'array', C: 'record', E: 'plain' };
      const [[table]] = await database.query(`SELECT 'p'::regclass::oid`);
      return {
        table: Number(table),
        types: types.map(([id, name, kind]) => ({ id: Number(id), name, shape: shapes[kind] })),
      };
    };
    const [home, local] = [await survey(connection), await survey(away)];
    const ids = {
      tables: new Map([[local.table, home.table]]),
      types: new Map(local.types.map(({ id }, index) => [id, home.types[index]])),
      localTypes: new Map(home.types.map(({ id }, index) => [id, local.types[index]])),
    };

    const read = { sql: `SELECT NULL::pair, pairs, ROW('ok'::mood) FROM p`, formats: ['binary'] };
    const expected = await collect(connection.run(read));
    expect(await collect(away.run({ ...read, ids }))).toEqual(expected);

    const { type } = expected.columns[1];
    const bytes = Buffer.from(expected.cells[0][1]);
    const sql = 'SELECT $1 = pairs FROM p';
    const parameters = [{ type, format: 'binary', bytes }];
    expect((await collect(away.run({ sql, parameters, ids }))).rows).toEqual([['t']]);
    expect(bytes).toEqual(expected.cells[0][1]);
    expect((await away.describe({ sql, ids }, [type])).parameterTypes).toEqual([type]);

    const unmapped = await away.describe({ ...read, ids: { ...ids, tables: new Map() } }, []);
    expect(unmapped.columns[1]).toMatchObject({ table: 0, position: 0 });
  });
});
