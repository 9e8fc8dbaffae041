import { describe, expect, test } from 'vitest';
import { values } from './layouts.ts';
import * as mysql from './mysql/shop.ts';
import { postgres, useShop } from './shop.ts';

const year = new Date().getFullYear();
const rules = `
  - !SHARDING
    autoTables:
      t_order:
        shardingStrategy: { standard: { shardingColumn: order_id, shardingAlgorithmName: four } }
        keyGenerateStrategy: { column: order_id, keyGeneratorName: flake }
      t_token:
        shardingStrategy: { standard: { shardingColumn: n, shardingAlgorithmName: four } }
        keyGenerateStrategy: { column: token, keyGeneratorName: uuid }
    tables:
      t_log:
        actualDataNodes: ds_0.t_log_\${${year - 1}..${year + 1}}
        tableStrategy: { standard: { shardingColumn: seen, shardingAlgorithmName: yearly } }
    shardingAlgorithms:
      four: { type: MOD, props: { sharding-count: 4 } }
      yearly:
        type: INTERVAL
        props:
          datetime-pattern: yyyy-MM-dd HH:mm:ss
          datetime-lower: 2020-01-01 00:00:00
          sharding-suffix-pattern: yyyy
          datetime-interval-unit: YEARS
    keyGenerators: { flake: { type: SNOWFLAKE }, uuid: { type: UUID } }
`;

const fixture = [
  'CREATE TABLE t_order (n int, order_id bigint PRIMARY KEY)',
  'CREATE TABLE t_token (token char(32) PRIMARY KEY, n int)',
  'CREATE TABLE t_log (seen timestamp(6) DEFAULT CURRENT_TIMESTAMP(6), again timestamp(6) NULL)',
];

/** The checks that both dialects share. `rows` runs text, or with parameters a prepared statement. */
function generates(rows, placeholder) {
  test('a key is generated when it is left out, DEFAULT or NULL', async () => {
    await rows(`INSERT INTO t_order (n) VALUES ${values(8, (n) => [n])}`);
    await rows('INSERT INTO t_order VALUES (9, DEFAULT), (10, NULL), (11, 11)');
    await rows(`INSERT INTO t_order VALUES (12, ${placeholder})`, [null]);
    const stored = await rows('SELECT n, order_id FROM t_order ORDER BY order_id');
    expect(stored.map(([n]) => n)).toEqual([11, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12]);
    for (const [n, id] of stored)
      expect(await rows(`SELECT n FROM t_order WHERE order_id = ${id}`)).toEqual([[n]]);

    await rows('INSERT INTO t_token (n) VALUES (1)');
    await rows('INSERT INTO t_token VALUES (2)');
    const tokens = (await rows('SELECT token FROM t_token')).flat();
    expect(new Set(tokens.filter((token) => /^[0-9a-f]{32}$/.test(token))).size).toBe(2);
  });

  test('the rows of a query get keys too', async () => {
    await rows('INSERT INTO t_token (n) SELECT n + 100 FROM t_order');
    const tokens = await rows('SELECT DISTINCT token FROM t_token WHERE n > 100');
    expect(tokens).toHaveLength(12);
  });

  test('the time that places a row is the time that it is given', async () => {
    await rows('INSERT INTO t_log (again) VALUES (CURRENT_TIMESTAMP(6))');
    await rows('INSERT INTO t_log VALUES (CURRENT_TIMESTAMP(6), CURRENT_TIMESTAMP(6))');
    expect(await rows('SELECT 1 FROM t_log WHERE seen = again')).toHaveLength(2);
  });

  test('a row moves with its time', async () => {
    await rows(`INSERT INTO t_log (seen) VALUES ('${year - 1}-05-05 01:02:03.456789')`);
    await rows(`UPDATE t_log SET seen = seen + INTERVAL '2' YEAR WHERE again IS NULL`);
    const moved = `seen = '${year + 1}-05-05 01:02:03.456789'`;
    expect(await rows(`SELECT 1 FROM t_log WHERE ${moved}`)).toHaveLength(1);
    await rows(`DELETE FROM t_log WHERE ${moved}`);
  });
}

describe.skipIf(!postgres)('generated keys on PostgreSQL', () => {
  const shop = useShop({ rules, fixture });
  generates((sql, params) => shop.rows(sql, params), '$1');

  test('they come back in the order of the rows, with or without a column list', async () => {
    const rows = await shop.rows(`INSERT INTO t_order VALUES ${values(9, (n) => [n])} RETURNING *`);
    expect(rows.map(([n]) => n)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect(rows.map(([, id]) => id)).toEqual(rows.map(([, id]) => id).toSorted());
  });
});

describe.each(mysql.flavours)('generated keys on %s', (flavour) => {
  const shop = mysql.useShop(flavour, { rules, fixture });
  const rows = async (sql, params) =>
    (
      await shop.oracle.subject[params ? 'execute' : 'query']({ sql, rowsAsArray: true }, params)
    )[0];
  generates(rows, '?');

  test.each([
    'INSERT INTO t_order SET n = 20',
    'INSERT INTO t_order (n) VALUES (21), (21)',
    'INSERT INTO t_order VALUES (22), (22)',
    'INSERT IGNORE INTO t_order (n) VALUES (23)',
  ])('the client hears of the first: %s', async (sql) => {
    const { insertId } = await rows(sql);
    const first = await rows(`SELECT min(order_id) FROM t_order WHERE n = ${/\d+/.exec(sql)[0]}`);
    expect([[insertId]]).toEqual(first);
    expect(await rows('SELECT LAST_INSERT_ID()')).toEqual(first);
  });
});
