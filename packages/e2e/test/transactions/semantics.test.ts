import { openMysqlOracle, openOracle } from '@shardloom/testkit';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';
import { dialects, reset, stored } from './scripts.ts';

const spread = spreadRules({ t_event: 'id', t_new: 'id', t_child: 'id' }, 2);

describe.each(await findEngines())('transactions over shards on $name', (engine) => {
  const { tables, scripts, refused } = dialects[engine.protocol];
  const open = () => (engine.protocol === 'mysql' ? openMysqlOracle : openOracle)(deployment);
  let server, deployment, onlooker;

  async function play(oracle, statements) {
    for (const [at, statement] of statements.entries()) {
      const sql = statement.replace(/^!/, '');
      const expected = { kind: 'same', failed: sql !== statement };
      const verdict = await oracle.compare(sql);
      expect(verdict, `${at}: ${sql} ${verdict.explanation ?? ''}`).toEqual(expected);
    }
  }

  async function restore() {
    for (const sql of reset)
      await Promise.all([onlooker.subject.query(sql), onlooker.reference.query(sql)]);
  }

  async function connect() {
    const client = await engine.connect(deployment.subject);
    onTestFinished(() => client.close());
    return client;
  }

  beforeAll(async () => {
    server = await engine.start();
    deployment = await deployOn(engine.protocol, [server], {
      rules: `${spread}  - !BROADCAST\n    tables: [t_copy]\n`,
    });
    onlooker = await open();
    await play(onlooker, tables);
  });
  afterAll(async () => {
    await onlooker.close();
    await deployment.stop();
    await server.kill();
  });

  test.each(Object.entries(scripts))('%s', async (_, script) => {
    await restore();
    const oracle = await open();
    onTestFinished(() => oracle.close());
    await play(oracle, script.split(/\s+\|\s+/));
    await play(onlooker, stored);
  });

  test.each(refused)('%s is refused', async (sql) => {
    await expect(queryOnce(engine, deployment.subject, ...sql.split('; '))).rejects.toThrow(
      /Shardloom cannot/,
    );
  });

  test.runIf(engine.protocol === 'postgresql')(
    'a commit that cannot be recorded is refused',
    async () => {
      await restore();
      const work = 'BEGIN; DELETE FROM t_event; SET TRANSACTION READ ONLY; COMMIT';
      await expect(queryOnce(engine, deployment.subject, work)).rejects.toThrow(/READ ONLY after/);
      await play(onlooker, stored);
    },
  );

  test('workers that lock the head of a queue take each job once, in order', async () => {
    await restore();
    await play(onlooker, ['INSERT INTO t_event (id) VALUES (5), (6), (7), (8), (9)']);
    const taken = [];
    async function work(client) {
      for (let job = true; job; await client.query('COMMIT')) {
        await client.query('BEGIN');
        [job] = await client.query('SELECT id FROM t_event ORDER BY id LIMIT 1 FOR UPDATE');
        if (job) await client.query(`DELETE FROM t_event WHERE id = ${job[0]}`);
        taken.push(...(job ?? []));
      }
    }
    await Promise.all([await connect(), await connect(), await connect()].map(work));
    expect(taken).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });

  test.runIf(engine.protocol === 'mysql').each([
    [['START TRANSACTION WITH CONSISTENT SNAPSHOT'], 0],
    [['BEGIN', 'SELECT * FROM t_event'], 0],
    [['SET TRANSACTION ISOLATION LEVEL READ COMMITTED', 'BEGIN', 'SELECT * FROM t_event'], 4],
    [
      ['SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED', 'BEGIN', 'SELECT * FROM t_event'],
      4,
    ],
  ])('after %j, every shard isolates alike', async (opening, seen) => {
    await restore();
    const reader = await connect();
    for (const sql of opening) await reader.query(sql);
    await play(onlooker, ['UPDATE t_event SET n = 1']);
    expect(await reader.query('SELECT id FROM t_event WHERE n = 1')).toHaveLength(seen);
  });
});
