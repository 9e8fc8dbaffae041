import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { openLocalStore } from '../src/registry/file.ts';

const shop = { name: 'shop', dataSources: { a: { url: 'a' }, b: { url: 'b' } }, rules: {} };
let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'shardloom-registry-'))));
afterEach(() => rmSync(folder, { recursive: true }));

const start = (overwrite = false) =>
  openLocalStore({ type: 'Standalone', overwrite, props: {} }, folder, [shop]).connect(() => {});
const order = async (registry) =>
  Object.keys(JSON.parse((await registry.read()).get('state').value).databases[0].dataSources);

test('a new order of data sources is kept, and what is overwritten stays so', async () => {
  const { a, b } = shop.dataSources;
  const value = JSON.stringify({ databases: [{ ...shop, dataSources: { b, a } }], variables: {} });
  await start().write({ put: [{ key: 'state', value }] });
  expect(await order(start())).toEqual(['b', 'a']);
  expect(await order(start(true))).toEqual(['a', 'b']);
  expect(await order(start())).toEqual(['a', 'b']);
});

test.each([
  { databases: [null] },
  { databases: [{ name: 'shop' }] },
  { databases: [{ ...shop, rules: { MASK: 1 } }] },
  { variables: null },
  { dropped: 5 },
])('a file with %j is refused by name', (flaw) => {
  const text = JSON.stringify({ format: 1, databases: [], variables: {}, ...flaw });
  writeFileSync(join(folder, 'shardloom-registry.json'), text);
  expect(start).toThrow(`shardloom-registry.json: it is damaged, at "${Object.keys(flaw)}"`);
});
