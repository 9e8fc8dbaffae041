import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { beforeAll, describe, expect, test } from 'vitest';
import { findEngines } from '../../src/engines.ts';
import { createTable, keepInserting, lossesIn, shardedRule, useSite } from './site.ts';

const engines = (await findEngines()).filter(({ name }) => name !== 'mysql');

describe.each(engines)('two workers over $name', (engine) => {
  const site = useSite(engine);
  let proxy, first, second;
  const pidOf = async (run) => Number((await run('SHOW COMPUTE NODE INFO'))[0][6]);
  /** Connections are dealt out in turn. */
  async function onEach() {
    const pair = [await proxy.connect(), await proxy.connect()];
    expect(await pidOf(pair[0])).not.toBe(await pidOf(pair[1]));
    return pair;
  }

  beforeAll(async () => {
    proxy = await site.start({ workers: 2 });
    [first, second] = await onEach();
    await first(`CREATE ${shardedRule('t_order')}`);
    await second(createTable('t_order'));
  });

  test('a cancel reaches the worker that runs the statement', async () => {
    if (engine.protocol === 'mysql') {
      const [[id]] = await first('SELECT connection_id()');
      const sleeping = first('SELECT sleep(50)').catch(() => [['1']]);
      await sleep(200);
      await expect((await proxy.connect('app'))(`KILL ${id}`)).rejects.toThrow('not owner');
      await expect((await proxy.connect('app'))(`KILL ${id}`)).rejects.toThrow('not owner');
      await second(`KILL QUERY ${id}`);
      expect(await sleeping).toEqual([['1']]);
    } else {
      const client = new pg.Client(proxy.endpoint());
      await client.connect();
      const query = new pg.Query('SELECT pg_sleep(50)');
      const failed = new Promise((resolve) => client.query(query).on('error', resolve));
      await sleep(200);
      new pg.Client(proxy.endpoint()).cancel(client, query);
      expect((await failed).code).toBe('57014');
      await client.end();
    }
  });

  test('one that is killed is replaced, with the rules, and no id comes twice', async () => {
    const victim = await pidOf(first);
    const load = keepInserting('t_order', [...(await onEach()), ...(await onEach())]);
    await load.grows();
    process.kill(victim, 'SIGKILL');
    await proxy.waitFor(/a worker has ended/);
    await second('CREATE BROADCAST TABLE RULE t_copied');
    await proxy.waitFor(/a worker has been replaced/);
    const pair = await onEach();
    const more = keepInserting('t_order', pair);
    await more.grows();
    await Promise.all([load.stop(), more.stop()]);
    expect(more.errors).toEqual([]);
    await expect
      .poll(() => lossesIn(second, 't_order', load), { timeout: 20_000 })
      .toEqual({ lost: [], duplicates: 0 });
    for (const run of pair) expect(await run('SHOW BROADCAST TABLE RULES')).toEqual([['t_copied']]);
    expect(await proxy.stop()).toBe(0);
  });
});
