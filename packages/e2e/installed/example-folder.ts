import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { startEtcd } from '@shardloom/testkit';
import { onTestFinished } from 'vitest';
import { parseDocument, visit } from 'yaml';
import { root } from '../../../scripts/workspace.mjs';
import { blocksOf } from './markdown.ts';
import { binOf, folders, mariadb, newDatabase, postgresql } from './project.ts';
import { run, writeFiles } from './shell.ts';

const [globalYaml, databaseYaml, rows] = await blocksOf(join(root, 'docs/packages.md'));
const databaseKeys = ['databaseName', 'dataSources', 'rules'];
const environment = { PHONE_KEY: randomBytes(32).toString('base64') };

let etcd;

/** By key, what takes the place of an address in `global.yaml`. */
const standIns = {
  'server-lists': async () => (await (etcd ??= startEtcd())).address,
  async endpoint() {
    const collector = createServer((request, response) => request.resume() && response.end());
    await once(collector.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void collector.close());
    return `http://127.0.0.1:${collector.address().port}/v1/traces`;
  },
  host: () => '127.0.0.1',
  port: () => 0,
};

async function replaceAddresses(section) {
  const pairs = [];
  visit(section, { Pair: (_, pair) => void pairs.push(pair) });
  for (const { key, value } of pairs) {
    if (key.value in standIns) value.value = await standIns[key.value]();
    else if (/\/\/|\w:\d/.test(value.value)) throw new Error(`${key.value} needs a stand-in`);
  }
}

/**
 * A folder in the tarball install, with the `conf` that the manual's examples assume. No address
 * in the manual is ever reached: each is replaced by that of a throwaway server.
 * `sources` gives data sources that a page's rules name, each with the one whose database it shares.
 */
export async function exampleFolder({ sources = {}, files = {} }) {
  const folder = await mkdtemp(join(folders.tarballs, 'page-'));
  await writeFiles(folder, files);
  const global = parseDocument(globalYaml.text);
  const database = parseDocument(databaseYaml.text);
  const databases = new Map();
  let isPristine = true;
  let isSeeded = false;

  async function writeConfig() {
    const written = database.clone();
    const named = Object.entries(database.toJS().dataSources);
    for (const [name, { url }] of named.filter(([, { url }]) => url.includes('//'))) {
      const engine = url.includes('mysql') ? mariadb : postgresql;
      if (!databases.has(name)) databases.set(name, await newDatabase(engine));
      written.setIn(['dataSources', name], databases.get(name).source);
    }
    for (const [name, shared] of Object.entries(sources)) {
      if (!databases.has(shared)) databases.set(shared, await newDatabase(postgresql));
      written.setIn(['dataSources', name], databases.get(shared).source);
    }
    await writeFiles(folder, {
      'conf/global.yaml': String(global),
      'conf/database-shop.yaml': String(written),
    });
  }

  const query = (sql) =>
    run(folder, [binOf(folders.tarballs), 'query', '--config', 'conf', '--', sql], environment);

  async function prepare() {
    await writeConfig();
    if (!isPristine || isSeeded) return;
    isSeeded = true;
    // The bundle runs in this process, which spares each page the start of one.
    const { open } = await import(join(folders.git, 'node_modules/shardloom/dist/index.js'));
    const db = await open({ config: join(folder, 'conf') });
    await db.query(rows.text).finally(() => db.close());
  }

  return {
    write: (more) => writeFiles(folder, more),
    async configure(yaml) {
      for (const { key, value } of parseDocument(yaml).contents.items) {
        const isGlobal = !databaseKeys.includes(key.value);
        if (isGlobal) await replaceAddresses(value);
        (isGlobal ? global : database).set(key.value, value);
        isPristine &&= isGlobal;
        if (key.value === 'dataSources') database.delete('rules');
      }
    },
    async sql(text) {
      await prepare();
      return query(text);
    },
    async js(text) {
      if (/'(\.\/)?conf'/.test(text)) await prepare();
      await writeFiles(folder, { 'example.mjs': text });
      return run(folder, ['node', 'example.mjs'], environment);
    },
  };
}
