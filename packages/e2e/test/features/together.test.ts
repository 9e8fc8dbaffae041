import { describe, expect, test } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { queryOnce } from '../../src/engines.ts';
import { serverOf } from '../servers.ts';
import { engines, useRig } from './rig.ts';

const hint = '/* SHARDINGSPHERE_HINT: SHADOW=true */';

/** Each layer's rule. Those that group data sources change the names that sharding uses. */
const layers = {
  sharding: (sources) => `
  - !SHARDING
    autoTables:
      t_user:
        actualDataSources: ${sources}
        shardingStrategy: { standard: { shardingColumn: id, shardingAlgorithmName: mod } }
    shardingAlgorithms:
      mod: { type: MOD, props: { sharding-count: 2 } }`,
  encrypt: () => `
  - !ENCRYPT
    tables:
      t_user:
        columns:
          phone:
            cipher: { name: phone_cipher, encryptorName: aes }
            assistedQuery: { name: phone_md5, encryptorName: md5 }
    encryptors:
      aes: { type: AES, props: { aes-key-value: 123456abc } }
      md5: { type: MD5 }`,
  mask: () => `
  - !MASK
    tables:
      t_user: { columns: { phone: { maskAlgorithm: ends } } }
    maskAlgorithms:
      ends: { type: KEEP_FIRST_N_LAST_M, props: { first-n: 3, last-m: 4, replace-char: '*' } }`,
  splitting: () => `
  - !READWRITE_SPLITTING
    dataSourceGroups:
      rw: { writeDataSourceName: ds_1, readDataSourceNames: [replica] }`,
  shadow: () => `
  - !SHADOW
    dataSources:
      sh_0: { productionDataSourceName: ds_0, shadowDataSourceName: ds_2 }
      sh_1: { productionDataSourceName: rw, shadowDataSourceName: ds_3 }
    tables:
      t_user: { shadowAlgorithmNames: [written, read] }
    defaultShadowAlgorithmName: hinted
    shadowAlgorithms:
      hinted: { type: SQL_HINT }
      written: { type: REGEX_MATCH, props: { operation: insert, column: phone, regex: '000.*' } }
      read: { type: REGEX_MATCH, props: { operation: select, column: phone, regex: '000.*' } }`,
};

/** The first `count` layers. */
function optionsFor(count) {
  const names = Object.keys(layers).slice(0, count);
  const [splits, shadows] = ['splitting', 'shadow'].map((name) => names.includes(name));
  const sources = shadows ? 'sh_0, sh_1' : splits ? 'ds_0, rw' : 'ds_0, ds_1';
  return {
    rules: `${names.map((name) => layers[name](sources)).join('')}\n`,
    sources: shadows ? 4 : 2,
    // The primary stands in for its own replica; the tests of splitting have real ones.
    moreSources: (shards) => (splits ? { replica: shards[1] } : {}),
  };
}

const create = 'CREATE TABLE t_user (id int PRIMARY KEY, phone varchar(11), boss int)';
const statements = [
  create,
  "INSERT INTO t_user VALUES (1, '13012345678', 2), (2, '13900001111', 2)",
  "INSERT INTO t_user VALUES (3, '00012345678', 3)",
  "SELECT * FROM t_user WHERE phone = '13012345678'",
  "SELECT phone FROM t_user WHERE id = 3 AND phone = '00012345678'",
  'SELECT u.phone FROM t_user u JOIN t_user b ON b.id = u.boss WHERE u.id = 1 AND b.id = 2',
];

describe.each(engines)('all five features on $name', (engine) => {
  const rig = useRig(engine, optionsFor(5));

  test('work together in every tier', async () => {
    for (const sql of [create, `${hint} ${create}`]) await rig.rows(sql);
    await rig.rows('INSERT INTO t_user VALUES (1, $1, 2), (2, $2, 2)', [
      '13012345678',
      '13900001111',
    ]);
    await rig.rows("INSERT INTO t_user VALUES (1, '00011112222', 2), (2, '00033334444', 1)");
    await rig.refuses(
      "INSERT INTO t_user VALUES (5, '00055556666', 1), (6, '13000000000', 1)",
      /shadow/,
    );

    const bosses = 'SELECT u.id, b.phone FROM t_user u JOIN t_user b ON b.id = u.boss';
    for (const [sql, params, rows] of [
      ['SELECT phone FROM t_user WHERE id = $1', [1], [['130****5678']]],
      ['SELECT phone FROM t_user ORDER BY id DESC', undefined, [['139****1111'], ['130****5678']]],
      [`${bosses} WHERE u.phone = $1`, ['13012345678'], [[1, '139****1111']]],
      [`${bosses} WHERE u.phone = $1`, ['00011112222'], [[1, '000****4444']]],
      [
        `${hint} SELECT phone FROM t_user ORDER BY id`,
        undefined,
        [['000****2222'], ['000****4444']],
      ],
    ])
      expect(await rig.rows(sql, params), sql).toEqual(rows);

    const stored = await rig.onShards((n) => `SELECT phone_cipher FROM t_user_${n % 2}`);
    expect(stored).toEqual([1, 2, 3, 4].map(() => [expect.stringMatching(/^\S{22}==$/)]));
    expect(stored[1]).toEqual(['qEmE7xRzW0d7EotlOAt6ww==']);
  });

  // MySQL's is MariaDB's.
  test.skipIf(engine.name === 'mysql')(
    'each layer adds to the SQL of those before it',
    async () => {
      const lines = [];
      for (const [index, name] of Object.keys(layers).entries()) {
        const deployment = await deployOn(
          engine.protocol,
          [await serverOf(engine)],
          optionsFor(index + 1),
        );
        const ask = (sql) => queryOnce(engine, deployment.subject, sql);
        lines.push(`-- ${index === 0 ? '' : '+ '}${name}`, '');
        for (const sql of statements) {
          const units = await ask(`PREVIEW ${sql}`);
          const rows = await ask(sql);
          if (sql === create && name === 'shadow') await ask(`${hint} ${sql}`);
          lines.push(
            sql,
            ...units.map((unit) => `  ${unit.join(': ')}`),
            ...rows.map((row) => `  = ${row.join(', ')}`),
            '',
          );
        }
        await deployment.stop();
      }
      await expect(lines.join('\n')).toMatchFileSnapshot(`layers.${engine.protocol}.txt`);
    },
    180_000,
  );
});
