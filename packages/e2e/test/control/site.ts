import { randomBytes } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jdbcUrl, mysqlJdbcUrl } from '@shardloom/testkit';
import { afterAll, beforeAll } from 'vitest';
import { runShardloom } from '../../src/process.ts';
import { serverOf } from '../servers.ts';

const users = [
  { user: 'root', password: 'root-secret', admin: true },
  { user: 'app', password: 'app-secret' },
];

export const shardedRule = (table, count = 4) => `SHARDING TABLE RULE ${table} (
  STORAGE_UNITS(ds_0, ds_1), SHARDING_COLUMN=user_id,
  TYPE(NAME="MOD", PROPERTIES("sharding-count"="${count}")),
  KEY_GENERATE_STRATEGY(COLUMN=id, TYPE(NAME="SNOWFLAKE")))`;

export const createTable = (table) =>
  `CREATE TABLE ${table} (id bigint, user_id int, note varchar(40), PRIMARY KEY (id, user_id))`;

/** A configuration folder that outlasts its proxies, with three empty databases, of which it names two. */
export function useSite(engine, { global = () => ({}), empty = false } = {}) {
  const running = [];
  const clients = [];
  const it = {
    urlOf: (shard) => (engine.protocol === 'mysql' ? mysqlJdbcUrl : jdbcUrl)(shard),
    async configure(more = {}) {
      const text = JSON.stringify({ authority: { users }, ...global(), ...more });
      await writeFile(join(it.folder, 'global.yaml'), text);
    },
    async start({ port = 0, workers = 1 } = {}) {
      const flags = ['--config', it.folder, '--port', `${port}`, '--workers', `${workers}`];
      const proxy = runShardloom(['serve', ...flags]);
      running.push(proxy);
      const found = Number((await proxy.waitFor(/"port":(\d+).*Shardloom is ready/))[1]);
      const endpoint = (user = 'root', database = 'shop') => ({
        host: '127.0.0.1',
        port: found,
        user,
        password: `${user}-secret`,
        database,
      });
      return { ...proxy, port: found, endpoint, connect: (...who) => it.connect(endpoint(...who)) };
    },
    /** Gives a function that runs a statement, with every cell as text. */
    async connect(endpoint) {
      const bigints = { supportBigNumbers: true, bigNumberStrings: true };
      const client = await engine.connect({ ...endpoint, ...bigints });
      clients.push(client);
      return async (sql) =>
        (await client.query(sql)).map((row) =>
          row.map((cell) => (cell === null ? null : `${cell}`)),
        );
    },
  };
  beforeAll(async () => {
    const server = await serverOf(engine);
    const prefix = `site_${randomBytes(4).toString('hex')}`;
    it.folder = await mkdtemp(join(tmpdir(), 'shardloom-site-'));
    it.shards = [];
    for (const at of [0, 1, 2]) it.shards.push(await server.createDatabase(`${prefix}_${at}`));
    const [ds_0, ds_1] = it.shards.map((shard) => ({
      url: it.urlOf(shard),
      username: shard.user,
      password: shard.password,
    }));
    const database = JSON.stringify({ databaseName: 'shop', dataSources: { ds_0, ds_1 } });
    if (!empty) await writeFile(join(it.folder, 'database-shop.yaml'), database);
    await it.configure();
  });
  afterAll(async () => {
    for (const client of clients) client.close();
    await Promise.all(running.map((proxy) => proxy.stop('SIGKILL')));
    await rm(it.folder, { recursive: true });
  });
  return it;
}

/** Inserts through each until it is stopped or its proxy dies. `stop` gives the notes that were acknowledged. */
export function keepInserting(table, writers) {
  const label = Math.random().toString(36).slice(2, 8);
  const load = { acknowledged: [], errors: [], running: true };
  const loops = writers
    .map(async (run, writer) => {
      for (let count = 0; load.running; count++) {
        const notes = [0, 1, 2].map((at) => `${label} ${writer} ${count} ${at}`);
        const rows = notes.map((note, at) => `(${count + at}, '${note}')`);
        await run(`INSERT INTO ${table} (user_id, note) VALUES ${rows}`);
        load.acknowledged.push(...notes);
      }
    })
    .map((loop) => loop.catch((error) => load.errors.push(error.message)));
  return Object.assign(load, {
    /** Resolves when this many more rows have gone in. */
    async grows(rows = 60) {
      const goal = load.acknowledged.length + rows;
      while (load.acknowledged.length < goal && load.errors.length < writers.length)
        await new Promise((resolve) => setTimeout(resolve, 10));
    },
    async stop() {
      load.running = false;
      await Promise.all(loops);
    },
  });
}

/** What is amiss with a table after such a load. */
export async function lossesIn(run, table, { acknowledged }) {
  const rows = await run(`SELECT id, note FROM ${table}`);
  const notes = new Set(rows.map(([, note]) => note));
  return {
    lost: acknowledged.filter((note) => !notes.has(note)),
    duplicates: rows.length - new Set(rows.map(([id]) => id)).size,
  };
}
