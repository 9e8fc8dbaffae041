import { describe, expect, test } from 'vitest';
import { codeOf, dial, oneOfEachProtocol, open, useProxy } from './support.ts';

describe.each(oneOfEachProtocol)('the statement timeout on $name', (engine) => {
  const it = useProxy(engine, {
    props: { 'proxy-frontend-statement-timeout': 0.3 },
    pool: { maxPoolSize: 2 },
  });
  const isPostgres = engine.protocol === 'postgresql';
  const timeout = { postgresql: '57014', mariadb: 1969, mysql: 3024 }[engine.name];
  const slow = isPostgres ? 'pg_sleep(30 + id) IS NULL' : 'sleep(30 + id) = 1';

  async function expectQuietShards() {
    const running = isPostgres
      ? "SELECT query FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%sleep(3_ %'"
      : "SELECT info FROM information_schema.processlist WHERE info LIKE '%sleep(3_ %'";
    const direct = await open(engine, it.shards[0]);
    const others = async () => (await direct.query(running)).filter(([sql]) => sql !== running);
    await expect.poll(others, { timeout: 10_000 }).toEqual([]);
  }

  test.each([
    ['one unit', `SELECT n FROM t WHERE id = 1 AND ${slow}`],
    ['every unit', `SELECT n FROM t WHERE ${slow} ORDER BY n`],
    ['a fragment', `SELECT n, rank() OVER (ORDER BY n) FROM (SELECT n FROM t WHERE ${slow}) d`],
  ])('stops %s', async (_, sql) => {
    const client = await open(engine, it.subject);
    const error = await client.query(sql).catch((error) => error);
    expect(codeOf(error), error.message).toBe(timeout);
    expect(error.message).toMatch(/statement timeout|time exceeded/);
    await expectQuietShards();
    expect(await client.query('SELECT n FROM t WHERE id = 5')).toEqual([[5]]);
  });

  test('undoes a write that has finished on another source', async () => {
    const [client, blocker] = [await open(engine, it.subject), await open(engine, it.shards[1])];
    await blocker.query('BEGIN');
    await blocker.query('UPDATE t_3 SET n = n');
    expect(await client.failure('UPDATE t SET n = -1')).toBe(timeout);
    await blocker.query('ROLLBACK');
    expect(await client.query('SELECT id FROM t WHERE n = -1')).toEqual([]);
  });

  test('ends the wait for a pool, and leaves idle transactions alone', async () => {
    const [client, ...holders] = await Promise.all([1, 2, 3].map(() => open(engine, it.subject)));
    for (const holder of holders) {
      await holder.query('BEGIN');
      await holder.query('SELECT n FROM t WHERE id = 1');
    }
    expect(await client.failure('SELECT n FROM t WHERE id = 1')).toBe(timeout);
    for (const holder of holders) await holder.query('COMMIT');
  });

  test('cuts off a client that does not read', async () => {
    const [client, direct] = [await open(engine, it.subject), await open(engine, it.shards[0])];
    await client.query('BEGIN');
    await client.query('UPDATE t SET n = -1 WHERE id = 0');
    client.socket.pause();
    const flood = client
      .query("SELECT repeat('x', 15000000) FROM t WHERE id IN (1, 5)")
      .catch((error) => error);
    // The lock is on the other source, which no cancel reaches.
    expect(await direct.query('SELECT n FROM t_0 WHERE id = 0 FOR UPDATE')).toEqual([[0]]);
    client.socket.destroy(new Error('given up'));
    await flood;
  });
});

