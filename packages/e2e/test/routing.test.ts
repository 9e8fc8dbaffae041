import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { from as copyFrom } from 'pg-copy-streams';
import { describe, expect, test } from 'vitest';
import { values } from './layouts.ts';
import { flavours, rows, useShop as useMysqlShop } from './mysql/shop.ts';
import { rules } from './routing-rules.ts';
import { postgres, useShop } from './shop.ts';

const hint = (pairs) => `/* SHARDINGSPHERE_HINT: ${pairs} */`;

const fixtureWith = (instant) => [
  'CREATE TABLE t_order (order_id int, user_id bigint, note varchar(9))',
  'CREATE TABLE t_visit (id bigint, user_id bigint)',
  'CREATE TABLE t_tenant (id int, user_id int)',
  `CREATE TABLE t_log (id int, seen ${instant})`,
  'CREATE TABLE t_audited (user_id int)',
  'CREATE TABLE t_score (id int, points int)',
  'CREATE TABLE t_day (id int, born date)',
  'CREATE TABLE t_country (code char(2))',
  `INSERT INTO t_order VALUES ${values(20, (n) => [n, n % 5, `'n${n}'`])}, (NULL, 1, 'none')`,
  `INSERT INTO t_visit VALUES ${values(20, (n) => [n - 5, n % 4])}`,
  `INSERT INTO t_score VALUES ${values(20, (n) => [n, 2 * n])}, (0, NULL)`,
  `INSERT INTO t_log VALUES ${values(12, (n) => [n, `'2024-0${1 + (n % 4)}-${n + 10} 12:00:00'`])}`,
  `INSERT INTO t_day VALUES ${values(20, (n) => [n, `DATE '2024-01-${n + 1}'`])}`,
  `${hint('SHARDING_TABLE_VALUE=0')} INSERT INTO t_tenant VALUES (1, 1), (2, 2)`,
  `${hint('t_tenant.shardingTableValue=1')} INSERT INTO t_tenant VALUES (3, 1), (4, 2)`,
];

function onPostgres() {
  const shop = useShop({ rules, fixture: fixtureWith('timestamptz(0)') });
  return {
    shop,
    query: (sql) => shop.rows(sql),
    numbered: (sql) => sql.split('?').reduce((text, part, n) => `${text}$${n}${part}`),
    setZone: (offset) => `SET TIME ZONE INTERVAL '${offset}' HOUR TO MINUTE`,
    load: (client, prefix, table, data) =>
      pipeline(Readable.from([data]), client.query(copyFrom(`${prefix} COPY ${table} FROM STDIN`))),
  };
}

function onMysql(flavour) {
  const server = { settings: { default_time_zone: '+00:00' } };
  const shop = useMysqlShop(flavour, { rules, server, fixture: fixtureWith('timestamp NULL') });
  return {
    shop,
    query: (sql) => rows(shop.oracle.subject, sql),
    numbered: (sql) => sql,
    setZone: (offset) => `SET time_zone = '${offset}'`,
    load: (client, prefix, table, data) =>
      client.query({
        sql: `${prefix} LOAD DATA LOCAL INFILE 'data' INTO TABLE ${table}`,
        infileStreamFactory: () => Readable.from([Buffer.from(data)]),
      }),
  };
}

