import { describe, expect, test } from 'vitest';
import { findEngines, queryOnce } from '../src/engines.ts';
import { useDeployment } from './servers.ts';

const byUser = (table) => `
      ${table}:
        actualDataSources: ds_0
        shardingStrategy: { standard: { shardingColumn: user_id, shardingAlgorithmName: mod2 } }`;
const rules = `
  - !SHARDING
    autoTables: ${['t_user', 't_order', 't_order_item'].map(byUser).join('')}
      t_login:
        actualDataSources: ds_0,ds_1
        shardingStrategy: { standard: { shardingColumn: email, shardingAlgorithmName: hash2 } }
      t_ticket:
        actualDataSources: ds_0,ds_1
        shardingStrategy: { standard: { shardingColumn: user_id, shardingAlgorithmName: mod2 } }
        keyGenerateStrategy: { column: order_id, keyGeneratorName: snowflake }
    bindingTables: ['t_order, t_order_item']
    shardingAlgorithms:
      mod2: { type: MOD, props: { sharding-count: 2 } }
      hash2: { type: HASH_MOD, props: { sharding-count: 2 } }
    keyGenerators:
      snowflake: { type: SNOWFLAKE }
`;

const fixture = [
  'CREATE TABLE t_user (user_id BIGINT PRIMARY KEY, name VARCHAR(40), email VARCHAR(200))',
  'CREATE TABLE t_login (user_id BIGINT PRIMARY KEY, email VARCHAR(200))',
  'CREATE TABLE t_order (order_id BIGINT PRIMARY KEY, user_id BIGINT, status VARCHAR(10), amount DECIMAL(10,2))',
  'CREATE TABLE t_ticket (order_id BIGINT PRIMARY KEY, user_id BIGINT, status VARCHAR(10))',
  "INSERT INTO t_user (user_id, name) VALUES (1,'bob'), (2,'Bob'), (3,'Cat'), (4,'amy')",
  "INSERT INTO t_login VALUES (1,'u1@example.com'), (2,'u2@example.com'), (3,'u3@example.com')",
  `INSERT INTO t_order VALUES (1,1,'new',10), (2,2,'new',10), (3,1,'paid',20), (4,2,'paid',60),
     (5,3,'new',30), (6,4,'void',NULL)`,
];

const queries = [
  'SELECT order_id FROM t_order WHERE user_id = 3 AND user_id NOT BETWEEN 1 AND 2',
  'SELECT order_id FROM t_order WHERE user_id NOT IN (2) ORDER BY order_id',
  'SELECT status, COUNT(*) FROM t_order GROUP BY status HAVING COUNT(*) < 3 ORDER BY status',
  'SELECT status FROM t_order GROUP BY status HAVING COUNT(*) >= 3',
  'SELECT AVG(DISTINCT amount) FROM t_order',
  'SELECT COALESCE(MAX(amount), -1), COALESCE(SUM(amount), 0) FROM t_order',
  'SELECT DISTINCT round(amount) AS r FROM t_order',
  'SELECT COUNT(*) FROM (SELECT order_id FROM t_order) d',
  'SELECT COUNT(*) FROM (SELECT status FROM t_order GROUP BY status) d',
  'SELECT COUNT(*) FROM t_user GROUP BY name ORDER BY name',
  'SELECT AVG(amount) FROM t_order GROUP BY status ORDER BY status',
  'SELECT user_id, SUM(amount) FROM t_order WHERE user_id IN (1,2) GROUP BY user_id ORDER BY user_id',
];

describe.each(await findEngines())(
  'faults that other products have shipped, on $name',
  (engine) => {
    const it = useDeployment(engine, { rules, fixture, props: { 'strict-schema': false } });
    const isMysql = engine.protocol === 'mysql';

    async function undone(...statements) {
      await it.same('BEGIN');
      try {
        for (const statement of statements) await it.same(...[statement].flat());
      } finally {
        await it.same('ROLLBACK');
      }
    }

    test.each(queries)('%s', (sql) => it.same(sql));

    test.runIf(isMysql)('an aggregate inside IFNULL is merged', () =>
      it.same('SELECT IFNULL(MAX(amount), -1), IFNULL(SUM(amount), 0) FROM t_order'),
    );

    test('a bound text key is routed', () =>
      it.same('SELECT user_id FROM t_login WHERE email = $1', ['u2@example.com']));

    test('each row of a prepared insert lands once', () =>
      undone(
        [
          'INSERT INTO t_order (order_id, user_id, status) VALUES ($1,$2,$3), ($4,$5,$6)',
          [7, 1, 'new', 8, 2, 'new'],
        ],
        'SELECT COUNT(*) FROM t_order WHERE order_id > 6',
      ));

    test('a row without a key is stored once', () =>
      undone("INSERT INTO t_order (order_id, status) VALUES (9, 'new')", 'SELECT * FROM t_order'));

    test('SET may name the sharding key with the value that it has', () =>
      undone(
        "UPDATE t_order SET user_id = 1, status = 'paid' WHERE order_id = 1",
        'SELECT * FROM t_order WHERE user_id = 1',
      ));

    test('a row whose sharding key changes moves', () =>
      undone(
        'UPDATE t_order SET user_id = 2 WHERE order_id = 5',
        'SELECT order_id FROM t_order WHERE user_id = 2 ORDER BY order_id',
        'SELECT * FROM t_order',
      ));

    test.runIf(isMysql)('a generated key comes back to the client', async () => {
      const { subject } = it.judge;
      const [{ insertId }] = await subject.query(
        "INSERT INTO t_ticket (user_id, status) VALUES (3, 'gen')",
      );
      const [[last]] = await subject.query('SELECT LAST_INSERT_ID() AS id');
      const [[stored]] = await subject.query('SELECT order_id AS id FROM t_ticket');
      expect([last.id, stored.id]).toEqual([String(insertId), String(insertId)]);
    });

    test("the catalog of databases has the server's own columns", async () => {
      const catalog = isMysql ? 'information_schema.schemata' : 'pg_catalog.pg_database';
      await it.same(`SELECT * FROM ${catalog} WHERE 1 = 0`);
      expect((await queryOnce(engine, it.subject, `SELECT * FROM ${catalog}`)).flat()).toContain(
        'shop',
      );
    });
  },
);