describe.each(oneOfEachProtocol)('limits in the protocol of $name', (engine) => {
  const either = (postgresql, mysql) => (engine.protocol === 'postgresql' ? postgresql : mysql);
  const it = useProxy(engine, {
    props: {
      'proxy-frontend-max-connections': 3,
      'proxy-frontend-max-pending-logins': 3,
      'proxy-frontend-login-timeout': 1,
      'proxy-frontend-connection-idle-timeout': 1.2,
      'proxy-frontend-idle-in-transaction-timeout': 0.6,
      'proxy-frontend-max-packet-bytes': 65536,
      'proxy-frontend-max-prepared-statements': 2,
      'max-merge-bytes': 5000,
      'proxy-frontend-ssl-required': true,
      'proxy-shutdown-timeout': 0.5,
    },
    login: { ssl: { rejectUnauthorized: false } },
  });

  test('times for silent, idle and busy clients', async () => {
    const [idle, holder, active] = await Promise.all([1, 2, 3].map(() => open(engine, it.subject)));
    const silent = await dial(it.subject);
    expect(await open(engine, it.subject).catch(codeOf)).toBe(either('53300', 1040));
    await idle.query('SELECT 1');
    await holder.query('BEGIN');
    await holder.query('UPDATE t SET n = -1 WHERE id = 1');
    const busy = active.query(either('SELECT pg_sleep(1.5)', 'SELECT sleep(1.5)'));

    const first = await Promise.race([idle.dropped, holder.dropped]);
    expect(first.message).toMatch(/transaction/);
    expect([first.code, (await idle.dropped).code]).toEqual(
      either(['25P03', '57P05'], [4031, 4031]),
    );
    expect(await silent.heard).toMatch(either(/authentication due to timeout/, /took too long/));
    await busy;
    expect(it.proxy.output().match(/"breach":"\w+"/g)).toEqual(['"breach":"idleInTransaction"']);
    expect(await active.query('SELECT n FROM t WHERE id = 1 FOR UPDATE')).toEqual([[1]]);
  });

  test('the oldest silent socket makes way for a login', async () => {
    const oldest = await dial(it.subject);
    await Promise.all([dial(it.subject), dial(it.subject)]);
    expect(await (await open(engine, it.subject)).query('SELECT 1')).toEqual([[1]]);
    expect(await oldest.heard).toContain('waiting to log in');
  });

  test('a large message is refused by its header before login, and by the prop after', async () => {
    const early = await dial(it.subject);
    early.socket.write(Buffer.from(either([0, 0, 255, 0], [0, 255, 0, 1])));
    expect(await early.heard).toMatch(either(/limit of 10000/, /limit of 32768/));
    const client = await open(engine, it.subject);
    const measure = (size) => `SELECT length('${'x'.repeat(size)}')`;
    expect(await client.query(measure(65_000))).toEqual([[65_000]]);
    expect(await client.failure(measure(1_000_000))).toBe(either('08P01', 1153));
  });

  test('prepared statements, of which one that is closed gives its place back', async () => {
    const { driver, query } = await open(engine, it.subject);
    const sql = (n) => `SELECT ${n}`;
    const prepare = either(
      (n) => driver.query({ name: `s${n}`, text: sql(n) }),
      (n) => driver.execute(sql(n)),
    );
    await prepare(1);
    await prepare(2);
    expect(await prepare(3).catch(codeOf)).toBe(either('53400', 1461));
    await either(
      () => query('DEALLOCATE s1'),
      () => driver.unprepare(sql(1)),
    )();
    await prepare(4);
  });

  test('merge memory', async () => {
    const { query, failure } = await open(engine, it.subject);
    expect(await failure('SELECT n, count(*) FROM t GROUP BY n')).toBe(either('53200', 1105));
    expect(await query('SELECT n, count(*) FROM t WHERE n < 5 GROUP BY n')).toHaveLength(5);
    await expect(query('SELECT n, count(*) FROM t GROUP BY n')).rejects.toThrow(
      'max-merge-bytes (5000)',
    );
  });

  test('no login without TLS', async () => {
    const plain = open(engine, { ...it.subject, ssl: false });
    expect(await plain.catch(codeOf)).toBe(either('28000', 3159));
  });

  test('a shutdown lets a transaction end, and cuts off what outstays its time', async () => {
    const [idle, brief, long] = await Promise.all([1, 2, 3].map(() => open(engine, it.subject)));
    await brief.query('BEGIN');
    await brief.query('UPDATE t SET n = 77 WHERE id = 0');
    await long.query('BEGIN');
    const cut = long.failure(either('SELECT pg_sleep(5)', 'SELECT sleep(5)'));
    const stopped = it.proxy.stop();
    expect((await idle.dropped).message).toContain('shutting down');
    await brief.query('COMMIT');
    expect(await cut).not.toBe('it succeeded');
    expect(await stopped).toBe(0);
    const direct = await open(engine, it.shards[0]);
    expect(await direct.query('SELECT n FROM t_0 WHERE id = 0')).toEqual([[77]]);
  });
});
