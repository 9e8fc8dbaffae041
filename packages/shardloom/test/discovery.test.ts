import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { runShardloom } from '../../e2e/src/process.ts';
import { open } from '../src/index.ts';
import { scaffold } from '../src/plugins/scaffold.ts';

const scratch = await mkdtemp(join(tmpdir(), 'shardloom-discovery-'));
afterAll(() => rm(scratch, { recursive: true }));

async function projectWith(files) {
  const folder = await mkdtemp(join(scratch, 'project-'));
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files })) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  return folder;
}

const installed = (source, entry = 'index.mjs') => ({
  'package.json': '{ "dependencies": { "mine": "1" } }',
  'node_modules/mine/package.json': JSON.stringify({ shardloom: { plugin: entry } }),
  'node_modules/mine/index.mjs': source,
});
const exporting = (fields) => installed(`export default { name: 'mine', spi: 1, ${fields} };`);

/** Each mistake is found before the database is opened. */
const start = (directory, { rules, ...global } = {}) => {
  const dataSources = { ds: { url: 'pglite:memory' } };
  return open({ config: { directory, databases: { shop: { dataSources, rules } }, ...global } });
};

test.each([
  [
    /"shardloom-plugin-a" is missing/,
    { 'package.json': '{"dependencies":{"shardloom-plugin-a":"1"}}' },
  ],
  [/"absent" is missing: it is not installed/, {}, { plugins: ['absent'] }],
  [/"mine" is missing its entry/, installed('', 'other.mjs')],
  [/"mine" failed to load: no licence/, installed("throw new Error('no licence');")],
  [/"mine" must export/, installed('export const name = 1;')],
  [/"mine" needs SPI version 2, and this is 1/, exporting('spi: 2')],
  [/"mine" needs a "tag"/, exporting('feature: {}')],
  [/"mask" and "mine" both claim priority 30/, exporting("feature: { tag: 'A', priority: 30 }")],
  [
    /"sharding" and "mine" both claim the sharding algorithm "MOD"/,
    exporting("services: [{ kind: 'sharding algorithm', type: 'mod', service: {} }]"),
  ],
  [
    /"mine" is malformed: write "sharding algorithm"/,
    exporting("services: [{ kind: 'sharding-algorithm', type: 'own', service: {} }]"),
  ],
  [
    /"mine" failed in create: no luck/,
    exporting("feature: { tag: 'A', priority: 1, create() { throw 'no luck'; } }"),
    { rules: { A: {} } },
  ],
])('start-up stops with %s', async (message, files, config = {}) => {
  await expect(start(await projectWith(files), config)).rejects.toThrow(message);
});

test('a plugin that is given to open is named when it fails', async () => {
  const implied = () => null.length;
  const plugins = [{ name: 'mine', spi: 1, feature: { tag: 'A', priority: 1, implied } }];
  const databases = { shop: { dataSources: { ds: { url: 'pglite:memory' } } } };
  await expect(open({ config: { databases }, plugins })).rejects.toThrow(
    /"mine" failed in implied/,
  );
});

test.each([['./mine.mjs'], [undefined], [{ default: {} }]])('%j is no plugin', async (plugin) => {
  const databases = { shop: { dataSources: { ds: { url: 'pglite:memory' } } } };
  await expect(open({ config: { databases }, plugins: [plugin] })).rejects.toThrow(
    /a plugin must be an object with a "name"/,
  );
});

const odd = { a: { type: 'ODD' } };
const standard = { shardingColumn: 'id', shardingAlgorithmName: 'a' };
const columns = (c) => ({ t: { columns: { c } } });

test.each([
  [
    'HASH_MOD',
    {
      rules: {
        SHARDING: { tables: { t: { tableStrategy: { standard } } }, shardingAlgorithms: odd },
      },
    },
  ],
  [
    'AES_GCM',
    {
      rules: {
        ENCRYPT: {
          tables: columns({ cipher: { name: 'd', encryptorName: 'a' } }),
          encryptors: odd,
        },
      },
    },
  ],
  [
    'MASK_FROM_X_TO_Y',
    { rules: { MASK: { tables: columns({ maskAlgorithm: 'a' }), maskAlgorithms: odd } } },
  ],
  ['LOCAL', { transaction: { defaultType: 'ODD' } }],
  ['Standalone', { mode: { type: 'ODD' } }],
  ['Etcd', { mode: { type: 'Cluster', repository: { type: 'ODD' } } }],
  [
    'DATABASE_PERMITTED',
    { authority: { users: [{ user: 'a', password: 'b' }], privilege: { type: 'ODD' } } },
  ],
])('an unknown type is answered with the known ones once, such as %s', async (known, config) => {
  const error = await start(await projectWith({}), config).catch((thrown) => thrown);
  expect(error.message.split(known)).toHaveLength(2);
});

test('the command says so when a plugin never finishes loading', async () => {
  const folder = await projectWith({
    ...installed('await new Promise(() => {});'),
    'global.yaml': JSON.stringify({ authority: { users: [{ user: 'a', password: 'b' }] } }),
    'database-shop.yaml': 'databaseName: shop\ndataSources: { ds: { url: "pglite:memory" } }',
  });
  const run = runShardloom(['plugins', '--config', folder]);
  expect(await run.exited).toBe(1);
  expect(run.output()).toMatch(/plugin "mine" failed to load: it waits/);
});

test.each([
  ['../escape', /no package name/],
  ["a'b", /no package name/],
  ['shardloom-plugin-mod', /both claim the sharding algorithm "MOD"/],
  ['mask', /both claim the name/],
])('create-plugin turns down %j', async (name, message) => {
  await expect(scaffold(name)).rejects.toThrow(message);
});
