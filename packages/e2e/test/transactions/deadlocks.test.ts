import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bankKeys, bankSchema } from '../../src/bank/bank.ts';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';

// Account n is on `ds_${n % 3}`. Each test has ten accounts of its own, from a multiple of 30.
const write = (id) => `UPDATE account SET balance = balance + 1 WHERE id = ${id}`;
const lock = (id) => `SELECT balance FROM account WHERE id = ${id} FOR UPDATE`;

const deadlock = { postgresql: { code: '40P01' }, mysql: { errno: 1213, sqlState: '40001' } };

describe.concurrent.each(await findEngines())('deadlocks over shards: $name', (engine) => {
  let server, deployment, second;
  beforeAll(async () => {
    server = await engine.start(engine.name === 'mysql' ? { performance_schema: 'ON' } : {});
    deployment = await deployOn(engine.protocol, [server], {
      rules: spreadRules(bankKeys, 3),
      sources: 3,
      pool: { maxPoolSize: 30 },
    });
    await queryOnce(
      engine,
      deployment.subject,
      ...bankSchema(Array.from({ length: 300 }, (_, id) => id)),
    );
    second = await deployment.startProxy();
  });
  afterAll(async () => {
    await deployment.stop();
    await server.kill();
  });

  /**
   * Every party runs its first statement, and then all run their second at once. A victim does not
   * roll back until the end, so the others go on only if its locks are freed for it.
   */
  async function collide(parties) {
    const clients = await Promise.all(
      parties.map(({ on = deployment }) => engine.connect(on.subject)),
    );
    for (const [n, { first }] of parties.entries()) {
      if (!first) continue;
      await clients[n].query('BEGIN');
      await clients[n].query(first);
    }
    const errors = await Promise.all(
      parties.map(async ({ then, after = 0 }, n) => {
        await sleep(after);
        const error = await clients[n].query(then).then(
          () => undefined,
          (failure) => failure,
        );
        if (!error) await clients[n].query('COMMIT');
        return error;
      }),
    );
    for (const client of clients) {
      await client.query('COMMIT');
      client.close();
    }
    return errors.filter(Boolean);
  }

  async function expectOneVictim(from, parties, writesLeft) {
    expect(await collide(parties)).toMatchObject([deadlock[engine.protocol]]);
    const sql = `SELECT sum(balance) FROM account WHERE id BETWEEN ${from} AND ${from + 9}`;
    expect(Number(await queryOnce(engine, deployment.subject, sql))).toBe(writesLeft);
  }

  test('of two transfers in opposite directions, one is undone', () =>
    expectOneVictim(
      0,
      [
        { first: write(1), then: write(2) },
        { first: write(2), then: write(1) },
      ],
      2,
    ));

  test('a ring of three loses one', () =>
    expectOneVictim(
      30,
      [0, 1, 2].map((n) => ({ first: write(30 + n), then: write(30 + ((n + 1) % 3)) })),
      4,
    ));

  test('two proxies agree on the victim', () =>
    expectOneVictim(
      60,
      [
        { first: write(60), then: write(61) },
        { first: write(61), then: write(60), on: second },
      ],
      2,
    ));

  test('a ring may pass through a transaction on one shard', () =>
    expectOneVictim(
      90,
      [
        { first: write(90), then: write(91) },
        { first: write(91), then: write(94) },
        { first: write(94), then: write(90) },
      ],
      4,
    ));

  test('locking reads, shared ones too', () => {
    const share = (id) =>
      lock(id).replace(
        'FOR UPDATE',
        engine.protocol === 'mysql' ? 'LOCK IN SHARE MODE' : 'FOR SHARE',
      );
    return expectOneVictim(
      120,
      [
        { first: share(120), then: lock(121) },
        { first: share(121), then: lock(120) },
      ],
      0,
    );
  });

  test('an autocommit statement over two shards', () =>
    expectOneVictim(
      150,
      [
        { then: 'UPDATE account SET balance = balance + 1 WHERE id IN (150, 151)' },
        { first: write(151), then: write(150), after: 1000 },
      ],
      2,
    ));

  test('a long wait that is no deadlock is left alone', async () => {
    const pause = engine.protocol === 'mysql' ? 'SLEEP' : 'pg_sleep';
    const parties = [
      { first: write(180), then: `SELECT ${pause}(4) FROM account WHERE id = 181` },
      { first: write(184), then: write(180) },
      { first: write(182), then: write(184), on: second },
    ];
    expect(await collide(parties)).toEqual([]);
  });
});
