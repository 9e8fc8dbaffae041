import { setTimeout as sleep } from 'node:timers/promises';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  findPostgres,
  mysqlFlavours,
  startMysql,
  startPostgres,
  startRelay,
} from '../src/index.ts';

const [flavour] = await mysqlFlavours();
const protocols = {
  postgresql: {
    present: await findPostgres(),
    start: () => startPostgres(),
    placeholder: '$1',
    async connect(endpoint) {
      const client = new pg.Client(endpoint).on('error', () => {});
      await client.connect();
      return async (sql, values) => (await client.query(sql, values)).rows;
    },
  },
  mysql: {
    present: flavour,
    start: () => startMysql(flavour),
    placeholder: '?',
    async connect(endpoint) {
      const client = (await mysql.createConnection(endpoint)).on('error', () => {});
      return async (sql, values) => (await client[values ? 'execute' : 'query'](sql, values))[0];
    },
  },
};
const present = Object.entries(protocols).filter(([, { present }]) => present);

describe.each(present)('a relay for %s', (protocol, { start, placeholder, connect }) => {
  let server, database, direct;
  beforeAll(async () => {
    server = await start();
    database = await server.createDatabase('d');
    direct = await connect(database);
    await direct('CREATE TABLE t (n int)');
  });
  afterAll(() => server.kill());

  async function relayed(watcher) {
    const relay = await startRelay(protocol, database);
    onTestFinished(() => relay.close());
    relay.watch(watcher);
    return { relay, query: await connect(relay.endpoint) };
  }
  const stored = async (n) => (await direct(`SELECT n FROM t WHERE n = ${n}`)).length;

  it('reports statements and counts round trips, past long answers and errors', async () => {
    const seen = [];
    const { relay, query } = await relayed(
      ({ direction, sql }) => void seen.push([direction, sql]),
    );
    const long =
      'WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT n + 1 FROM r WHERE n < 600) SELECT n FROM r';
    const bound = `SELECT 1 + ${placeholder}`;
    await query(bound, [1]);
    const [before] = relay.roundTrips();
    expect(await query(long)).toHaveLength(600);
    await expect(query('SELECT nonsense')).rejects.toThrow('nonsense');
    await query(bound, [2]);
    expect(relay.roundTrips()).toEqual([before + 3]);
    expect(seen).toEqual(
      [bound, long, 'SELECT nonsense', bound].flatMap((sql) => [
        ['request', sql],
        ['answer', sql],
      ]),
    );
  });

  it.each([
    [1, 'before', 'request', 'lost', 0],
    [2, 'after', 'request', 'lost', 1],
    [3, 'before', 'answer', 'lost', 1],
    [4, 'after', 'answer', 'answered', 1],
  ])('cuts insert %i %s its %s', async (n, when, direction, outcome, rows) => {
    const { query } = await relayed((message) =>
      message.direction === direction ? { action: 'cut', when } : undefined,
    );
    const insert = query(`INSERT INTO t VALUES (${n})`);
    expect(
      await insert.then(
        () => 'answered',
        () => 'lost',
      ),
    ).toBe(outcome);
    await expect(query('SELECT 1')).rejects.toThrow();
    await vi.waitFor(async () => expect(await stored(n)).toBe(rows), 10_000);
  });

  it('goes silent', async () => {
    const { query } = await relayed(() => ({ action: 'silence', when: 'after' }));
    const insert = query('INSERT INTO t VALUES (5)').catch(() => 'lost');
    await vi.waitUntil(() => stored(5), 10_000);
    expect(await Promise.race([insert, sleep(100, 'waiting')])).toBe('waiting');
  });

  it('holds a message back', async () => {
    const until = sleep(200).then(() => stored(6));
    const { query } = await relayed(() => ({ action: 'hold', until }));
    await query('INSERT INTO t VALUES (6)');
    expect([await until, await stored(6)]).toEqual([0, 1]);
  });

  it('holds a message back, and then cuts after it', async () => {
    const until = sleep(200).then(() => stored(7));
    const { query } = await relayed(() => ({ action: 'cut', when: 'after', until }));
    await expect(query('INSERT INTO t VALUES (7)')).rejects.toThrow();
    expect(await until).toBe(0);
    await vi.waitUntil(() => stored(7), 10_000);
  });
});
