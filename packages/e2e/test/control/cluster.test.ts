import { findEtcd, startEtcd } from '@shardloom/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findEngines } from '../../src/engines.ts';
import { createTable, keepInserting, lossesIn, shardedRule, useSite } from './site.ts';

const engines = (await findEtcd())
  ? (await findEngines()).filter(({ name }) => name !== 'mysql')
  : [];
const soon = (look) => expect.poll(look, { timeout: 20_000, interval: 100 });
const whole = { lost: [], duplicates: 0 };

describe.each(engines)('two proxies on one etcd, over $name', (engine) => {
  let etcd, one, two, first, second;
  beforeAll(async () => void (etcd = await startEtcd()));
  afterAll(() => etcd.kill());
  const mode = () => ({
    type: 'Cluster',
    repository: { type: 'Etcd', props: { 'server-lists': etcd.address, timeToLiveSeconds: 3 } },
  });
  const site = useSite(engine, { global: () => ({ mode: mode() }) });
  const writers = (...proxies) => Promise.all(proxies.map((proxy) => proxy.connect('app')));

  beforeAll(async () => {
    [one, two] = await Promise.all([site.start(), site.start()]);
    [first, second] = await Promise.all([one.connect(), two.connect()]);
  });

  test('a rule and a table made on one serve at once on the other', async () => {
    for (const [table, maker, user] of [
      ['t_order', first, second],
      ['t_item', second, first],
    ]) {
      await maker(`CREATE ${shardedRule(table)}`);
      await maker(createTable(table));
      await user(`INSERT INTO ${table} (user_id, note) VALUES (3, 'three')`);
      await user(`ALTER TABLE ${table} ADD COLUMN extra int`);
      expect(await maker(`SELECT * FROM ${table} WHERE user_id = 3`)).toEqual([
        [expect.any(String), '3', 'three', null],
      ]);
    }
    const nodes = await first('SHOW COMPUTE NODES');
    expect(nodes.map((row) => Number(row[2])).sort()).toEqual([one.port, two.port].sort());
    expect(new Set(nodes.map((row) => row[5])).size).toBe(2);
    expect(new Set((await second('SHOW PROCESSLIST')).map((row) => row[8])).size).toBe(2);
    await expect(first(`UNREGISTER COMPUTE NODE '${nodes[0][0]}'`)).rejects.toThrow('is alive');
  });

  test('changes on both at once are all kept', async () => {
    await Promise.all([first, second].map((run, at) => run(`CREATE ${shardedRule(`t_${at}`)}`)));
    expect(await first('SHOW SHARDING TABLE RULES')).toHaveLength(4);
  });

  test('with etcd killed under load they serve, and refuse changes until it is back', async () => {
    const load = keepInserting('t_order', await writers(one, one, two, two));
    await load.grows();
    await etcd.kill();
    await expect(first('CREATE BROADCAST TABLE RULE t_copied')).rejects.toThrow('registry');
    await expect(second(createTable('t_0'))).rejects.toThrow('registry');
    await load.grows();
    await etcd.restart();
    await soon(() =>
      first('CREATE BROADCAST TABLE RULE IF NOT EXISTS t_copied').catch(String),
    ).toEqual([]);
    expect(await second('SHOW BROADCAST TABLE RULES')).toEqual([['t_copied']]);
    await load.stop();
    expect(load.errors).toEqual([]);
    expect(await lossesIn(first, 't_order', load)).toEqual(whole);
  });

  test('a silent proxy stops changes until it is removed, and catches up if it wakes', async () => {
    const [[id]] = await second('SHOW COMPUTE NODE INFO');
    process.kill(two.pid, 'SIGSTOP');
    await expect(first(`CREATE ${shardedRule('t_late')}`)).rejects.toThrow(id);
    await expect(first(createTable('t_0'))).rejects.toThrow(id);
    await first(`UNREGISTER COMPUTE NODE '${id}'`);
    await first(`CREATE ${shardedRule('t_late')}`);
    await first(createTable('t_late'));
    process.kill(two.pid, 'SIGCONT');
    await soon(() => first('SHOW COMPUTE NODES')).toHaveLength(2);
    expect(await second('PREVIEW SELECT * FROM t_late')).toHaveLength(4);
  });

  test.runIf(engine.name === 'postgresql')('rules outlast their loss from etcd', async () => {
    // As a newcomer leaves it, which has found it empty and filled it from its files.
    const state = { format: 1, id: 'seeded', changes: 0, databases: [], variables: {} };
    const base64 = (text) => Buffer.from(text).toString('base64');
    const key = base64('/shardloom/shardloom/state');
    const call = async (method, body) => {
      const options = { method: 'POST', body: JSON.stringify(body) };
      return (await fetch(`http://${etcd.address}/v3/kv/${method}`, options)).json();
    };
    const stored = async () => (await call('range', { key })).kvs[0].value;
    const before = await stored();
    expect(await call('put', { key, value: base64(JSON.stringify(state)) })).toHaveProperty(
      'header',
    );
    await soon(stored).toBe(before);
    expect(await second('PREVIEW SELECT * FROM t_late')).toHaveLength(4);
  });

  test('a proxy killed under load loses nothing, and takes its own place with the rules', async () => {
    const load = keepInserting('t_item', await writers(one, one, two, two));
    await load.grows();
    await one.stop('SIGKILL');
    one = await site.start({ port: one.port });
    await load.grows();
    await load.stop();
    first = await one.connect();
    await soon(() => lossesIn(first, 't_item', load)).toEqual(whole);
    await first('DROP SHARDING TABLE RULE t_1');
    expect(await first('SHOW COMPUTE NODES')).toHaveLength(2);

    expect(await Promise.all([one.stop(), two.stop()])).toEqual([0, 0]);
    await etcd.restart();
    one = await site.start();
    first = await one.connect();
    expect(one.output()).toContain('the registry wins');
    expect(await first('SHOW SHARDING TABLE RULES')).toHaveLength(4);
    expect(await first('SHOW COMPUTE NODES')).toHaveLength(1);
  });
});
