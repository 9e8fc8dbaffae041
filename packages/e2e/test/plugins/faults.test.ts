import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines } from '../../src/engines.ts';
import { serverOf } from '../servers.ts';

const scratch = await mkdtemp(join(tmpdir(), 'shardloom-faults-'));
afterAll(() => rm(scratch, { recursive: true }));
const control = join(scratch, 'control');

const rules = `
  - !SHARDING
    tables:
      t:
        actualDataNodes: ds_\${0..1}.t
        databaseStrategy: { standard: { shardingColumn: k, shardingAlgorithmName: own } }
        keyGenerateStrategy: { column: id, keyGeneratorName: own }
        auditStrategy: { auditorNames: [own] }
    shardingAlgorithms: { own: { type: FAULTY } }
    keyGenerators: { own: { type: FAULTY } }
    auditors: { own: { type: FAULTY } }
  - !ENCRYPT
    tables: { t: { columns: { secret: { cipher: { name: secret_cipher, encryptorName: own } } } } }
    encryptors: { own: { type: FAULTY } }
  - !MASK
    tables: { t: { columns: { note: { maskAlgorithm: own } } } }
    maskAlgorithms: { own: { type: FAULTY } }
  - !FAULTY
    control: ${control}
`;

// Each has a shape of its own, so that no cached plan spares it a hook.
let shapes = 0;
const table = () => `t AS a${shapes++}`;
const read = () => `SELECT k, secret, note FROM ${table()} WHERE k IN (1, 2) ORDER BY k`;
const scan = () => `SELECT k FROM ${table()}`;
const federated = () => `SELECT count(*) FROM ${table()} JOIN t b ON b.id = a${shapes - 1}.k`;
const write = () => `UPDATE ${table()} SET n = n + 1 WHERE k = 1`;
const writeAll = () => `UPDATE ${table()} SET n = n + 1`;
const insert = () => "INSERT INTO t (k, n, secret) VALUES (3, 1, 'x'), (4, 1, 'y')";
const source = () => 'SELECT * FROM own.numbers';
const joined = () => 'SELECT k FROM t JOIN own.numbers x ON x.n = t.k';
const ddl = () => 'CREATE TABLE other (id int)';

const statements = {
  translate: [read, write],
  prepare: [read, write],
  translateCommand: [ddl],
  route: [read, write, ddl],
  step: [read, writeAll, federated],
  rewrite: [read, write],
  render: [read, writeAll],
  result: [read, write],
  wrap: [read, scan, write, writeAll, federated],
  'read-rows': [read, scan, federated],
  'read-done': [read, write, writeAll],
  exact: [read, insert],
  audit: [read],
  generate: [insert],
  encrypt: [insert],
  decrypt: [read],
  mask: [read],
  tables: [source],
  table: [source, joined],
  scan: [source, joined],
};
const faults = ['error', 'undefined', 'null', 'textless', 'unsound', 'rejection', 'meant'];

// MariaDB and MySQL share a front end, and the fault is in the proxy.
const engines = (await findEngines()).filter(
  (engine, at, all) => all.findIndex(({ protocol }) => protocol === engine.protocol) === at,
);

describe.each(engines)('a plugin that throws, on $name', (engine) => {
  let deployment;
  let client;
  const state = () => client.query('SELECT k, n, secret, note FROM t ORDER BY k');
  const untouched = [
    [1, 0, 'a', 'b'],
    [2, 0, 'c', 'd'],
  ];

  beforeAll(async () => {
    await writeFile(control, '');
    deployment = await deployOn(engine.protocol, [await serverOf(engine)], {
      rules,
      // A connection that a failure kept would stop the next statement.
      pool: { maxPoolSize: 1 },
      mounted: { own: { url: 'faulty:' } },
      global: { plugins: [join(import.meta.dirname, 'faulty.mjs')] },
    });
    client = await engine.connect(deployment.subject);
    await client.query(
      'CREATE TABLE t (id bigint, k int, n int, secret varchar(9), note varchar(9))',
    );
    await client.query(
      "INSERT INTO t (k, n, secret, note) VALUES (1, 0, 'a', 'b'), (2, 0, 'c', 'd')",
    );
  });
  afterAll(async () => {
    client?.close();
    expect(await deployment?.stop()).toBe(0);
  });

  test.each(Object.entries(statements))('in %s fails that statement only', async (hook, makers) => {
    for (const fault of faults) {
      await writeFile(control, `${hook} ${fault}`);
      for (const sql of makers.map((make) => make())) {
        await expect(client.query(sql), `${fault}: ${sql}`).rejects.toThrow(
          fault === 'meant' ? /^not today$/ : /plugin "faulty" failed in /,
        );
      }
      await writeFile(control, '');
      expect(await state(), fault).toEqual(untouched);
    }
  });

  test.each(['step nothing', 'step hollow', 'wrap nothing', 'wrap hollow', 'read-done nothing'])(
    'or answers amiss, as by %s, is named',
    async (fault) => {
      await writeFile(control, fault);
      await expect(client.query(writeAll())).rejects.toThrow(/plugin "faulty" failed in /);
      await writeFile(control, '');
      expect(await state()).toEqual(untouched);
    },
  );

  test('in a transaction, loses nothing that came before a savepoint', async () => {
    await client.query('BEGIN');
    await client.query('UPDATE t SET n = 5 WHERE k = 2');
    await client.query('SAVEPOINT s');
    await writeFile(control, 'read-done null');
    await expect(client.query(write())).rejects.toThrow(/plugin "faulty"/);
    await writeFile(control, '');
    // An error in MySQL undoes its own statement, and no more.
    if (engine.protocol === 'postgresql') await client.query('ROLLBACK TO s');
    await client.query('COMMIT');
    expect((await state()).map(([, n]) => n)).toEqual([0, 5]);
  });
});
