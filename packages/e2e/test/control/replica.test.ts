import { startReplicated } from '@shardloom/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findEngines } from '../../src/engines.ts';
import { useSite } from './site.ts';

const engines = (await findEngines()).filter(({ name }) => name === 'postgresql');

describe.each(engines)('a standby, by DistSQL', (engine) => {
  const site = useSite(engine, { empty: true, global: () => ({ mode: { type: 'Memory' } }) });
  let pair, proxy;
  beforeAll(async () => {
    [pair, proxy] = await Promise.all([startReplicated('postgresql'), site.start()]);
  });
  afterAll(() => Promise.all([pair.replica.stop(), pair.primary.stop()]));

  test.each(['before', 'after'])('is registered %s the first table', async (when) => {
    const main = await pair.primary.createDatabase(`made_${when}`);
    await pair.caughtUp();
    const unit = (name, { port }) =>
      `REGISTER STORAGE UNIT ${name} (URL='${site.urlOf({ ...main, port })}', USER=${main.user}, PASSWORD='${main.password}')`;
    await (
      await proxy.connect('root', when === 'before' ? 'postgres' : 'before')
    )(`CREATE DATABASE ${when}`);
    const root = await proxy.connect('root', when);
    const group =
      'READWRITE_SPLITTING RULE pair (WRITE_STORAGE_UNIT=main, READ_STORAGE_UNITS(standby))';
    const steps = [
      ['CREATE BROADCAST TABLE RULE t', 'CREATE TABLE t (id int)', 'INSERT INTO t VALUES (1)'],
      [unit('standby', pair.replica), `CREATE ${group}`],
    ];
    for (const sql of [unit('main', main), ...(when === 'before' ? steps.reverse() : steps).flat()])
      await root(sql);
    await pair.caughtUp();
    await expect
      .poll(() => root('PREVIEW SELECT * FROM t'), { timeout: 10_000 })
      .toEqual([['standby', 'SELECT * FROM t']]);
    expect(await root('SELECT * FROM t')).toEqual([['1']]);
    await root('DROP READWRITE_SPLITTING RULE pair');
    await root('INSERT INTO t VALUES (2)');
    await root('UNREGISTER STORAGE UNIT standby');
    expect(await root('SELECT count(*) FROM t')).toEqual([['2']]);
  });
});
