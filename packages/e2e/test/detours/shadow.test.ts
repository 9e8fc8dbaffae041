import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import copyStreams from 'pg-copy-streams';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { openPair, shardedOver } from './support.ts';

const engines = await findEngines();
const hint = '/* SHARDINGSPHERE_HINT: SHADOW=true */';
const vouched = '/* SHARDINGSPHERE_HINT: SHADOW=false */';
const operations = ['insert', 'update', 'delete', 'select'];
const each = (name, props) =>
  operations.map((it) => `${name}_${it}: { ${props.replace('@', `operation: ${it}`)} }`);

const byName =
  'databaseStrategy: { standard: { shardingColumn: id, shardingAlgorithmName: named } }';
/** `ds_0` and `rw` are the production members of `sh_0` and `sh_1`, and stand for them. */
const shardedRules = `${shardedOver('sh_0,rw', {
  tables: `t_listed: { actualDataNodes: 'rw.t_listed, ds_0.t_listed', ${byName} }, t_unlisted: { ${byName} }`,
  algorithms: `named: { type: INLINE, props: { algorithm-expression: "\${id % 2 == 0 ? 'ds_0' : 'rw'}" } }`,
})}
  - !SINGLE
    tables: [rw.t_away]
  - !SHADOW
    dataSources:
      sh_0: { productionDataSourceName: ds_0, shadowDataSourceName: ds_2 }
      sh_1: { productionDataSourceName: rw, shadowDataSourceName: ds_3 }
    tables:
      t_order:
        dataSourceNames: [sh_0, sh_1]
        shadowAlgorithmNames: [${operations.map((it) => `tag_${it}`)}]
    defaultShadowAlgorithmName: hinted
    shadowAlgorithms:
      hinted: { type: SQL_HINT }
      ${each('tag', "type: REGEX_MATCH, props: { @, column: tag, regex: 'test\\-\\d+' }").join('\n      ')}
  - !READWRITE_SPLITTING
    dataSourceGroups:
      rw: { writeDataSourceName: ds_1, readDataSourceNames: [copy] }
`;
/** `ds_2` has no shadow, and neither has the replica. */
const plainRules = `
  - !READWRITE_SPLITTING
    dataSourceGroups:
      rw: { writeDataSourceName: ds_0, readDataSourceNames: [copy] }
  - !ENCRYPT
    tables:
      t_secret:
        columns:
          pin: { cipher: { name: pin_c, encryptorName: aes }, assistedQuery: { name: pin_a, encryptorName: md5 } }
          owner: { cipher: { name: owner_c, encryptorName: aes } }
    encryptors:
      aes: { type: AES, props: { aes-key-value: 123456abc, digest-algorithm-name: SHA-1 } }
      md5: { type: MD5 }
  - !SINGLE
    tables: [ds_2.t_apart]
  - !SHADOW
    dataSources:
      sh: { sourceDataSourceName: ds_0, shadowDataSourceName: ds_1 }
    tables:
      t_user: { shadowAlgorithmNames: [hinted, noted, ${operations.map((it) => `id_${it}, flag_${it}`)}] }
      t_secret: { shadowAlgorithmNames: [${operations.map((it) => `owner_${it}`)}] }
      t_apart: { shadowAlgorithmNames: [hinted] }
    shadowAlgorithms:
      hinted: { type: SQL_HINT }
      noted: { type: SIMPLE_HINT, props: { shadow: true, foo: bar } }
      ${each('id', 'type: VALUE_MATCH, props: { @, column: id, value: -7 }').join('\n      ')}
      ${each('owner', 'type: VALUE_MATCH, props: { @, column: owner, value: tëster }').join('\n      ')}
      ${each('flag', 'type: VALUE_MATCH, props: { @, column: fake, value: true }').join('\n      ')}
`;

/** PostgreSQL's binary form of an `int[]` with one element. */
const binaryArray = (element) =>
  Buffer.from(Int32Array.of(1, 0, 23, 1, 1, 4, element).buffer).swap32();