describe.each([...(postgres ? ['postgresql'] : []), ...flavours])('routing on %s', (kind) => {
  const { shop, query, numbered, setZone, load } =
    kind === 'postgresql' ? onPostgres() : onMysql(kind);
  const previewed = async (sql) => (await query(`PREVIEW ${sql}`)).map((row) => row.join(' '));
  async function reaches(count, sql) {
    await shop.same(sql);
    expect(await previewed(sql), sql).toHaveLength(count);
  }
  const loadBoth = (...what) =>
    Promise.all(['subject', 'reference'].map((side) => load(shop.oracle[side], ...what)));

  test.each([
    [1, 't_order WHERE user_id = 1 AND order_id = 6'],
    [2, 't_order WHERE user_id = 1'],
    [2, 't_order WHERE user_id = 1 AND order_id = 6 OR user_id = 2 AND order_id IN (2, 12)'],
    [4, 't_order WHERE user_id BETWEEN 1 AND 2'],
    [2, 't_visit WHERE id = -3'],
    [1, 't_score WHERE points >= 10 AND points < 20'],
    [2, 't_score WHERE points < 5 OR 35 < points'],
    [4, 't_score WHERE points NOT BETWEEN 10 AND 19'],
    [4, 't_score WHERE points < 7.5'],
    [2, "t_log WHERE seen BETWEEN '2024-02-10' AND '2024-03-20 12:00:00'"],
    [1, "t_log WHERE seen = TIMESTAMP '2024-02-11 12:00:00'"],
    [1, "t_day WHERE born = '2024-01-09'"],
    [2, "t_day WHERE born BETWEEN '2024-01-03' AND '2024-01-10 23:59:59'"],
    [2, "t_day WHERE born > TIMESTAMP '2024-01-09 00:00:00'"],
  ])('%i units answer for %s', (count, from) => reaches(count, `SELECT * FROM ${from}`));

  test('hints choose tables, for loads too', async () => {
    await loadBoth(hint('SHARDING_TABLE_VALUE=1'), 't_tenant', '5\t1\n6\t2\n');
    await reaches(2, 'SELECT user_id, count(*) FROM t_tenant WHERE user_id = 1 GROUP BY user_id');
    const hinted = `${hint('SHARDING_TABLE_VALUE=1')} SELECT id FROM t_tenant ORDER BY id`;
    expect((await query(hinted)).flat().join()).toBe('3,4,5,6');
    expect((await query(hinted.replace('=1', '=0'))).flat().join()).toBe('1,2');
    await shop.refuses(hinted.replace('=1', '=2'), /"t_tenant_2", which is not among the nodes/);
    await shop.refuses('INSERT INTO t_tenant VALUES (7, 1)', /from SHARDING_TABLE_VALUE/);
  });

  test("a time is found from any session's zone", async () => {
    await shop.same(setZone('+08:00'));
    await shop.same("INSERT INTO t_log VALUES (20, '2024-03-01 03:00:00')");
    await shop.same(numbered('INSERT INTO t_log VALUES (21, ?)'), [new Date('2024-03-10T10:00Z')]);
    await loadBoth('', 't_log', '22\t2024-04-01 07:59:59.7\n23\t\\N\n');
    await reaches(1, "SELECT * FROM t_log WHERE seen = '2024-03-01 03:00:00'");
    await shop.same(setZone('-05:00'));
    for (const [, seen] of await query(
      'SELECT id, CAST(seen AS CHAR(19)) FROM t_log WHERE id IN (20, 21, 22)',
    ))
      await shop.same(numbered('SELECT * FROM t_log WHERE seen = ?'), [seen]);
    await shop.refuses("INSERT INTO t_log VALUES (24, '2024-06-01')", /leads to none of the nodes/);
    await shop.same('SELECT * FROM t_log');
  });

  test('unbound tables are joined in every combination that can match', async () => {
    const join = 't_order o JOIN t_visit v ON o.user_id = v.user_id';
    await reaches(12, `SELECT o.order_id, v.id FROM ${join}`);
    await reaches(12, `SELECT o.user_id, count(*) FROM ${join} GROUP BY o.user_id ORDER BY 1`);
    await reaches(
      4,
      "SELECT count(*) FROM t_order o, t_log l WHERE o.user_id = 3 AND l.seen < '2024-02-20'",
    );
    await shop.same('SELECT count(*) FROM t_order o, t_visit v WHERE o.user_id = -1');
    await shop.same('SELECT 1 FROM t_order o JOIN t_visit v ON o.order_id = v.id');
  });

  test('each shard gets its own part of an IN list', async () => {
    const sql = 'SELECT id FROM t_score WHERE points IN (2, 12, 4, 40)';
    await shop.same(sql);
    expect(await previewed(sql)).toEqual([
      'ds_0 SELECT id FROM t_score_0 WHERE points IN (2, 4)',
      'ds_1 SELECT id FROM t_score_1 WHERE points IN (12)',
      'ds_1 SELECT id FROM t_score_3 WHERE points IN (40)',
    ]);
    const bound =
      'SELECT id, points IN (2, 12) FROM t_score WHERE points IN (?, 22, ?, ?) AND id > ? ORDER BY id LIMIT ?';
    await shop.same(numbered(bound), [12, 2, null, 0, kind === 'postgresql' ? 5 : '5']);
    await shop.same(
      'SELECT * FROM t_order o LEFT JOIN t_order p ON p.user_id = o.user_id AND p.order_id = o.order_id AND o.user_id IN (1, 2)',
    );
    await shop.same(
      numbered('UPDATE t_score SET id = id + ? WHERE points IN (?, ?)'),
      [100, 2, 32],
    );
    await shop.same('SELECT * FROM t_score');
  });

  test('the auditor wants a condition, unless a hint turns it off', async () => {
    await shop.same('INSERT INTO t_audited VALUES (1), (2)');
    await shop.same('SELECT * FROM t_audited WHERE user_id = 2');
    await shop.refuses('DELETE FROM t_audited', /without a sharding condition/);
    const joined = 'SELECT b.* FROM t_audited a LEFT JOIN t_audited b ON b.user_id = a.user_id + 1';
    await shop.refuses(joined, /without a sharding condition/);
    await shop.same(`${joined} WHERE a.user_id IN (1, 2)`);
    await shop.same(`${hint('DISABLE_AUDIT_NAMES=keyed')} SELECT * FROM t_audited`);
  });

  test('broadcastTables have a copy on each source', async () => {
    await shop.same("INSERT INTO t_country VALUES ('PT')");
    expect(await shop.onShards('SELECT code FROM t_country')).toEqual([[['PT']], [['PT']]]);
  });
});
