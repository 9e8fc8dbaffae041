import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { manifestIn, root } from '../../../scripts/workspace.mjs';
import { queryOnce } from '../src/engines.ts';
import { spreadRules } from '../src/rules.ts';
import { answersOf, binOf, configure, folders, listen, mariadb, postgresql } from './project.ts';
import { npmInstall, run, writeFiles } from './shell.ts';

const blocksOfTen = `
  - !SHARDING
    tables:
      t:
        actualDataNodes: ds_\${0..1}.t
        databaseStrategy: { standard: { shardingColumn: id, shardingAlgorithmName: own } }
    shardingAlgorithms:
      own: { type: BLOCKS, props: { block-size: 10 } }
`;

describe.each(['tarballs', 'git'])('the install from %s', (way) => {
  const project = folders[way];
  const bin = binOf(project);

  test('knows its version', async () => {
    expect(await run(project, [bin, '--version'])).toBe(`${manifestIn(root).version}\n`);
  });

  test('runs the demo', async () => {
    const args = ['demo', '--port', '0', '--data', join(project, 'demo')];
    const demo = await listen(bin, args, /127\.0\.0\.1:(\d+)\/shop(?=[^]*Ctrl-C)/);
    const endpoint = { ...demo.endpoint, user: 'shardloom', password: 'shardloom' };
    const ask = (sql) => queryOnce(postgresql, endpoint, sql);
    expect(await ask('SELECT count(*) FROM t_order')).toEqual([['100']]);
    expect(await ask('PREVIEW SELECT * FROM t_order')).toHaveLength(4);
    expect(await demo.stop()).toBe(0);
  });

  test.each([
    ['postgresql', '2', postgresql],
    ['mariadb', '1', mariadb],
  ])('shards %s with --workers %s', async (_, workers, engine) => {
    const { config, shards } = await configure(project, engine, spreadRules({ t: 'id' }, 2));
    const proxy = await listen(bin, [
      'serve',
      '--config',
      config,
      '--port',
      '0',
      '--workers',
      workers,
    ]);
    const { subject, reference } = await answersOf(engine, proxy.endpoint, [
      'CREATE TABLE t (id int PRIMARY KEY, n int)',
      'INSERT INTO t VALUES (1, 2), (2, 3), (3, 2), (4, 1)',
      'SELECT n, count(*) FROM t GROUP BY n ORDER BY n',
      'SELECT a.id, b.n FROM t a JOIN t b ON b.id = a.n ORDER BY 1',
    ]);
    expect(subject).toEqual(reference);
    expect(await shards[0].query('SELECT id FROM t_0 ORDER BY id')).toEqual([[2], [4]]);
    expect(await shards[1].query('SELECT id FROM t_1 ORDER BY id')).toEqual([[1], [3]]);
    expect(await proxy.stop()).toBe(0);
  });

  test('tells a MySQL statement on the command line of its session', async () => {
    const { config } = await configure(project, mariadb, spreadRules({ t: 'id' }, 2));
    const sql = `CREATE TABLE t (id int); INSERT INTO t VALUES (1), (2), (3);
      SELECT database() AS name, row_count() AS n`;
    const output = await run(project, [bin, 'query', '--config', config, '--format', 'csv', sql]);
    expect(output).toBe('name,n\nshop,3\n');
  });

  test('queries files', async () => {
    await writeFiles(project, { 'files/t.csv': 'n\n1\n2\n' });
    const query = ['query', '--files', 'files', '--format', 'json', 'SELECT sum(n) AS n FROM t'];
    expect(JSON.parse(await run(project, [bin, ...query]))).toEqual([{ n: 3 }]);
  });

  test('has the library, with its types', async () => {
    const { config } = await configure(project, postgresql, '[]');
    const open = `const db = await open({ config: ${JSON.stringify(config)} });`;
    await writeFiles(project, {
      'use.mjs': `import { open } from 'shardloom';
        ${open}
        console.log((await db.query('SELECT $1::int AS n', [7])).rows[0]?.n);
        // @ts-expect-error
        db.nothing;
        await db.close();`,
    });
    expect(await run(project, ['node', 'use.mjs'])).toBe('7\n');
    const typeRoots = join(folders.tarballs, 'node_modules/@types');
    const flags = `--checkJs --strict --noEmit --module nodenext --lib es2023 --types node`;
    const tsc = [join(root, 'node_modules/.bin/tsc'), ...flags.split(' ')];
    expect(await run(project, [...tsc, '--typeRoots', typeRoots, 'use.mjs'])).toBe('');
  });

  test('discovers a scaffolded plugin, which changes routing', async () => {
    // A project of its own inside the install, since other tests are using that meanwhile.
    const app = join(project, 'app');
    await writeFiles(app, { 'package.json': '{}' });
    const { config, shards } = await configure(app, postgresql, blocksOfTen);
    const query = (sql) => run(app, [bin, 'query', '--config', config, sql]);
    await expect(query('SELECT 1')).rejects.toThrow(/"BLOCKS" is not supported; there are INLINE/);

    await run(app, [bin, 'create-plugin', 'shardloom-plugin-blocks']);
    const source = join(app, 'shardloom-plugin-blocks');
    // Only the tarballs have the testkit, which the contract test needs.
    expect(await run(source, ['npm', 'test'])).toContain(`# pass ${way === 'git' ? 1 : 2}\n`);
    await run(source, ['npm', 'pack']);
    await npmInstall(app, join(source, 'shardloom-plugin-blocks-0.1.0.tgz'));

    expect(await run(app, [bin, 'plugins'])).toMatch(
      /shardloom-plugin-blocks, a dependency in package\.json, at node_modules.*\n +sharding algorithm: BLOCKS/,
    );
    await query('CREATE TABLE t (id int); INSERT INTO t VALUES (8), (9), (10), (11), (20)');
    expect(await shards[0].query('SELECT id FROM t ORDER BY id')).toEqual([[8], [9], [20]]);
    expect(await shards[1].query('SELECT id FROM t ORDER BY id')).toEqual([[10], [11]]);
  });
});
