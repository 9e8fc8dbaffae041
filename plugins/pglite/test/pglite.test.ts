import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import plugin from '../src/index.ts';

const mistake = (path, problem) => new Error(`${path}: ${problem}`);
const open = (place) => plugin.services[0].service.open({ url: `pglite:${place}`, mistake });
const failure = (code, text = '') => ({
  diagnostic: { code, message: expect.stringContaining(text) },
});

async function drain(stream) {
  let rows = 0;
  for (let event; (event = await stream.read()).kind !== 'done';) rows += event.count ?? 0;
  return rows;
}

it('wants an absolute path', () => {
  expect(() => open('data')).toThrow('url: expected pglite:memory');
});

describe('in memory', () => {
  const driver = open('memory');
  let connection;
  async function connect(defaults = {}) {
    connection?.close();
    return (connection = await driver.connect(new Map(Object.entries(defaults))));
  }
  beforeAll(async () => (await connect()).query('CREATE TABLE t (n int PRIMARY KEY)'));
  afterEach(() => connect());
  afterAll(() => driver.close());

  it('answers pipelined requests in order, errors among them', async () => {
    const parameters = [{ type: 23, format: 'text', bytes: Buffer.from('3') }];
    const outcomes = await Promise.allSettled([
      drain(connection.run({ sql: 'SELECT 1 / ($1 - 3)', parameters })),
      drain(connection.run({ sql: 'SELECT generate_series(1, $1)', parameters })),
      connection.query('SELEC'),
      connection.query(`SELECT 'é'`),
    ]);
    expect(outcomes).toMatchObject([
      { reason: failure('22012') },
      { value: 3 },
      { reason: failure('42601') },
      { value: [['é']] },
    ]);
  });

  it('has one session', async () => {
    await expect(driver.connect(new Map())).rejects.toMatchObject(failure('08001', 'in use'));
  });

  it('loads data, and outlives every load that goes wrong', async () => {
    async function load(table, ...chunks) {
      const sink = connection.load({ sql: `COPY ${table} FROM STDIN` });
      for (const chunk of chunks) await sink.write(Buffer.from(chunk));
      return sink.end();
    }
    const many = Array.from({ length: 50_000 }, (_, n) => `${n + 100}\n`);
    expect(await load('t', '1\n2', '2\n', ...many)).toMatchObject({ rows: 50_002 });
    await expect(load('t', '3\nx\n', ...many)).rejects.toMatchObject(failure('22P02'));
    await expect(load('nowhere', '1\n')).rejects.toMatchObject(failure('42P01'));
    const abandoned = connection.load({ sql: 'COPY t FROM STDIN' });
    await abandoned.write(Buffer.from('4\n'));
    await abandoned.abort('enough');
    for (const parameters of [undefined, []]) {
      const dataless = connection.run({ sql: 'COPY t FROM STDIN', parameters });
      await expect(drain(dataless)).rejects.toMatchObject(failure('57014', 'not run as a load'));
    }
    expect(await drain(connection.run({ sql: 'COPY t TO STDOUT' }))).toBe(50_002);
  });

  it('streams a large result, and drops one that nobody reads', async () => {
    const sql = `SELECT repeat('x', 1000) FROM generate_series(1, 20000)`;
    expect(await drain(connection.run({ sql }))).toBe(20_000);
    await connection.run({ sql }).read();
    expect(await (await connect()).query('SELECT 1')).toEqual([['1']]);
  });

  it('starts each connection clean', async () => {
    await connection.query(`SET work_mem = '1MB'; PREPARE p AS SELECT; CREATE TEMP TABLE mine ()`);
    await connection.query('BEGIN; CREATE TABLE unfinished ()');
    await connect();
    expect(connection.inTransaction).toBe(false);
    const traces = `SELECT current_setting('work_mem'), to_regclass('mine'),
      to_regclass('unfinished'), (SELECT count(*) FROM pg_prepared_statements)`;
    expect(await connection.query(traces)).toEqual([['4MB', null, null, '0']]);
  });

  it('forgets a change of user, at a reset and at a new connection', async () => {
    await connection.query('CREATE ROLE guest');
    for (const forget of [() => connection.query('RESET SESSION AUTHORIZATION'), connect]) {
      await connection.query('SET SESSION AUTHORIZATION guest');
      await forget();
      expect(await connection.query('SELECT current_user')).toEqual([['postgres']]);
    }
  });

  it('resets to the defaults of the connection, which go with it', async () => {
    const original = connection.serverSettings.get('timezone');
    await connect({ timezone: 'Asia/Tokyo' });
    expect(connection.serverSettings.get('timezone')).toBe('Asia/Tokyo');
    await connection.query(`SET timezone = 'Europe/Paris'`);
    await connection.query('RESET ALL');
    expect(await connection.query('SHOW timezone')).toEqual([['Asia/Tokyo']]);
    await expect(connect({ timezone: 'Nowhere' })).rejects.toMatchObject(failure('22023'));
    expect((await connect()).serverSettings.get('timezone')).toBe(original);
  });

  it('outlives endless recursion', async () => {
    await connection.query(
      'CREATE FUNCTION f() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RETURN f(); END $$',
    );
    await expect(connection.query('SELECT f()')).rejects.toMatchObject(failure('54001'));
  });
});

