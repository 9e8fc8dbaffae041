import { beforeAll, describe, expect, test } from 'vitest';
import { findEngines } from '../../src/engines.ts';
import { useSite } from './site.ts';

const engines = (await findEngines()).filter(({ name }) => name === 'postgresql');
const shardedBy = (column) => `SHARDING TABLE RULE t (STORAGE_UNITS(pair),
  SHARDING_COLUMN=${column}, TYPE(NAME=MOD, PROPERTIES("sharding-count"=2)))`;
const inShadow = '/* SHARDINGSPHERE_HINT: SHADOW=true */';

describe.each(engines)('a change of sharding column', (engine) => {
  const site = useSite(engine, { empty: true, global: () => ({ mode: { type: 'Memory' } }) });
  let proxy, root;
  beforeAll(async () => {
    proxy = await site.start();
    await (
      await proxy.connect('root', 'postgres')
    )('CREATE DATABASE shop');
    root = await proxy.connect();
    const units = site.shards.slice(0, 2).map(
      (shard, at) => `ds_${at} (URL='${site.urlOf(shard)}', USER=${shard.user},
        PASSWORD='${shard.password}', PROPERTIES(maxPoolSize=2))`,
    );
    await root(`REGISTER STORAGE UNIT ${units}`);
    await root('CREATE SHADOW RULE pair (SOURCE=ds_0, SHADOW=ds_1, t(TYPE(NAME=SQL_HINT)))');
    await root(`CREATE ${shardedBy('a')}`);
    for (const hint of ['', inShadow]) await root(`${hint} CREATE TABLE t (a int, b int)`);
  });

  test('does not strand shadow rows', async () => {
    await root(`${inShadow} INSERT INTO t VALUES (1, 2)`);
    await expect(root(`ALTER ${shardedBy('b')}`)).rejects.toThrow('shadow rows');
    await root(`${inShadow} DELETE FROM t`);
    expect(await root('SHOW RULES USED STORAGE UNIT ds_1')).toEqual([
      ['sharding', 't'],
      ['shadow', 'pair'],
    ]);
  });

  test('lets a reader free the lock that a writer waits for, while they fill the pool', async () => {
    await root('CREATE TABLE other AS SELECT 1 AS a');
    const [reader, writer] = await Promise.all([proxy.connect(), proxy.connect()]);
    await reader('BEGIN');
    await reader('SELECT * FROM other FOR UPDATE');
    const writing = writer('UPDATE other SET a = a * 10');
    const changing = root(`ALTER ${shardedBy('b')}`);
    await new Promise((resolve) => setTimeout(resolve, 700));
    await reader('UPDATE other SET a = 2');
    await reader('COMMIT');
    await Promise.all([writing, changing]);
    expect(await root('SELECT a FROM other')).toEqual([['20']]);
  });

  test('is checked while idle transactions have every connection', async () => {
    for (const reader of await Promise.all([proxy.connect(), proxy.connect()])) {
      await reader('BEGIN');
      await reader('SELECT * FROM other');
    }
    await root(`ALTER ${shardedBy('a')}`);
    expect(String(await root('SHOW SHARDING TABLE RULE t'))).toContain('STANDARD,a,');
  });
});
