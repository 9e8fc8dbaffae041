import { spawnSync } from 'node:child_process';
import { hostname } from 'node:os';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { openLink } from '../src/link.ts';
import { requireAlive } from '../src/peers/calls.ts';
import { LocalStore } from '../src/registry/local-store.ts';
import { entry, keys } from '../src/registry/view.ts';

const logger = { info() {}, warn() {} };
const place = { host: '127.0.0.1', port: 3307, worker: 0 };
let mirror, membership, isAway;

beforeEach(async () => {
  const store = new LocalStore({ databases: [], variables: {} });
  const connect = async (onChange) => {
    const registry = store.connect(onChange);
    return { ...registry, read: () => (isAway ? Promise.reject(new Error()) : registry.read()) };
  };
  ({ mirror, membership } = await openLink(connect, logger, undefined));
  await membership.join(place);
});
afterEach(() => mirror.close());

const register = (id, pid, listening) =>
  mirror.write({
    put: [entry(keys.member(id), { id, host: hostname(), pid, listening }, false)],
  });

test('whoever has the port takes the place of all its dead workers, and of no other', async () => {
  const { pid: dead } = spawnSync('true');
  await register('third', dead, { ...place, worker: 2 });
  await register('frozen', process.pid, { ...place, worker: 1 });
  await register('elsewhere', dead, { ...place, port: 3308 });
  const others = async () => {
    membership.mend(await mirror.sync());
    return (await mirror.sync()).members.map(({ id }) => id).slice(1);
  };
  expect(await others()).toEqual(['third', 'frozen', 'elsewhere']);
  membership.listenAt(place);
  expect(await others()).toEqual(['frozen', 'elsewhere']);
});

test('a lease that lapsed while the registry was away is waited for', async () => {
  await register('other', process.pid, undefined);
  await mirror.sync();
  await expect(requireAlive(mirror)).rejects.toThrow('proxy other');
  isAway = true;
  await expect(mirror.sync()).rejects.toThrow('registry');
  isAway = false;
  await mirror.sync();
  const waiting = requireAlive(mirror);
  await mirror.write({ put: [entry(keys.alive('other'), true, true)] });
  expect((await waiting).members).toHaveLength(2);
});
