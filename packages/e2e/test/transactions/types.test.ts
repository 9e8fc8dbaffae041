import { join } from 'node:path';
import { startPostgres } from '@shardloom/testkit';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';

const warning = 'TRANSACTIONS ARE NOT ATOMIC ACROSS SHARDS';
const account = { username: 'ordinary', password: 'ordinary-secret' };
const tablePrivileges = 'SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX';

describe.each(await findEngines())('transaction.defaultType on $name', (engine) => {
  const isPostgres = engine.protocol === 'postgresql';
  let server;

  beforeAll(async () => {
    server = await engine.start();
    const secret = `${isPostgres ? 'PASSWORD' : 'IDENTIFIED BY'} '${account.password}'`;
    await queryOnce(engine, await server.createDatabase('first'), `CREATE USER ordinary ${secret}`);
  });
  afterAll(() => server?.stop());

  async function start(defaultType, { on = server, global, ...options } = {}) {
    const deployment = await deployOn(engine.protocol, [on], {
      rules: spreadRules({ account: 'id' }, 2),
      global: { ...global, ...(defaultType && { transaction: { defaultType } }) },
      relayed: true,
      ...options,
    });
    onTestFinished(deployment.stop);
    return deployment;
  }

  const asOrdinary = (...more) => ({
    pool: account,
    async before(shards) {
      for (const shard of shards) {
        const what = isPostgres
          ? 'CREATE ON SCHEMA public'
          : `${tablePrivileges} ON ${shard.database}.*`;
        await queryOnce(engine, shard, `GRANT ${what} TO ordinary`, ...more);
      }
    },
  });

  /** Commits one transaction over both shards and rolls back another. Says if any was prepared. */
  async function prepares({ subject, relays }) {
    const run = (...statements) => queryOnce(engine, subject, ...statements);
    await run(
      'CREATE TABLE account (id int PRIMARY KEY)',
      'ALTER TABLE account ADD balance int',
      'CREATE INDEX by_balance ON account (balance)',
    );
    let prepared = false;
    for (const relay of relays)
      relay.watch(({ sql }) => void (prepared ||= /PREPARE TRANSACTION|XA PREPARE/.test(sql)));
    await run('BEGIN', 'INSERT INTO account VALUES (0, 1), (1, 1)', 'COMMIT');
    await run('BEGIN', 'DELETE FROM account', 'ROLLBACK');
    expect(await run('SELECT id FROM account ORDER BY id')).toEqual([[0], [1]]);
    return prepared;
  }

  test.skipIf(engine.name === 'mariadb')(
    'where a server cannot prepare, unset falls back to LOCAL and XA does not start',
    async () => {
      const on =
        isPostgres && (await startPostgres({ settings: { max_prepared_transactions: '0' } }));
      if (on) onTestFinished(() => on.stop());
      const options = on ? { on } : asOrdinary();
      const setting = isPostgres ? 'max_prepared_transactions' : 'XA_RECOVER_ADMIN';
      const deployment = await start(undefined, options);
      expect(deployment.proxy.output()).toMatch(new RegExp(`${warning}.*${setting}`));
      expect(await prepares(deployment)).toBe(false);
      await expect(start('XA', options)).rejects.toThrow(new RegExp(`defaultType[^]*${setting}`));
    },
  );

  test('an ordinary user commits in two phases, and recovery needs no more', async () => {
    const more = engine.name === 'mysql' ? ['GRANT XA_RECOVER_ADMIN ON *.* TO ordinary'] : [];
    const deployment = await start(undefined, asOrdinary(...more));
    expect(await prepares(deployment)).toBe(true);
    const decisions = async () => {
      const ask = (shard) => queryOnce(engine, shard, 'SELECT id FROM shardloom_commit_v1');
      return (await Promise.all(deployment.shards.map(ask))).flat();
    };
    await expect.poll(decisions, { timeout: 30_000, interval: 500 }).toEqual([]);
    expect(deployment.proxy.output()).not.toMatch(/"level":[45]0/);
    const tables =
      "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'shardloom%'";
    expect(await queryOnce(engine, deployment.subject, tables)).toEqual([]);
  });

  test('LOCAL prepares nothing, and warns of nothing', async () => {
    const deployment = await start('LOCAL');
    expect(await prepares(deployment)).toBe(false);
    expect(deployment.proxy.output()).not.toContain(warning);
  });

  test.runIf(isPostgres)('a type needs a plugin that provides it', async () => {
    await expect(start('BASE')).rejects.toThrow('does not support BASE');
    await expect(start('LOCALE')).rejects.toThrow(/unknown transaction type[^]*LOCAL/);
    const plugins = [join(import.meta.dirname, 'counted.mjs')];
    const deployment = await start('COUNTED', { global: { plugins } });
    expect(await prepares(deployment)).toBe(false);
    await deployment.proxy.waitFor(/committed on 2 sources/);
  });
});
