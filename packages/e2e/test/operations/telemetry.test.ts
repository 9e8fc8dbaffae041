import { randomBytes } from 'node:crypto';
import { afterAll, describe, expect, test } from 'vitest';
import { authority, clerk, forbidden } from './grants.ts';
import { startReceiver } from './otlp.ts';
import { codeOf, oneOfEachProtocol, open, useProxy } from './support.ts';

describe.each(oneOfEachProtocol)('a proxy with telemetry on $name', (engine) => {
  const either = (postgresql, mysql) => (engine.protocol === 'postgresql' ? postgresql : mysql);
  let receiver;
  afterAll(() => receiver?.close());
  const it = useProxy(engine, async () => {
    receiver = await startReceiver();
    const traces = { endpoint: receiver.endpoint, headers: { 'x-key': 'key-secret' } };
    const telemetry = { http: { port: 0 }, traces, slowQuerySeconds: 0 };
    return {
      others: ['vault'],
      pool: { maxPoolSize: 1 },
      props: { 'sql-show': true },
      global: { authority, telemetry },
    };
  });

  const get = (path, options) =>
    fetch(`http://127.0.0.1:${/"httpPort":(\d+)/.exec(it.proxy.output())[1]}${path}`, options);
  const logged = (message) =>
    it.proxy
      .output()
      .split('\n')
      .filter((line) => line.endsWith(`"msg":"${message}"}`))
      .map((line) => JSON.parse(line));
  async function scrape() {
    const lines = (await (await get('/metrics')).text()).matchAll(/^shardloom_(\S+) (\S+)$/gm);
    return Object.fromEntries([...lines].map(([, name, value]) => [name, Number(value)]));
  }

  /** Spans are sent in batches, so they are looked at once the shutdown has sent the last. */
  const traces = {};
  function traced(name, sql) {
    traces[name] = randomBytes(16).toString('hex');
    return `${sql} /*traceparent='00-${traces[name]}-00f067aa0ba902b7-01'*/`;
  }
  /** A span and all beneath it as nested names, after checking that each lies within its parent. */
  function treeOf(span) {
    const children = receiver.spans.filter(({ parent }) => parent === span.id);
    for (const child of children) {
      expect(child.trace).toBe(span.trace);
      expect(
        span.start <= child.start && child.start <= child.end && child.end <= span.end,
        child.name,
      ).toBe(true);
    }
    // Whether a statement has to wait for a connection depends on those before it.
    const shown = children.filter(({ name }) => name !== 'connect');
    return shown.length === 0 ? span.name : `${span.name}(${shown.map(treeOf).join(' ')})`;
  }
  const spansOf = (name) => receiver.spans.filter(({ trace }) => trace === traces[name]);
  const rootOf = (name) => spansOf(name).find(({ parent }) => parent === '00f067aa0ba902b7');

  test('counts statements by tier, with their fan-out, errors and commits', async () => {
    const { query, failure } = await open(engine, it.subject);
    for (const id of [1, 2, 3]) await query(`SELECT n FROM t WHERE id = ${id}`);
    expect(
      await query(traced('scatter', 'SELECT n FROM t WHERE n > 196 ORDER BY n LIMIT 9')),
    ).toEqual([[197], [198], [199]]);
    await query(traced('federated', 'SELECT n, rank() OVER (ORDER BY n) FROM t WHERE n < 3'));
    await query(traced('write', 'UPDATE t SET n = n + 1000 WHERE id IN (0, 1)'));
    await failure(traced('failed', 'INSERT INTO t (id) VALUES (7)'));

    const count = (operation, tier) =>
      `statement_duration_seconds_count{database="shop",operation="${operation}",tier="${tier}"}`;
    expect(await scrape()).toMatchObject({
      [count('SELECT', 'direct')]: 3,
      [count('SELECT', 'scatter')]: 1,
      [count('SELECT', 'federated')]: 1,
      [count('UPDATE', 'scatter')]: 1,
      'statement_units_bucket{le="1",database="shop"}': 4,
      'statement_units_sum{database="shop"}': 3 + 4 + 5 + 2 + 1,
      'statement_errors_total{database="shop",class="23"}': 1,
      'transactions_total{outcome="commit",sources="several"}': 1,
    });
    const hits = async () => (await scrape())['plan_cache_lookups_total{result="hit"}'];
    const before = await hits();
    await query('SELECT n FROM t WHERE id = 4');
    expect(await hits()).toBe(before + 1);
  });

  test('shows who holds a pool and who waits for it', async () => {
    const [holder, waiter] = [await open(engine, it.subject), await open(engine, it.subject)];
    await holder.query('BEGIN');
    await holder.query('SELECT n FROM t WHERE id = 1');
    const waiting = waiter.query('SELECT note FROM t WHERE id = 1');
    await expect.poll(scrape).toMatchObject({
      'pool_busy_connections{database="shop",data_source="ds_1"}': 1,
      'pool_waiting_clients{database="shop",data_source="ds_1"}': 1,
      'pool_idle_connections{database="shop",data_source="ds_0"}': 1,
      'clients{state="active"}': 1,
      'clients{state="idle_in_transaction"}': 1,
      'clients{state="idle"}': 0,
    });
    await holder.query('ROLLBACK');
    await waiting;
    expect(await scrape()).toMatchObject({
      'transactions_total{outcome="rollback",sources="one"}': 1,
    });
    const entry = () =>
      logged('slow query').find(({ sql }) => sql === 'SELECT note FROM t WHERE id = ?');
    await expect.poll(entry).toMatchObject({
      user: 'app',
      client: '127.0.0.1',
      tier: 'direct',
      rows: 1,
      slowestUnit: { dataSource: 'ds_1' },
    });
    expect(entry().waitMs).toBeGreaterThan(0);
    expect(entry().connection).toBe(either(waiter.driver.processID, waiter.driver.threadId));
  });

  test('lets a user reach only the databases granted', async () => {
    const owner = await open(engine, { ...it.subject, database: 'vault' });
    await owner.query('CREATE TABLE hoard (gold int)');
    const { query, failure } = await open(engine, { ...it.subject, ...clerk });
    // A plan that another user has cached is no way in.
    await (await open(engine, it.subject)).query(forbidden[engine.protocol][0]);
    for (const sql of forbidden[engine.protocol])
      await expect(query(sql), sql).rejects.toThrow('permission denied');
    const login = open(engine, { ...it.subject, ...clerk, database: 'vault' });
    expect(await login.catch(codeOf)).toBe(either('42501', 1044));
    expect(await query(either('SELECT datname FROM pg_database', 'SHOW DATABASES'))).toEqual([
      ['shop'],
    ]);
    if (engine.protocol === 'mysql')
      expect(await failure(`KILL ${owner.driver.threadId}`)).toBe(1095);
    else {
      await query('CREATE EXTENSION IF NOT EXISTS citext');
      await query("UPDATE t SET note = 'dblink' WHERE id = 9");
      expect(await query('SELECT DISTINCT query FROM pg_stat_activity')).toEqual([['']]);
    }
    expect(await owner.query('SELECT * FROM hoard')).toEqual([]);
  });

  test('takes secrets in every kind of quotes', async () => {
    const { driver, query, failure } = await open(engine, it.subject);
    const spellings = either("E'hush', $$hush$$, U&'hush'", `"hush", _utf8'hush', N'hush'`);
    await query(`SELECT ${spellings}, 735735 /* hush */ FROM t WHERE note = 'hush' -- hush`);
    const sql = `SELECT n FROM t WHERE id = 1 AND note = ${either('$1', '?')}`;
    await driver[either('query', 'execute')](sql, ['hush']);
    for (const wrong of [
      'hush',
      "SELECT 'hush",
      'SET PASSWORD = "hunter2"',
      "ALTER USER nobody PASSWORD 'hunter2'",
    ])
      expect(await failure(wrong)).not.toBe('it succeeded');
    await expect(open(engine, { ...it.subject, password: 'hunter2' })).rejects.toThrow(
      /password|denied/,
    );
  });

  test('is alive but not ready while it drains', async () => {
    const statuses = () =>
      Promise.all(['/healthz', '/readyz'].map(async (path) => (await get(path)).status));
    expect(await statuses()).toEqual([200, 200]);
    expect((await get('/nothing')).status).toBe(404);
    expect((await get('/metrics', { method: 'POST' })).status).toBe(405);
    const { query } = await open(engine, it.subject);
    await query('BEGIN');
    const stopped = it.proxy.stop();
    await expect.poll(statuses).toEqual([200, 503]);
    await query('COMMIT');
    expect(await stopped).toBe(0);
  });

  test("has sent each statement's spans, nested under its caller's", () => {
    const units = 'unit unit unit unit';
    expect(treeOf(rootOf('scatter'))).toBe(`SELECT shop(parse route rewrite ${units} merge)`);
    expect(treeOf(rootOf('write'))).toMatch(
      /^UPDATE shop\(parse route rewrite .*unit.*unit.* commit\)$/,
    );
    expect(treeOf(rootOf('federated'))).toMatch(
      new RegExp(
        `^SELECT shop\\(parse .*federate\\(.*route rewrite ${units} merge.*\\) route rewrite unit\\)$`,
      ),
    );
    expect(rootOf('scatter')).toMatchObject({
      failed: false,
      resource: { 'service.name': 'shardloom' },
      attributes: {
        'db.system.name': engine.protocol,
        'db.query.text': 'SELECT n FROM t WHERE n > ? ORDER BY n LIMIT ?',
        'shardloom.tier': 'scatter',
        'shardloom.rows': 3,
      },
    });
    const described = spansOf('scatter')
      .filter(({ name }) => name === 'unit')
      .map(({ attributes }) => Object.values(attributes).join());
    expect(described.sort()).toEqual(['ds_0,t_0,0', 'ds_0,t_2,1', 'ds_1,t_1,1', 'ds_1,t_3,1']);
    const failures = spansOf('failed').filter(({ failed }) => failed);
    expect(failures.map(({ name }) => name)).toEqual(['unit', 'INSERT shop']);
    expect(rootOf('failed').attributes['error.type']).toBe(either('23505', '23000'));
    expect(receiver.headers['x-key']).toBe('key-secret');
  });

  test('has shown no literal in a span or the slow log, and no password anywhere', () => {
    for (const shown of [receiver.bytes, JSON.stringify(logged('slow query'))]) {
      expect(shown).toContain('FROM t WHERE note = ?');
      expect(shown).not.toMatch(/hush|, 735735/);
    }
    const passwords = [
      'hunter2',
      'app-secret',
      'clerk-secret',
      'key-secret',
      it.shards[0].password,
    ];
    for (const password of passwords)
      expect(it.proxy.output() + receiver.bytes).not.toContain(password);
  });
});
