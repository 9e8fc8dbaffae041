import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, test } from 'vitest';
import { useSite } from '../control/site.ts';
import { oneOfEachProtocol } from './support.ts';

/** The first of two neighbouring ports that are free, below those that the system hands out. */
async function freePair() {
  const port = 10_000 + Math.floor(Math.random() * 20_000);
  const servers = [port, port + 1].map((each) => createServer().listen(each, '127.0.0.1'));
  const bound = await Promise.allSettled(servers.map((server) => once(server, 'listening')));
  await Promise.all(servers.map((server) => new Promise((closed) => server.close(closed))));
  return bound.every(({ status }) => status === 'fulfilled') ? port : freePair();
}

describe.each(oneOfEachProtocol.slice(0, 1))('telemetry of two workers on $name', (engine) => {
  const site = useSite(engine);

  test('each has its own port, follows a change of rules, and logs no password', async () => {
    const port = await freePair();
    await site.configure({ telemetry: { http: { port }, slowQuerySeconds: 0 } });
    const proxy = await site.start({ workers: 2 });
    // Connections are dealt out in turn.
    const [first, second] = [await proxy.connect(), await proxy.connect()];
    const { user, password } = site.shards[2];
    const url = site.urlOf(site.shards[2]);
    await first(
      `REGISTER STORAGE UNIT ds_2 (URL="${url}", USER="${user}", PASSWORD="${password}")`,
    );
    for (const run of [first, second, second]) await run('SELECT 1');

    const counts = [];
    for (const worker of [0, 1]) {
      const text = await (await fetch(`http://127.0.0.1:${port + worker}/metrics`)).text();
      expect(text).toContain('shardloom_pool_max_connections{database="shop",data_source="ds_2"}');
      counts.push(/seconds_count\{.*"SELECT",tier="direct"\} (\d+)/.exec(text)?.[1]);
    }
    expect(counts.sort()).toEqual(['1', '2']);
    expect(await proxy.stop()).toBe(0);
    expect(proxy.output()).toContain('"sql":"REGISTER STORAGE UNIT ds_2 ..."');
    expect(proxy.output()).not.toContain(password);
  });
});
