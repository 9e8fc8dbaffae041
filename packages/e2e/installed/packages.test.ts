import { cp, mkdtemp, readdir, readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { publint } from 'publint';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { entriesOf, manifestIn, publicPackages, root } from '../../../scripts/workspace.mjs';
import { blocksOf } from './markdown.ts';
import { folders } from './project.ts';
import { npmInstall, run, writeFiles } from './shell.ts';

const packages = publicPackages().map(({ manifest }) => manifest);
const specifiers = packages.flatMap(entriesOf).map(({ specifier }) => specifier);
const { version } = manifestIn(root);
const tarballOf = (name) =>
  join(folders.packed, `${name.replace('@', '').replace('/', '-')}-${version}.tgz`);

describe.each(packages.map(({ name }) => name))('%s', (name) => {
  const installed = join(folders.tarballs, 'node_modules', name);

  test('passes publint, and has its README and licence', async () => {
    const tarball = new Uint8Array(await readFile(tarballOf(name))).buffer;
    expect((await publint({ pack: { tarball }, level: 'warning' })).messages).toEqual([]);
    expect(await readdir(installed)).toEqual(expect.arrayContaining(['LICENSE', 'README.md']));
  });

  // With all the packages in one folder, an import that is not declared would work by luck.
  test('declares what it imports', async () => {
    const files = (await readdir(join(installed, 'dist'))).filter((file) => /\.[jt]s$/.test(file));
    const texts = await Promise.all(files.map((file) => readFile(join(installed, 'dist', file))));
    const imported = texts
      .flatMap((text) => ts.preProcessFile(String(text)).importedFiles)
      .filter(({ fileName }) => !fileName.startsWith('.') && !isBuiltin(fileName))
      .map(({ fileName }) => /^(@[^/]+\/)?[^/]+/.exec(fileName)[0]);
    const { dependencies = {} } = manifestIn(installed);
    expect(imported.filter((each) => !(each in dependencies))).toEqual([]);
  });
});

test('every entry loads by require, and its types check', async () => {
  const folder = await mkdtemp(join(folders.tarballs, 'types-'));
  await writeFiles(folder, {
    'all.cjs': specifiers.map((each) => `require('${each}');\n`).join(''),
    'all.mts': specifiers.map((each, at) => `export * as p${at} from '${each}';\n`).join(''),
  });
  await run(folder, ['node', 'all.cjs']);
  const flags = '--strict --noEmit --module nodenext --lib es2023 --types node'.split(' ');
  expect(await run(folder, [join(root, 'node_modules/.bin/tsc'), ...flags, 'all.mts'])).toBe('');
});

test.each([
  ['parser', ['ast']],
  ['router', ['ast', 'spi']],
  ['rewriter', ['ast', 'parser', 'spi']],
  ['merger', ['ast', 'postgresql', 'spi'], ['lru-cache']],
])('the %s runs its example with only %j beside it', async (name, others, libraries = []) => {
  const folder = await mkdtemp(join(folders.scratch, 'alone-'));
  const names = [name, ...others].map((each) => `@shardloom/${each}`);
  await npmInstall(folder, '--prefix', '.', ...names.map(tarballOf));
  const lock = JSON.parse(await readFile(join(folder, 'package-lock.json'), 'utf8'));
  const present = Object.keys(lock.packages).map((path) => path.replace('node_modules/', ''));
  expect(present.filter(Boolean).sort()).toEqual([...names, ...libraries].sort());

  const [example, output] = await blocksOf(join(folder, 'node_modules', names[0], 'README.md'));
  await writeFiles(folder, { 'example.mjs': example.text });
  expect(await run(folder, ['node', 'example.mjs'])).toBe(output.text);
});

test('a changeset for one package gives all of them, and the root, the next version', async () => {
  const copy = await mkdtemp(join(folders.scratch, 'versions-'));
  const manifests = publicPackages().map(({ path }) => `${path}/package.json`);
  const rest = ['package.json', 'pnpm-workspace.yaml', 'scripts', '.changeset/config.json'];
  for (const path of [...manifests, ...rest])
    await cp(join(root, path), join(copy, path), { recursive: true });
  await writeFiles(copy, {
    '.changeset/one.md': "---\n'@shardloom/router': major\n---\n\nA change.\n",
  });
  await run(copy, ['git', 'init']);
  await run(copy, ['node', 'scripts/version.mjs'], {
    PATH: `${join(root, 'node_modules/.bin')}:${process.env.PATH}`,
  });
  const paths = ['.', ...publicPackages().map(({ path }) => path)];
  const versions = new Set(paths.map((path) => manifestIn(join(copy, path)).version));
  expect([...versions]).toEqual([`${parseInt(version) + 1}.0.0`]);
});
