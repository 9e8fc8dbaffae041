import { join } from 'node:path';
import { expect, test } from 'vitest';
import { publicPackages, root } from '../../../scripts/workspace.mjs';
import { queryOnce } from '../src/engines.ts';
import { exampleFolder } from './example-folder.ts';
import { blocksOf } from './markdown.ts';
import { pages } from './pages.ts';
import { binOf, folders, listen, login, newDatabase, postgresql } from './project.ts';
import { writeFiles } from './shell.ts';

const readmes = publicPackages().map(({ path }) => `${path}/README.md`);
const trimmed = (text) => text.replace(/ +$/gm, '').trim();

// YAML configures, JavaScript and SQL run, and a block of text is what the one before it prints.
// JavaScript that starts with a file's name in a comment is written to that file instead.
test.each([...new Set([...readmes, ...Object.keys(pages)])])('%s', async (page) => {
  const { before = [], after = [], edit = ({ text }) => text, csv, ...setUp } = pages[page] ?? {};
  const own = (await blocksOf(join(root, page))).map((block) => ({ ...block, text: edit(block) }));
  const folder = await exampleFolder(setUp);
  let output;

  for (const { language, text, pattern } of [
    ...before,
    ...own.filter(({ text }) => text),
    ...after,
  ]) {
    const file = language === 'csv' ? csv : /^\/\/ (\S+\.mjs)\n/.exec(text)?.[1];
    if (file) await folder.write({ [file]: text });
    else if (language === 'yaml') await folder.configure(text);
    else if (language === 'js' || language === 'sql') output = await folder[language](text);
    else if (pattern) expect(output).toMatch(pattern);
    else if (language === 'text') expect(trimmed(output)).toBe(trimmed(text));
  }
  expect(output, 'nothing on the page runs').toBeDefined();
});

// It starts with no database, and so needs a proxy and two connections.
test('docs/distsql.md', async () => {
  const [{ text }] = await blocksOf(join(root, 'docs/distsql.md'));
  const shards = [await newDatabase(postgresql), await newDatabase(postgresql)];
  const units = shards.map(({ source }, at) => {
    return `ds_${at} (URL="${source.url}", USER="${source.username}", PASSWORD="${source.password}")`;
  });
  const [create, ...rest] = text
    .replace(/--.*/, '')
    .replace(/(?<=REGISTER STORAGE UNIT)[^;]*/, ` ${units.join()}`)
    .split(/;\s*/)
    .filter(Boolean);

  const config = join(folders.tarballs, 'distsql');
  const global = { mode: { type: 'Memory' }, authority: { users: [{ ...login, admin: true }] } };
  await writeFiles(config, { 'global.yaml': JSON.stringify(global) });
  const args = ['serve', '--config', config, '--port', '0'];
  const { endpoint } = await listen(binOf(folders.tarballs), args);
  await queryOnce(postgresql, { ...endpoint, database: 'postgres' }, create);
  await queryOnce(postgresql, endpoint, ...rest, 'INSERT INTO t_order VALUES (1, 7)');
  expect(await shards[1].query('SELECT user_id FROM t_order_3')).toEqual([[7]]);
});
