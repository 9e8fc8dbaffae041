import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { jdbcUrl, mysqlJdbcUrl } from '@shardloom/testkit';
import { inject, onTestFinished } from 'vitest';
import { chooseEngines, queryOnce } from '../src/engines.ts';
import { runShardloom } from '../src/process.ts';
import { serverOf } from '../test/servers.ts';
import { writeFiles } from './shell.ts';

export const folders = inject('folders');
export const [postgresql, mariadb] = await chooseEngines(['postgresql', 'mariadb']);
export const login = { user: 'app', password: 'change-me' };

export const binOf = (project) => join(project, 'node_modules/.bin/shardloom');

let databases = 0;

/** An empty database, as a `source` for YAML and with a way to `query` it directly. */
export async function newDatabase(engine) {
  const endpoint = await (await serverOf(engine)).createDatabase(`installed_${databases++}`);
  const url = (engine.protocol === 'mysql' ? mysqlJdbcUrl : jdbcUrl)(endpoint);
  return {
    endpoint,
    source: { url, username: endpoint.user, password: endpoint.password },
    query: (...statements) => queryOnce(engine, endpoint, ...statements),
  };
}

/** A configuration folder inside `project`, over two new databases. */
export async function configure(project, engine, rules) {
  const shards = [await newDatabase(engine), await newDatabase(engine)];
  const sources = JSON.stringify({ ds_0: shards[0].source, ds_1: shards[1].source });
  const config = await mkdtemp(join(project, 'conf-'));
  await writeFiles(config, {
    'global.yaml': JSON.stringify({ authority: { users: [login] } }),
    'database-shop.yaml': `databaseName: shop\ndataSources: ${sources}\nrules: ${rules}`,
  });
  return { config, shards };
}

/** Starts a program for the length of a test. `ready` captures its port. */
export async function listen(executable, args, ready = /"port":(\d+).*Shardloom is ready/) {
  const running = runShardloom(args, executable);
  onTestFinished(() => running.stop());
  const [, port] = await running.waitFor(ready);
  const endpoint = { host: '127.0.0.1', port: Number(port), database: 'shop', ...login };
  return { ...running, endpoint };
}

/** The same statements go to a proxy and to a plain database, and each must get the same rows. */
export async function answersOf(engine, endpoint, statements) {
  const plain = await newDatabase(engine);
  const answers = { subject: [], reference: [] };
  for (const sql of statements) {
    answers.subject.push(await queryOnce(engine, endpoint, sql));
    answers.reference.push(await plain.query(sql));
  }
  return answers;
}
