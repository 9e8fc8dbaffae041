import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { freePort, jdbcUrl } from '@shardloom/testkit';
import pg from 'pg';
import { afterAll, describe, expect, test } from 'vitest';
import { runShardloom } from '../src/process.ts';
import { postgres, useShop } from './shop.ts';

const scratch = await mkdtemp(join(tmpdir(), 'shardloom cli '));
afterAll(() => rm(scratch, { recursive: true }));

async function folderWith(files) {
  const folder = await mkdtemp(join(scratch, 'config-'));
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  return folder;
}

describe('serve, before any database is reached', async () => {
  const port = await freePort();
  const global = 'authority: { users: [{ user: app, password: app-secret }] }\n';
  const database = `databaseName: shop
dataSources:
  ds_0: { url: 'jdbc:postgresql://127.0.0.1:${port}/shop', username: u, password: db-secret }
rules:
`;
  const plugin = (priority) =>
    `export default { name: 'mine', spi: 1, feature: { tag: 'MINE', priority: ${priority}, create: () => ({}) } };`;

  test.each([
    ['an unreachable data source', {}, /cannot reach data source "ds_0" at 127\.0\.0\.1:\d+/],
    [
      'an openGauss URL',
      { 'database-shop.yaml': database.replace('postgresql', 'opengauss') },
      /no plugin serves "opengauss" URLs/,
    ],
    ['no users', { 'global.yaml': 'props: {}' }, /user/],
    [
      'a misspelt key',
      { 'database-shop.yaml': `${database}  - !BROADCAST\n    tabels: [a]` },
      /database-shop\.yaml:6.*tabels.*"tables"/,
    ],
    [
      'a misspelt rule',
      { 'database-shop.yaml': `${database}  - !SHARDNG\n    tables: {}` },
      /database-shop\.yaml:\d.*"SHARDING"/,
    ],
    [
      'a table with two rules',
      {
        'database-shop.yaml': `${database}  - !BROADCAST\n    tables: [a]\n  - !SINGLE\n    tables: [ds_0.a]`,
      },
      /"a" is already placed/,
    ],
    [
      'a missing plugin',
      { 'global.yaml': `${global}plugins: [./nope.js]` },
      /plugin "\.\/nope\.js"/,
    ],
    [
      'a listed plugin whose priority is taken',
      { 'global.yaml': `${global}plugins: [./mine.mjs]`, 'mine.mjs': plugin(-10) },
      /"sharding" and "mine" both claim priority -10/,
    ],
    [
      'a discovered plugin whose priority is taken',
      {
        'package.json': '{ "dependencies": { "mine": "1" } }',
        'node_modules/mine/package.json': '{ "shardloom": { "plugin": "entry.mjs" } }',
        'node_modules/mine/entry.mjs': plugin(0),
      },
      /"single" and "mine" both claim priority 0/,
    ],
  ])('names %s', async (_, files, expected) => {
    const folder = await folderWith({
      'global.yaml': global,
      'database-shop.yaml': `${database}  []`,
      ...files,
    });
    const run = runShardloom(['serve', '--config', folder, '--port', '0']);
    expect(await run.exited).toBe(1);
    expect(run.output()).toMatch(expected);
    expect(run.output()).not.toMatch(/secret|\n +at /);
  });
});

describe.runIf(postgres)('serve', () => {
  const shop = useShop();

  test('turns down two names for one database', async () => {
    const { user: username, password } = shop.shards[0];
    const source = { url: jdbcUrl(shop.shards[0]), username, password };
    const folder = await folderWith({
      'global.yaml': 'authority: { users: [{ user: a, password: b }] }',
      'database-shop.yaml': JSON.stringify({
        databaseName: 'shop',
        dataSources: { a: source, b: source },
      }),
    });
    const run = runShardloom(['serve', '--config', folder, '--port', '0']);
    expect(await run.exited).toBe(1);
    expect(run.output()).toMatch(/dataSources\.b\.url: it is the same database as "a"/);
  });

  test('lets an open transaction finish on SIGTERM, then exits with 0', async () => {
    const client = await shop.connect();
    await client.query('BEGIN; DELETE FROM t_country WHERE rate IS NULL');
    const idleClosed = new Promise((resolve) => shop.oracle.subject.once('end', resolve));
    const exited = shop.proxy.stop();
    await idleClosed;
    await client.query('COMMIT');
    expect(await exited).toBe(0);
    expect(await shop.onShards('SELECT count(*)::int FROM t_country')).toEqual([[[2]], [[2]]]);
  });
});

describe('demo', () => {
  async function withDemo(work, signal) {
    const demo = runShardloom(['demo', '--port', '0', '--data', join(scratch, 'demo')]);
    const [connectionString] = await demo.waitFor(/postgresql:\/\/\S+(?=[^]*Ctrl-C)/);
    const pool = new pg.Pool({ connectionString }).on('error', () => {});
    try {
      await work(pool, demo.output());
    } finally {
      await pool.end();
      await demo.stop(signal);
    }
    return demo.exited;
  }

  test('serves a sharded shop, and keeps it across restarts', { timeout: 180_000 }, async () => {
    const count = async (pool) =>
      (await pool.query('SELECT count(*)::int FROM t_order')).rows[0].count;
    await withDemo(async (pool, welcome) => {
      const suggested = welcome.match(/(?<=^ {2})(SELECT|PREVIEW).*/gm);
      expect(suggested).toHaveLength(5);
      for (const sql of suggested) expect((await pool.query(sql)).rowCount).toBeGreaterThan(0);
      expect((await pool.query('PREVIEW SELECT * FROM t_order')).rowCount).toBe(4);
      expect(
        (await pool.query('SELECT * FROM t_order ORDER BY order_id')).rows.at(-1).order_id,
      ).toBe('100');
      const insert = (n) =>
        pool.query('INSERT INTO t_order (order_id, user_id) VALUES ($1, 1), ($1, 2)', [200 + n]);
      await Promise.all([1, 2, 3, 4, 5].map(insert));
      await expect(insert(1)).rejects.toMatchObject({ constraint: 't_order_pkey' });
    }, 'SIGKILL');
    expect(await withDemo(async (pool) => expect(await count(pool)).toBe(110))).toBe(0);
  });
});
