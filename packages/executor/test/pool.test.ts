import { noSettings } from '@shardloom/spi';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pool } from '../src/pool.ts';
import { Watchdog } from '../src/watchdog.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A pool of one, over connections that hang once they are `forgotten`, as behind a firewall. */
function openPool() {
  const opened = [];
  async function connect() {
    let fail;
    const connection = {
      idle: true,
      closed: false,
      query: () =>
        new Promise((resolve, reject) => (connection.forgotten ? (fail = reject) : resolve([]))),
      close() {
        connection.closed = true;
        fail?.(new Error('closed'));
      },
    };
    opened.push(connection);
    return connection;
  }
  const limits = { minSize: 1, idleTimeoutMs: 0, maxLifetimeMs: 0, acquireTimeoutMs: 30_000 };
  const config = { name: 'ds', pool: { ...limits, maxSize: 1 } };
  const pool = new Pool(config, { connect }, noSettings, {}, new Watchdog(config, { connect }));
  return {
    pool,
    acquire: (holdsLocks = false) => pool.acquire(noSettings, {}, holdsLocks),
    open: () => opened.filter(({ closed }) => !closed).length,
  };
}

test('a connection that has long been idle is lent only if it answers', async () => {
  const { pool, acquire, open } = openPool();
  const first = await acquire();
  async function afterRest() {
    pool.release(first);
    await vi.advanceTimersByTimeAsync(60_000);
    pool.sweep();
    expect(pool.take(noSettings)).toBeUndefined();
    return (await Promise.all([acquire(), vi.advanceTimersByTimeAsync(5000)]))[0];
  }
  expect(await afterRest()).toBe(first);
  first.connection.forgotten = true;
  expect(await afterRest()).not.toBe(first);
  expect(open()).toBe(1);
});

test('only holders of locks overflow a pool, within a bound, and it shrinks again', async () => {
  const { pool, acquire, open } = openPool();
  const lent = [await acquire()];
  const served = [];
  for (const holdsLocks of [false, true, true, true]) {
    void acquire(holdsLocks).then((pooled) => [lent.push(pooled), served.push(holdsLocks)]);
  }
  await vi.advanceTimersByTimeAsync(5000);
  expect([served, open()]).toEqual([[true, true], 3]);
  while (lent.length > 0) {
    pool.release(lent.shift());
    await vi.advanceTimersByTimeAsync(0);
  }
  expect([served, open()]).toEqual([[true, true, true, false], 1]);
});
