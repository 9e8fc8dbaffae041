import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import pg from 'pg';
import copyStreams from 'pg-copy-streams';
import { bankKeys, bankSchema, breachOf, readShards, transferSql } from '../../src/bank/bank.ts';
import { deployOn } from '../../src/deployment.ts';
import { queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';

/**
 * Each attempt has a number of its own, which all its statements contain. Its accounts are that
 * number with one more digit: 0, 1 and 2, which lie on `ds_0`, `ds_1` and `ds_2`.
 */
const numbers = Array.from({ length: 800 }, (_, n) => 30_000_000 + 3 * n);
const accountsOf = (number) => [0, 1, 2].map((source) => number * 10 + source);
const legsOf = (number) =>
  accountsOf(number).map((account, n) => ({ account, amount: n ? 1 : -2 }));

const commit = ({ client }) => client.query('COMMIT');

/** `opening` runs undisturbed, and the faults strike `finish`. */
export const scenarios = {
  'a transaction': {
    parts: 6,
    opening: (number) => transferSql(number, legsOf(number)),
    finish: commit,
  },
  'a transaction that only reads its first source': {
    parts: 4,
    opening: (number) =>
      transferSql(number, legsOf(number).slice(0, 2).reverse()).toSpliced(
        1,
        0,
        `SELECT balance FROM account WHERE id = ${accountsOf(number)[2]}`,
      ),
    finish: commit,
  },
  'a transaction on one source': {
    parts: 2,
    opening: (number) => transferSql(number, legsOf(number).slice(1, 2)),
    finish: commit,
  },
  'an autocommit statement': {
    parts: 3,
    finish: ({ client, number }) =>
      client.query(`UPDATE account SET balance = 1 WHERE id IN (${accountsOf(number)})`),
  },
  'a broadcast write': {
    parts: 3,
    finish: ({ client, number }) => client.query(`INSERT INTO notice (id) VALUES (${number})`),
  },
  COPY: {
    only: 'postgresql',
    parts: 3,
    async finish({ subject, number }) {
      const client = new pg.Client(subject).on('error', () => {});
      await client.connect();
      const lines = accountsOf(number).map((account) => `${number}\t${account}\t0\n`);
      const copy = copyStreams.from(`COPY ledger FROM STDIN (NULL 'none of ${number}')`);
      await pipeline(Readable.from(lines), client.query(copy)).finally(() => client.end());
    },
  },
  DDL: {
    only: 'postgresql',
    // The shell and three nodes. Indexes can be made beside each other, even by prepared branches.
    parts: 4,
    finish: ({ client, number }) => client.query(`CREATE INDEX i_${number} ON indexed (id)`),
  },
};

/** A bank on three sources behind relays, whose attempts can be struck at any message. */
export async function openRig(engine, server, defaultType) {
  const deployment = await deployOn(engine.protocol, [server], {
    rules: `${spreadRules({ ...bankKeys, indexed: 'id' }, 3)}  - !BROADCAST\n    tables: [notice]\n`,
    sources: 3,
    relayed: true,
    pool: { maxPoolSize: 100 },
    global: defaultType && { transaction: { defaultType } },
  });
  const { shards, relays } = deployment;
  await queryOnce(
    engine,
    deployment.subject,
    ...bankSchema(numbers.flatMap(accountsOf)),
    'CREATE TABLE notice (id int PRIMARY KEY)',
    'CREATE TABLE indexed (id int PRIMARY KEY)',
  );
  const unused = [...numbers];
  const attempts = [];
  let instance = deployment;

  /**
   * Runs a scenario, and shows `strike` each message of its finish. These are told from recovery's
   * by their connection, which is the one on which the source first heard the attempt's number.
   */
  async function attempt(client, scenario, name, strike) {
    const number = unused.shift();
    let finishing = false;
    const unwatch = relays.map((relay, source) => {
      const seen = { request: 0, answer: 0 };
      let own;
      return relay.watch(({ connection, direction, sql }) => {
        if (sql.includes(number)) own ??= connection;
        if (connection !== own || !finishing) return undefined;
        return strike({ source, direction, position: seen[direction]++, sql });
      });
    });
    const { opening, finish, parts } = scenarios[scenario];
    const made = { name: `${scenario}, ${name}`, number, parts, outcome: 'acknowledged' };
    try {
      for (const sql of opening?.(number) ?? []) await client.query(sql);
      finishing = true;
      await finish({ client, number, subject: instance.subject });
    } catch (error) {
      Object.assign(made, { outcome: engine.failureOf(error), error: error.message });
      if (!finishing) await client.query('ROLLBACK');
    }
    for (const stop of unwatch) stop();
    attempts.push(made);
    return made;
  }

  /** Every message of a clean run. The first run is left out, since it may have more to set up. */
  async function learn(scenario) {
    const client = await engine.connect(instance.subject);
    const messages = [];
    await attempt(client, scenario, 'warming up', () => undefined);
    const clean = await attempt(client, scenario, 'undisturbed', (it) => void messages.push(it));
    client.close();
    if (clean.error) throw new Error(`${clean.name}: ${clean.error}`);
    return messages;
  }

  /** Starts an attempt, and gives it once the fault has struck. Its `ended` may come much later. */
  async function strikeAt(client, scenario, point, fault) {
    const { source, direction, position, sql } = point;
    const name = `${fault.action} ${fault.when ?? 'at'} the ${direction} on ds_${source}: ${sql}`;
    // An attempt can die early on a pooled connection that the one before it had cut.
    for (let tries = 1; ; tries++) {
      let ended;
      const struck = await new Promise((resolve, reject) => {
        ended = attempt(client, scenario, name, (it) => {
          if (it.source !== source || it.direction !== direction || it.position !== position)
            return;
          resolve(true);
          return fault;
        });
        ended.then(() => resolve(false), reject);
      });
      if (struck) return { ended };
      if (tries === 3) throw new Error(`Never reached: ${JSON.stringify(await ended)}`);
    }
  }

  return {
    ...deployment,
    learn,
    strikeAt,
    connect: () => engine.connect(instance.subject),
    kill: () => instance.proxy.stop('SIGKILL'),
    restart: async () => void (instance = await deployment.startProxy()),

    /** Cuts before and after each message in turn. One client has to live through it all. */
    async cutEverywhere(scenario) {
      const client = await engine.connect(instance.subject);
      const made = [];
      for (const point of await learn(scenario)) {
        for (const when of ['before', 'after']) {
          const { ended } = await strikeAt(client, scenario, point, { action: 'cut', when });
          made.push(await ended);
        }
      }
      client.close();
      return made;
    },

    /** Leaves an attempt waiting at each message for each of its faults, all at the same time. */
    async holdEverywhere(scenario, faultsAt) {
      const held = [];
      for (const point of await learn(scenario)) {
        for (const fault of faultsAt(point)) {
          const client = await engine.connect(instance.subject);
          const { ended } = await strikeAt(client, scenario, point, fault);
          held.push(ended.finally(() => client.close()));
        }
      }
      return held;
    },

    /** Holds the attempts since the last audit against what the shards have stored. */
    async audit() {
      const indexes = "SELECT substr(relname, 3, 8)::int FROM pg_class WHERE relname ~ '^i_\\d'";
      const rows = await readShards(engine, shards, (n) =>
        [
          `SELECT floor(id / 10) FROM account_${n} WHERE balance <> 0`,
          `SELECT transfer FROM ledger_${n}`,
          'SELECT id FROM notice',
          ...(engine.protocol === 'postgresql' ? [indexes] : []),
        ].join(' UNION ALL '),
      );
      const stored = rows.map(([number]) => Number(number));
      return attempts
        .splice(0)
        .flatMap((made) => breachOf(made, stored.filter((it) => it === made.number).length));
    },
  };
}

/** How recovery asks a server for its prepared branches. */
export const listing = /pg_prepared_xacts|XA RECOVER/i;
