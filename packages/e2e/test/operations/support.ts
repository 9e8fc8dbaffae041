import { once } from 'node:events';
import { connect } from 'node:net';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { serverOf } from '../servers.ts';

const engines = await findEngines();
/** For what only the front end decides. */
export const oneOfEachProtocol = engines.filter(
  ({ protocol }, index) => engines.findIndex((other) => other.protocol === protocol) === index,
);

/** Two tables on each of two sources, so that units share connections. */
const rules = `
  - !SHARDING
    autoTables:
      t:
        actualDataSources: ds_0,ds_1
        shardingStrategy: { standard: { shardingColumn: id, shardingAlgorithmName: mod4 } }
    shardingAlgorithms:
      mod4: { type: MOD, props: { sharding-count: 4 } }
`;

/** The rows are put on the shards directly, since no limit under test should apply to that. */
async function fill(engine, shards) {
  const create = (name) => `CREATE TABLE ${name} (id int PRIMARY KEY, n int, note varchar(40))`;
  for (const node of [0, 1, 2, 3]) {
    const ids = Array.from({ length: 50 }, (_, index) => 4 * index + node);
    const insert = `INSERT INTO t_${node} (id, n) VALUES ${ids.map((id) => `(${id}, ${id})`).join()}`;
    await queryOnce(engine, shards[node % 2], create(`t_${node}`), insert);
  }
}

/** A proxy for the enclosing suite, with 200 rows in `t`. `options` may be a function that gives them. */
export function useProxy(engine, options) {
  const it = {};
  beforeAll(async () => {
    const { login, ...given } = typeof options === 'function' ? await options() : options;
    const before = (shards) => fill(engine, shards);
    const servers = [await serverOf(engine)];
    Object.assign(it, await deployOn(engine.protocol, servers, { rules, before, ...given }));
    it.subject = { ...it.subject, ...login };
  });
  afterAll(() => it.stop?.());
  return it;
}

/** PostgreSQL's SQLSTATE, or MySQL's error number. */
export const codeOf = (error) => (error instanceof pg.DatabaseError ? error.code : error.errno);

/** A real driver's connection, for the length of a test. `dropped` gives the error that ended it. */
export async function open({ protocol }, endpoint) {
  const isPostgres = protocol === 'postgresql';
  const driver = isPostgres
    ? new pg.Client(endpoint)
    : await mysql.createConnection({ ...endpoint, rowsAsArray: true });
  const dropped = new Promise((resolve) => driver.on('error', resolve));
  if (isPostgres) await driver.connect();
  const close = () => (isPostgres ? driver.end() : driver.destroy());
  onTestFinished(close);
  const query = async (sql) =>
    isPostgres
      ? (await driver.query({ text: sql, rowMode: 'array' })).rows
      : (await driver.query(sql))[0];
  return {
    driver,
    dropped,
    close,
    query,
    socket: driver.connection.stream,
    failure: (sql) => query(sql).then(() => 'it succeeded', codeOf),
  };
}

/** A socket that does not log in. `heard` gives all that it was told before the proxy hung up. */
export async function dial({ host, port }) {
  const socket = connect({ host, port }).on('error', () => undefined);
  onTestFinished(() => socket.destroy());
  let text = '';
  socket.on('data', (chunk) => (text += chunk.toString('latin1')));
  await once(socket, 'connect');
  return { socket, heard: new Promise((resolve) => socket.on('close', () => resolve(text))) };
}