describe('on disk', () => {
  let root, folder;
  beforeAll(async () => {
    root = await mkdtemp(join(tmpdir(), 'shardloom-pglite-'));
    folder = join(root, 'my shop%20?');
  });
  afterAll(() => rm(root, { recursive: true }));

  function opened(place = folder) {
    const driver = open(place);
    onTestFinished(() => driver.close());
    return { connect: () => driver.connect(new Map()), close: () => driver.close() };
  }

  it('heals an interrupted first start, and keeps data over a close', async () => {
    await mkdir(folder);
    await writeFile(join(folder, 'shardloom-unfinished'), '');
    await writeFile(join(folder, 'PG_VERSION'), '19\n');
    const driver = opened();
    await (await driver.connect()).query('CREATE TABLE t AS SELECT 1 n');
    await expect(opened().connect()).rejects.toMatchObject(failure('08001', 'open already'));
    await driver.close();
    expect((await readdir(folder)).filter((name) => name.startsWith('shardloom'))).toEqual([]);
  });

  it('keeps a second process out until the first is killed', async () => {
    const script = `
      const { default: plugin } = await import(process.argv[1]);
      const driver = plugin.services[0].service.open({ url: 'pglite:' + process.argv[2] });
      await (await driver.connect(new Map())).query('INSERT INTO t VALUES (2)');
      console.log('committed');
      process.stdin.resume();`;
    const built = new URL('../dist/index.js', import.meta.url).href;
    const owner = spawn(process.execPath, ['--input-type=module', '-e', script, built, folder], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    await once(owner.stdout, 'data');
    const driver = opened();
    await expect(driver.connect()).rejects.toMatchObject(failure('08001', `process ${owner.pid}`));
    owner.kill('SIGKILL');
    await once(owner, 'exit');
    expect(await (await driver.connect()).query('TABLE t')).toEqual([['1'], ['2']]);
  });

  it('reopens after a cancel and after a crash', async () => {
    const driver = opened();
    const cancelled = await driver.connect();
    await cancelled.query('BEGIN; DELETE FROM t');
    const endless = cancelled.query('DO $$ BEGIN LOOP END LOOP; END $$').catch((error) => error);
    await new Promise(setImmediate);
    await cancelled.cancel();
    expect(await endless).toMatchObject(failure('57014'));
    expect(cancelled.closed).toBe(true);

    const crashing = await driver.connect();
    await crashing.query('SET exit_on_error = on');
    await expect(crashing.query('SELECT 1 / 0')).rejects.toMatchObject(failure('08006', 'by zero'));
    expect(await (await driver.connect()).query('SELECT count(*) FROM t')).toEqual([['2']]);
  });

  it('leaves a folder of other files alone', async () => {
    await expect(opened(root).connect()).rejects.toMatchObject(failure('08001', 'not a database'));
    expect(await readdir(root)).toContain('my shop%20?');
  });
});