function suite(engine) {
  const isPostgres = engine.protocol === 'postgresql';
  const serial = isPostgres ? 'serial' : 'int AUTO_INCREMENT';
  const tables = [
    ...(isPostgres ? ["CREATE TYPE mood AS ENUM ('sad', 'glad')"] : []),
    `CREATE TABLE t_order (user_id int, tag varchar(9), id ${serial},
      mood ${isPostgres ? 'mood' : "enum('sad', 'glad')"}, PRIMARY KEY (id, user_id))`,
    'CREATE TABLE t_item (item_id int PRIMARY KEY, user_id int)',
    'CREATE TABLE t_country (code char(2) PRIMARY KEY)',
  ];
  /** `real` and `fake` are both clients of the proxy, each held against a database of its own. */
  let server, sharded, plain, real, fake, simple;
  const insert = 'INSERT INTO t_order (user_id, tag, mood) VALUES';
  async function expectApart() {
    for (const table of ['t_order', 't_item', 't_country']) {
      await real.same(`SELECT * FROM ${table}`);
      await fake.same(`${hint} SELECT * FROM ${table}`);
    }
  }
  function load(sql, text) {
    const data = () => Readable.from([Buffer.from(text)]);
    return isPostgres
      ? pipeline(
          data(),
          real.subject.query(copyStreams.from(`${sql} COPY t_order (user_id, tag) FROM STDIN`)),
        )
      : real.subject.query({
          sql: `${sql} LOAD DATA LOCAL INFILE 'rows' INTO TABLE t_order (user_id, tag)`,
          infileStreamFactory: data,
        });
  }

  beforeAll(async () => {
    server = await engine.start();
    const deploy = (rules, sources, copied) =>
      deployOn(engine.protocol, [server], {
        rules,
        sources,
        moreSources: (shards) => ({ copy: shards[copied] }),
      });
    [sharded, plain] = await Promise.all([deploy(shardedRules, 4, 1), deploy(plainRules, 3, 0)]);
    const reference = await server.createDatabase('plain_shadow');
    real = await openPair(engine, sharded);
    fake = await openPair(engine, { ...sharded, reference });
    simple = await openPair(engine, plain);
  });
  afterAll(async () => {
    await Promise.all([real, fake, simple].map((client) => client?.close()));
    await Promise.all([sharded?.stop(), plain?.stop()]);
    await server?.kill();
  });

  test('production works before the shadow has tables, which hinted DDL then makes', async () => {
    for (const sql of tables) await real.same(sql);
    await real.same(`${insert} (1, 'a', 'sad'), (2, 'test-', 'glad'), (3, NULL, NULL)`);
    await real.same('INSERT INTO t_item VALUES (1, 2), (2, 3)');
    await fake.same(`${insert} (1, 'test-1', 'sad')`, undefined, true);
    for (const sql of tables) await fake.same(`${hint} ${sql}`);
    await fake.same(`${hint} CREATE TABLE t_extra (n int)`);
    await fake.same(`${hint} SELECT * FROM t_extra WHERE n = $1`, [1]);
    await real.same('SELECT * FROM t_extra', undefined, true);
    await expectApart();
  });

  test('rows go by their values, and each side counts its own ids', async () => {
    await fake.same(`${insert} (1, 'test-1', 'glad'), (2, 'test-2', 'sad')`);
    await fake.same(`${insert} ($1, $2, $3)`, [3, 'test-3', 'glad']);
    await real.same(`${insert} ($1, $2, $3)`, [4, 'a test-3', 'glad']);
    await fake.same(`${insert} ($1, $2, $3)`, [4, 'test-3', 'sad']);
    await fake.same(`${hint} INSERT INTO t_item VALUES (5, 1), (6, 3), (7, 3)`);
    await fake.same(`${hint} INSERT INTO t_country VALUES ('PT')`);
    await fake.same("UPDATE t_order SET mood = 'sad' WHERE tag IN ('test-1', $1) AND id > 0", [
      'test-2',
    ]);
    await real.same("UPDATE t_order SET mood = 'glad' WHERE tag = 'test-1' OR user_id = 1");
    await fake.same("DELETE FROM t_order WHERE 'test-2' = tag");
    await expectApart();
  });

  test('every tier follows the decision', async () => {
    for (const sql of [
      'SELECT * FROM t_order WHERE user_id = 3 AND tag = $1',
      'SELECT id, mood FROM t_order WHERE tag = $1 ORDER BY mood, id',
      'SELECT count(*) FROM (SELECT tag AS t FROM t_order) x WHERE t = $1',
      'SELECT item_id, mood FROM t_item i LEFT JOIN t_order o ON o.user_id = i.user_id WHERE o.tag = $1',
      'SELECT * FROM t_item WHERE user_id IN (SELECT user_id FROM t_order WHERE tag = $1)',
    ]) {
      for (const [client, tag] of [
        [fake, 'test-3'],
        [real, 'test-'],
      ]) {
        await client.same(sql, [tag]);
        await client.same(sql.replace('$1', `'${tag}'`));
      }
    }
    const copy = 'INSERT INTO t_item SELECT id + 20, user_id FROM t_order WHERE tag = $1';
    await fake.same(copy, ['test-3']);
    await real.same(copy, ['a']);
    await expectApart();
    const qualified = `SELECT count(*) FROM ${isPostgres ? 'public' : 'shop'}.t_order WHERE tag = 'test-3'`;
    expect(await real.column(qualified)).toEqual(['2']);
    const read = 'SELECT * FROM t_order WHERE tag = $1';
    expect(await real.sourcesOf(read, ['test-1'])).toEqual(['ds_2', 'ds_3']);
    for (const condition of isPostgres
      ? ["tag::text = 'test-1'", `tag = 'test-1' COLLATE "C"`]
      : ["BINARY tag = 'test-1'", "tag = _utf8mb4'test-1' COLLATE utf8mb4_bin"]) {
      const sql = `DELETE FROM t_order WHERE ${condition}`;
      expect(await real.sourcesOf(sql), sql).toEqual(['ds_2', 'ds_3']);
    }
    expect(await real.sourcesOf(read, ['other'])).toEqual(['copy', 'ds_0']);
  });

  test('a production data source stands for its group in other rules', async () => {
    for (const [table, even] of [
      ['t_listed', 0],
      ['t_unlisted', 0],
      ['t_away', 1],
    ]) {
      for (const side of ['', hint]) await real.column(`${side} CREATE TABLE ${table} (id int)`);
      for (const [id, at] of [even, 1].entries()) {
        const write = `INSERT INTO ${table} VALUES (${id})`;
        expect(await real.sourcesOf(write), write).toEqual([`ds_${at}`]);
        expect(await real.sourcesOf(`${hint} ${write}`), write).toEqual([`ds_${at + 2}`]);
      }
    }
  });

  test('an insert that is mixed, or might be, is refused', async () => {
    const refused = (sql, reason, params) =>
      expect(real.column(sql, params)).rejects.toThrow(reason);
    await refused(`${insert} (1, 'test-1', 'sad'), (1, 'a', 'sad')`, /mixes shadow and production/);
    await refused(`${insert} (1, $1, 'sad'), (1, $2, 'sad')`, /mixes/, ['a', 'test-1']);
    await refused(`${insert} (1, concat('test-', 1), 'sad')`, /"tag" is not known/);
    await refused('INSERT INTO t_order (user_id, tag) SELECT 1, code FROM t_country', /not known/);
    await refused('/* SHARDINGSPHERE_HINT: SHADOW=yes */ DELETE FROM t_order', /neither true/);
    for (const sql of [`DELETE FROM t_item ${hint}`, `DROP ${hint} TABLE t_item`])
      await refused(sql, /no shadow algorithm takes/);
    await real.same(`${vouched} ${insert} (1, concat('b', 1), 'sad')`);
    await expectApart();
  });

  test('one transaction is atomic over both sides', async () => {
    const counts = async () => [
      ...(await real.column('SELECT count(*) FROM t_item WHERE item_id >= 100')),
      ...(await real.column(`${hint} SELECT count(*) FROM t_item WHERE item_id >= 100`)),
    ];
    for (const [end, expected] of [
      ['ROLLBACK', ['0', '0']],
      ['COMMIT', ['2', '3']],
    ]) {
      await real.column('BEGIN');
      await real.column(`${hint} INSERT INTO t_item VALUES (100, 0), (101, 0), (102, 0)`);
      await real.column('INSERT INTO t_item VALUES (100, 0), (101, 0)');
      expect(await counts()).toEqual(['2', '3']);
      await real.column(end);
      expect(await counts()).toEqual(expected);
    }
    for (const side of ['', hint])
      await real.column(`${side} DELETE FROM t_item WHERE item_id >= 100`);
  });

  test.runIf(isPostgres)('a cursor stays on its side', async () => {
    await fake.same('BEGIN');
    await fake.same(`${hint} DECLARE codes CURSOR FOR SELECT * FROM t_country`);
    await fake.same("DECLARE n CURSOR FOR SELECT count(*) FROM t_order WHERE tag = 'test-3'");
    await fake.same('FETCH ALL codes');
    await fake.same('FETCH ALL n');
    await fake.same('COMMIT');
  });

  test('a load goes by its hint, and stops at a shadow row without one', async () => {
    await expect(load('', '50\tb\n51\ttest-9\n')).rejects.toThrow(/load with shadow rows/);
    await load('', '52\tb\n');
    await load(hint, '53\ttest-9\n54\tc\n');
    const loaded = 'SELECT user_id FROM t_order WHERE user_id >= 50 ORDER BY 1';
    expect(await real.column(loaded)).toEqual(['52']);
    expect(await real.column(`${hint} ${loaded}`)).toEqual(['53', '54']);
  });

  test('TRUNCATE with the hint empties only the shadow', async () => {
    const narrowed = hint.replace('true', 'true, SHARDING_TABLE_VALUE=1');
    await expect(real.column(`${narrowed} TRUNCATE t_item`)).rejects.toThrow(/every shard/);
    await fake.same(`${hint} TRUNCATE t_item`);
    await real.same('SELECT * FROM t_item');
    await fake.same(`${hint} SELECT * FROM t_item`);
  });

  test('without sharding, values of any spelling and comments decide', async () => {
    for (const side of ['', hint])
      await simple.column(`${side} CREATE TABLE t_user (id int, fake boolean)`);
    for (const [source, sql, params] of [
      ['ds_1', 'INSERT INTO t_user VALUES (-7, false)'],
      ['ds_1', "INSERT INTO t_user VALUES ('-07', NULL)"],
      ['ds_1', 'INSERT INTO t_user VALUES ($1, $2)', [-7, false]],
      ['ds_1', 'INSERT INTO t_user VALUES ($1, $2)', [1, true]],
      ['ds_0', 'INSERT INTO t_user VALUES ($1, $2)', [7, false]],
      ['ds_1', 'INSERT INTO t_user (FAKE) VALUES (true)'],
      ['ds_0', 'INSERT INTO t_user (fake) VALUES (DEFAULT)'],
      ['ds_1', 'INSERT INTO t_user SELECT -7, false'],
      ['ds_0', 'INSERT INTO t_user SELECT * FROM t_user'],
      ['ds_1', 'INSERT INTO t_user SELECT * FROM t_user WHERE id = -7'],
      ['ds_1', 'DELETE FROM t_user WHERE fake'],
      ['ds_0', 'DELETE FROM t_user WHERE NOT fake'],
      ['ds_0', 'DELETE FROM t_user WHERE id IN (-7, 1)'],
      ['ds_1', 'DELETE FROM t_user WHERE (fake, id) = (false, $1)', [-7]],
      ['ds_1', 'DELETE FROM t_user WHERE (id, fake) IN ((-7, false), (-7, NULL))'],
      ['ds_0', 'DELETE FROM t_user WHERE (id, fake) IN ((-7, false), (1, false))'],
      ['ds_1', 'SELECT * FROM t_user WHERE fake IS TRUE'],
      ['ds_1', 'SELECT * FROM t_user /* shadow: true, foo:bar */'],
      ['copy', 'SELECT * FROM t_user /* shadow:true */'],
      ['copy', "SELECT '/*shadow:true,foo:bar*/' FROM t_user"],
      ...(isPostgres
        ? [
            ['ds_1', 'DELETE FROM t_user WHERE id = ANY ($1)', [[-7, '-07']]],
            ['ds_0', 'DELETE FROM t_user WHERE id = ANY ($1)', [[-7, 1]]],
            ['ds_0', 'DELETE FROM t_user WHERE id = ANY ($1)', [[]]],
            ['ds_1', 'DELETE FROM t_user WHERE id = ANY ($1::int[])', [binaryArray(-7)]],
            ['ds_0', 'DELETE FROM t_user WHERE id = ANY ($1::int[])', [binaryArray(7)]],
            ['ds_1', 'DELETE FROM t_user WHERE id = ANY (ARRAY[-7, $1]::bigint[])', [-7]],
            ['ds_1', "DELETE FROM t_user WHERE fake = ANY ('{t}')"],
            ['ds_0', 'DELETE FROM t_user WHERE id <> ANY (ARRAY[-7])'],
            ['ds_1', 'WITH w AS (INSERT INTO t_user VALUES (-7, false)) SELECT 1'],
            [
              'ds_1',
              'MERGE INTO t_user USING (SELECT 1) s ON false WHEN NOT MATCHED THEN INSERT (id) VALUES (-7)',
            ],
          ]
        : [['ds_1', 'INSERT INTO t_user SET id = -7']]),
    ])
      expect(await simple.sourcesOf(sql, params), sql).toEqual([source]);

    await simple.column('INSERT INTO t_user VALUES ($1, $2)', [-7, false]);
    const stored = (at) => queryOnce(engine, plain.shards[at], 'SELECT id FROM t_user');
    expect([await stored(0), await stored(1)]).toEqual([[], [[-7]]]);
  });

  test('an encrypted column is matched by its plaintext', async () => {
    for (const side of ['', hint])
      await simple.column(`${side} CREATE TABLE t_secret (pin varchar(9), owner varchar(9))`);
    await simple.column("INSERT INTO t_secret VALUES ('1', 'tëster')");
    await simple.column('INSERT INTO t_secret VALUES ($1, $2)', ['2', 'tëster']);
    await simple.column('INSERT INTO t_secret VALUES ($1, $2)', ['3', 'amy']);
    const pins = 'SELECT pin FROM t_secret WHERE owner = $1';
    expect((await simple.column(pins, ['tëster'])).sort()).toEqual(['1', '2']);
    expect(await simple.column('SELECT pin FROM t_secret')).toEqual(['3']);
    expect(await simple.sourcesOf(pins, ['amy'])).toEqual(['copy']);
  });

  test('a shadow write never reaches a production source', async () => {
    await simple.column('CREATE TABLE t_apart (n int)');
    await simple.column('CREATE TABLE t_other (n int)');
    for (const [sql, reason] of [
      ['INSERT INTO t_apart VALUES (1)', /"ds_2", which has no shadow/],
      ['DROP TABLE t_apart', /"ds_2", which has no shadow/],
      ['INSERT INTO t_other VALUES (1)', /no shadow algorithm takes/],
      ['CREATE TEMPORARY TABLE t_temp (n int)', /state in its connection/],
    ])
      await expect(simple.column(`${hint} ${sql}`), sql).rejects.toThrow(reason);
    expect(await simple.column('SELECT * FROM t_apart')).toEqual([]);
    expect(await simple.column(`${hint} SELECT * FROM t_other`)).toEqual([]);
  });
}

describe.concurrent.each(engines)('$name', (engine) => {
  describe('shadow', { concurrent: false }, () => suite(engine));
});
