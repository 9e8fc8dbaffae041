import { runTool } from '@shardloom/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readShards } from '../../src/bank/bank.ts';
import { preparedOn } from '../../src/bank/leftovers.ts';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';
import { seededDice } from '../../src/soak/dice.ts';

const clients = 4;
const transactionsEach = 50;

/** Each table goes by a key of its own, so that nearly every transaction writes several shards. */
const tables = {
  pgbench_accounts: { key: 'aid', amount: 'abalance' },
  pgbench_tellers: { key: 'tid', amount: 'tbalance' },
  pgbench_branches: { key: 'bid', amount: 'bbalance' },
  pgbench_history: { key: 'aid', amount: 'delta' },
};

async function pgbench(endpoint, ...args) {
  const { status, stdout, stderr } = await runTool('pgbench', endpoint, args);
  expect(status, stderr).toBe(0);
  return stdout;
}

const sizes = { aid: 1000, tid: 40, bid: 4 };
const balanceTable = (table) => {
  const { key, amount } = tables[table];
  const ids = [...Array(sizes[key]).keys()];
  return [
    `CREATE TABLE ${table} (${key} int PRIMARY KEY, ${amount} int NOT NULL DEFAULT 0)`,
    `INSERT INTO ${table} (${key}) VALUES (${ids.join('), (')})`,
  ];
};

/** pgbench's built-in script. Under `autocommit = 0` it needs no BEGIN. */
async function teller(engine, endpoint, mode, seed) {
  const dice = seededDice(seed);
  const client = await engine.connect(endpoint);
  if (mode !== 'BEGIN') await client.query(`SET ${mode}`);
  for (let n = 0; n < transactionsEach; n++) {
    const [aid, tid, bid] = Object.values(sizes).map(dice);
    const delta = dice(10_001) - 5000;
    const statements = [
      ...(mode === 'BEGIN' ? [mode] : []),
      `UPDATE pgbench_accounts SET abalance = abalance + ${delta} WHERE aid = ${aid}`,
      `SELECT abalance FROM pgbench_accounts WHERE aid = ${aid}`,
      `UPDATE pgbench_tellers SET tbalance = tbalance + ${delta} WHERE tid = ${tid}`,
      `UPDATE pgbench_branches SET bbalance = bbalance + ${delta} WHERE bid = ${bid}`,
      `INSERT INTO pgbench_history (tid, bid, aid, delta, mtime)
        VALUES (${tid}, ${bid}, ${aid}, ${delta}, CURRENT_TIMESTAMP)`,
      'COMMIT',
    ];
    for (const sql of statements) await client.query(sql);
  }
  client.close();
}

const drivers = {
  postgresql: {
    modes: ['simple', 'extended', 'prepared'],
    fill: (_, endpoint) => pgbench(endpoint, '-i'),
    run: (_, endpoint, mode) =>
      pgbench(endpoint, '-n', '-M', mode, '-c', `${clients}`, '-t', `${transactionsEach}`),
  },
  mysql: {
    modes: ['BEGIN', 'autocommit = 0'],
    fill: (engine, endpoint) =>
      queryOnce(
        engine,
        endpoint,
        ...['pgbench_accounts', 'pgbench_tellers', 'pgbench_branches'].flatMap(balanceTable),
        'CREATE TABLE pgbench_history (tid int, bid int, aid int, delta int, mtime datetime)',
      ),
    run: (engine, endpoint, mode) =>
      Promise.all(
        Array.from({ length: clients }, (_, n) => teller(engine, endpoint, mode, `${mode}/${n}`)),
      ),
  },
};

describe.concurrent.each(await findEngines())('$name', (engine) => {
  describe('TPC-B on four shards', { concurrent: false }, () => {
    const { modes, fill, run } = drivers[engine.protocol];
    let server, deployment;
    beforeAll(async () => {
      server = await engine.start();
      const keys = Object.entries(tables).map(([table, { key }]) => [table, key]);
      deployment = await deployOn(engine.protocol, [server], {
        rules: spreadRules(Object.fromEntries(keys), 4),
        sources: 4,
      });
      await fill(engine, deployment.subject);
    });
    afterAll(async () => {
      await deployment.stop();
      await server.kill();
    });

    const onShards = (sqlFor) => readShards(engine, deployment.shards, sqlFor);
    const history = () => onShards((n) => `SELECT aid, tid, bid, delta FROM pgbench_history_${n}`);

    test.each(modes)('keeps every balance equal to its history (%s)', async (mode) => {
      const before = (await history()).length;
      await run(engine, deployment.subject, mode);
      const entries = await history();
      expect(entries).toHaveLength(before + clients * transactionsEach);

      for (const [column, [table, { key, amount }]] of Object.entries(tables)
        .slice(0, 3)
        .entries()) {
        const booked = new Map();
        for (const entry of entries) {
          booked.set(entry[column], (booked.get(entry[column]) ?? 0) + entry.at(-1));
        }
        const stored = await onShards(
          (n) => `SELECT ${key}, ${amount} FROM ${table}_${n} WHERE ${amount} <> 0`,
        );
        expect(new Map(stored), table).toEqual(new Map([...booked].filter(([, sum]) => sum !== 0)));
      }
      const total = entries.reduce((sum, entry) => sum + entry.at(-1), 0);
      for (const [table, { amount }] of Object.entries(tables)) {
        const sql = `SELECT sum(${amount}) FROM ${table}`;
        expect(Number(await queryOnce(engine, deployment.subject, sql)), table).toBe(total);
      }
      expect(await preparedOn(engine, deployment.shards)).toEqual([]);
    });
  });
});
