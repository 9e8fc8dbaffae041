import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { preparedOn, untilSettled, untilSwept } from '../../src/bank/leftovers.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { listing, openRig, scenarios } from './rig.ts';

const limitMs = 30_000;
const patiently = { timeout: limitMs, interval: 100 };

/** Branches of some other transaction manager, one of them with a name much like Shardloom's. */
const strangers = ['stranger', 'shardloom_stranger'];
const strangerSql = {
  postgresql: {
    prepare: (id, write) => ['BEGIN', write, `PREPARE TRANSACTION '${id}'`],
    rollBack: (id) => `ROLLBACK PREPARED '${id}'`,
  },
  mysql: {
    prepare: (id, write) => [`XA START '${id}'`, write, `XA END '${id}'`, `XA PREPARE '${id}'`],
    rollBack: (id) => `XA ROLLBACK '${id}'`,
  },
};

function gate() {
  let open;
  const until = new Promise((resolve) => (open = resolve));
  return { until, open };
}

const outcomesOf = (attempts) => new Set(attempts.map(({ outcome }) => outcome));

/** Kills the proxy while it has an attempt at each message, a request being lost or delivered. */
async function killEverywhere(rig, ...names) {
  const { until, open } = gate();
  const held = [];
  for (const scenario of names) {
    const faultsAt = ({ direction }) =>
      (direction === 'request' ? ['before', 'after'] : ['before']).map((when) => ({
        action: 'cut',
        when,
        until,
      }));
    held.push(...(await rig.holdEverywhere(scenario, faultsAt)));
  }
  await rig.kill();
  open();
  return Promise.all(held);
}

/** Starts a proxy, and waits until its recovery has been round once and has begun again. */
async function startAndRecover(rig, start) {
  const watches = rig.relays.map((relay) => {
    const watch = { listings: 0 };
    const firstNew = relay.roundTrips().length;
    watch.stop = relay.watch(({ connection, direction, sql }) => {
      if (connection >= firstNew && direction === 'request' && listing.test(sql)) watch.listings++;
    });
    return watch;
  });
  const started = await start();
  for (const watch of watches) watch.listings = 0;
  await vi.waitUntil(() => watches.every(({ listings }) => listings >= 2), patiently);
  for (const { stop } of watches) stop();
  return started;
}

// The engines run side by side, since much of the time goes in waiting for recovery's next round.
describe.concurrent.each(await findEngines())('$name', (engine) => {
  describe('commits under faults', { concurrent: false, timeout: 180_000 }, () => {
    let server, rig;
    const rigs = [];
    async function open(type) {
      rigs.push(await openRig(engine, server, type));
      return rigs.at(-1);
    }
    beforeAll(async () => {
      server = await engine.start();
      rig = await open();
    });
    afterAll(async () => {
      await Promise.all(rigs.map(({ stop }) => stop()));
      await server.kill();
    });

    async function expectWholeOrAbsent(...checked) {
      for (const { shards, audit } of checked) {
        expect(await untilSettled(engine, shards, limitMs)).toEqual([]);
        expect(await audit()).toEqual([]);
      }
    }

    const applicable = Object.keys(scenarios).filter(
      (name) => (scenarios[name].only ?? engine.protocol) === engine.protocol,
    );
    test.each(applicable)('%s is whole or absent, wherever it is cut', async (scenario) => {
      const outcomes = outcomesOf(await rig.cutEverywhere(scenario));
      await expectWholeOrAbsent(rig);
      expect(outcomes).toContain('acknowledged');
      expect(outcomes.size).toBeGreaterThan(1);
      expect(outcomes).not.toContain('lost');
    });

    test('a COMMIT says that its outcome is unknown if the deciding source cannot be asked', async () => {
      const client = await rig.connect();
      const messages = await rig.learn('a transaction');
      const deciding = messages.filter(({ sql }) => /^COMMIT$/i.test(sql));
      expect(deciding.map(({ direction }) => direction)).toEqual(['request', 'answer']);
      for (const point of deciding) {
        const { until, open } = gate();
        const cut = { action: 'cut', when: 'before' };
        const { ended } = await rig.strikeAt(client, 'a transaction', point, { ...cut, until });
        const mend = rig.relays[point.source].watch(() => cut);
        open();
        expect(await ended.finally(mend)).toMatchObject({ outcome: 'unknown' });
      }
      client.close();
      await expectWholeOrAbsent(rig);
    });

    test("another proxy's recovery does no harm to commits that are held at each message", async () => {
      const { until, open } = gate();
      const held = await rig.holdEverywhere('a transaction', () => [{ action: 'hold', until }]);
      expect(await preparedOn(engine, rig.shards)).not.toEqual([]);
      const other = await startAndRecover(rig, rig.startProxy).finally(open);
      expect((await Promise.all(held)).filter(({ error }) => error)).toEqual([]);
      await expectWholeOrAbsent(rig);
      await other.proxy.stop();
    });

    test('a proxy killed at each message is recovered by another, which touches only its own', async () => {
      // The same names for the logical database and its sources, over other physical databases.
      const neighbour = await open('XA');
      await killEverywhere(neighbour, 'a transaction');
      const { prepare, rollBack } = strangerSql[engine.protocol];
      for (const [n, id] of strangers.entries()) {
        await queryOnce(engine, rig.shards[n], ...prepare(id, 'INSERT INTO notice VALUES (0)'));
      }
      const prepared = async () => (await preparedOn(engine, rig.shards)).sort();
      await rig.learn('a transaction');
      const foreign = await prepared();
      expect(foreign.length).toBeGreaterThan(strangers.length);

      const killed = await killEverywhere(rig, 'a transaction', 'an autocommit statement');
      expect(outcomesOf(killed)).toContain('lost');
      expect((await prepared()).length).toBeGreaterThan(foreign.length);
      await startAndRecover(rig, rig.restart);
      await vi.waitFor(async () => expect(await prepared()).toEqual(foreign), patiently);

      await neighbour.restart();
      await vi.waitFor(
        async () => expect(await prepared()).toEqual(strangers.toSorted()),
        patiently,
      );
      for (const [n, id] of strangers.entries())
        await queryOnce(engine, rig.shards[n], rollBack(id));
      await expectWholeOrAbsent(rig, neighbour);
      await neighbour.stop();
    });

    test('with LOCAL, the same cuts tear a transfer', async () => {
      const local = await open('LOCAL');
      await local.cutEverywhere('a transaction');
      expect(await untilSettled(engine, local.shards, limitMs)).toEqual([]);
      expect(await local.audit()).toContainEqual(expect.stringMatching(/^torn/));
    });

    test('no decision row outlasts all this', async () => {
      expect(await untilSwept(engine, rig.shards, limitMs)).toEqual([]);
    });
  });
});
