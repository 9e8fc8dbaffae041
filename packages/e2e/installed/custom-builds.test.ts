import { cp, mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { publicPackages, root } from '../../../scripts/workspace.mjs';
import { queryOnce } from '../src/engines.ts';
import { spreadRules } from '../src/rules.ts';
import { answersOf, configure, folders, listen, postgresql } from './project.ts';
import { run } from './shell.ts';

const rules = spreadRules({ t: 'id' }, 2);
const fixture = ['CREATE TABLE t (id int, n int)', 'INSERT INTO t VALUES (1, 2), (2, 3), (3, 2)'];

async function copyOf(example) {
  const folder = join(folders.tarballs, example);
  await cp(join(root, 'examples', example), folder, { recursive: true });
  return folder;
}

describe('minimal-proxy', () => {
  let bundle;

  beforeAll(async () => {
    const folder = await copyOf('minimal-proxy');
    await run(folder, ['npm', 'run', 'build']);
    // Where there is no node_modules to fall back on.
    bundle = join(await mkdtemp(join(folders.scratch, 'bundle-')), 'proxy.mjs');
    await cp(join(folder, 'dist/proxy.mjs'), bundle);
  });

  test('has no code of the other plugins', async () => {
    // esbuild heads each module's code with its path.
    const paths = (await readFile(bundle, 'utf8')).match(/^\/\/ \S*node_modules\/.*/gm);
    const plugins = publicPackages().filter(({ manifest }) => manifest.shardloom?.plugin);
    const bundled = [...plugins.map(({ manifest }) => manifest.name), 'shardloom', 'mysql2'].filter(
      (name) => paths.some((path) => path.includes(`node_modules/${name}/`)),
    );
    expect(bundled.sort()).toEqual(
      ['postgresql', 'sharding', 'transaction'].map((name) => `@shardloom/${name}`),
    );
  });

  test('shards, and refuses what it was built without', async () => {
    const { config, shards } = await configure(folders.scratch, postgresql, rules);
    await shards[1].query('CREATE TABLE away AS SELECT 1 AS id');
    const proxy = await listen(bundle, [config, '0'], /Listening on port (\d+)/);
    const { subject, reference } = await answersOf(postgresql, proxy.endpoint, [
      ...fixture,
      'SELECT n, count(*) FROM t GROUP BY n ORDER BY n',
      'CREATE TABLE plain (id int)',
      'INSERT INTO plain VALUES (1), (2)',
      'SELECT n FROM t JOIN plain USING (id) WHERE t.id = 2',
    ]);
    expect(subject).toEqual(reference);
    expect(await shards[1].query('SELECT id FROM t_1 ORDER BY id')).toEqual([[1], [3]]);

    for (const [sql, code] of [
      ['SELECT * FROM t a JOIN t b ON b.id = a.n', '0A000'],
      ['SELECT * FROM away', '0A000'],
      ['SELECT n FROM t JOIN plain USING (id) WHERE t.id = 1', '0A000'],
      ['SELEC 1', '42601'],
    ])
      await expect(queryOnce(postgresql, proxy.endpoint, sql), sql).rejects.toMatchObject({ code });
    expect(await proxy.stop()).toBe(0);
  });

  test('does not start with the rule of a plugin that it lacks', async () => {
    const { config } = await configure(folders.scratch, postgresql, '[!MASK {}]');
    await expect(run(config, ['node', bundle, '.', '0'])).rejects.toThrow(/database-shop.*MASK/);
  });
});

test('replaced-stage routes by its own router', async () => {
  const folder = await copyOf('replaced-stage');
  const { config } = await configure(folder, postgresql, rules);
  const statements = [
    fixture[0],
    'INSERT INTO t VALUES (1, 2), (3, 4)',
    'SELECT n FROM t WHERE id = 3',
    'SELECT n FROM t',
  ];
  expect(await run(folder, ['node', 'main.js', config, ...statements])).toBe(
    '[]\n[]\n[{"n":4}]\nShardloom cannot run a statement on 2 shards\n',
  );
});
