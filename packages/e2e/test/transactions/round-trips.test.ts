import { startRelay } from '@shardloom/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bankKeys, bankSchema } from '../../src/bank/bank.ts';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';

// Account n is on `ds_n`, and `ds_0` is home.
const read = (id) => `SELECT balance FROM account WHERE id = ${id}`;
const write = (id) => `UPDATE account SET balance = balance + 1 WHERE id = ${id}`;

const everywhere = {
  'a lone write': (id) => [write(id)],
  'a write that commits': (id) => ['BEGIN', write(id), 'COMMIT'],
  'a write that rolls back': (id) => ['BEGIN', write(id), 'ROLLBACK'],
  'a read, then writes': (id) => ['BEGIN', read(id), write(id), write(id + 3), 'COMMIT'],
  'a locking read': (id) => ['BEGIN', `${read(id)} FOR UPDATE`, write(id), 'COMMIT'],
  'a read-only transaction': (id) => ['START TRANSACTION READ ONLY', read(id), 'COMMIT'],
  'a savepoint': (id) => ['BEGIN', 'SAVEPOINT s', write(id), 'ROLLBACK TO SAVEPOINT s', 'COMMIT'],
};
const workloads = {
  postgresql: {
    ...everywhere,
    'an isolation level': (id) => ['BEGIN ISOLATION LEVEL SERIALIZABLE', write(id), 'COMMIT'],
  },
  mysql: {
    ...everywhere,
    'an isolation level': (id) => [
      'SET TRANSACTION ISOLATION LEVEL SERIALIZABLE',
      'BEGIN',
      write(id),
      'COMMIT',
    ],
  },
};

const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);

describe.concurrent.each(await findEngines())('$name', (engine) => {
  describe('what a transaction costs', { concurrent: false }, () => {
    let server, deployment, plain;
    beforeAll(async () => {
      server = await engine.start();
      deployment = await deployOn(engine.protocol, [server], {
        rules: spreadRules(bankKeys, 3),
        sources: 3,
        relayed: true,
      });
      plain = await startRelay(engine.protocol, deployment.reference);
      for (const endpoint of [deployment.subject, deployment.reference]) {
        await queryOnce(engine, endpoint, ...bankSchema([0, 1, 2, 3, 4, 5]));
      }
    });
    afterAll(async () => {
      plain.close();
      await deployment.stop();
      await server.kill();
    });

    /** The fewest of several runs, which leaves out logging in and recovery's own rounds. */
    async function roundTrips(endpoint, relays, settings, statements) {
      const client = await engine.connect(endpoint);
      const soFar = () => sum(relays.flatMap((relay) => relay.roundTrips()));
      const counts = [];
      for (const sql of settings) await client.query(sql);
      for (let run = 0; run < 8; run++) {
        const before = soFar();
        for (const sql of statements) await client.query(sql);
        counts.push(soFar() - before);
      }
      client.close();
      return Math.min(...counts);
    }

    async function expectNoMoreThanDirectly(statementsFor, settings = []) {
      for (const id of [0, 2]) {
        const statements = statementsFor(id);
        const direct = await roundTrips(plain.endpoint, [plain], settings, statements);
        const proxied = await roundTrips(
          deployment.subject,
          deployment.relays,
          settings,
          statements,
        );
        expect(direct).toBe(statements.length);
        expect(proxied, `on ds_${id}`).toBeGreaterThan(0);
        expect(proxied, `on ds_${id}`).toBeLessThanOrEqual(direct);
      }
    }

    test.each(Object.entries(workloads[engine.protocol]))(
      '%s on one shard makes no more round trips than it would directly',
      (_, statementsFor) => expectNoMoreThanDirectly(statementsFor),
    );

    test.runIf(engine.protocol === 'mysql')('nor does one under autocommit = 0', () =>
      expectNoMoreThanDirectly((id) => [read(id), write(id), 'COMMIT'], ['SET autocommit = 0']),
    );

    test.each([
      ['three readers', [read(0), read(1), read(2)], [], []],
      ['a writer before readers', [write(1), read(0), read(2)], [], []],
      ['a writer after readers', [read(0), read(1), write(2)], [], []],
      ['a reader between writers', [write(2), read(0), write(1)], [2], [1]],
      [
        'three writers, home being the last',
        [write(1), write(2), write(0)],
        ...(engine.protocol === 'mysql' ? [[1], [0, 2]] : [[0], [1, 2]]),
      ],
      [
        'writers after a reader',
        [read(0), write(1), write(2)],
        // An XA branch has to name its decider as it starts, when only the reader is known.
        ...(engine.protocol === 'mysql' ? [[0], [1, 2]] : [[1], [2]]),
      ],
    ])(
      'with %s, only the writers that do not decide are prepared',
      async (_, statements, deciding, prepared) => {
        const heard = deployment.relays.map(() => []);
        const unwatch = deployment.relays.map((relay, source) =>
          relay.watch(({ sql }) => void heard[source].push(sql)),
        );
        await queryOnce(engine, deployment.subject, 'BEGIN', ...statements, 'COMMIT');
        for (const stop of unwatch) stop();
        const sourcesOf = (pattern) =>
          [0, 1, 2].filter((n) => heard[n].some((it) => pattern.test(it)));
        expect({
          deciding: sourcesOf(/INSERT INTO \S*shardloom_commit_v1/i),
          prepared: sourcesOf(/PREPARE TRANSACTION|XA PREPARE/i),
        }).toEqual({ deciding, prepared });
      },
    );
  });
});
