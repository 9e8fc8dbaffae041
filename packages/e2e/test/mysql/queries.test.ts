import { describe, expect, test } from 'vitest';
import { flavours, rows, useShop } from './shop.ts';

const answered = {
  routing: [
    'SELECT * FROM t_user WHERE user_id = 7',
    "SELECT * FROM t_user WHERE USER_ID IN ('7', 3.0, 2e0, -1)",
    "SELECT user_id FROM t_user WHERE user_id = '7abc' OR user_id = TRUE OR user_id = 0x02",
    'SELECT user_id FROM t_user WHERE user_id = 1 XOR user_id < 4',
    'SELECT user_id FROM t_user WHERE user_id = 1 || user_id <=> 2',
    'SELECT user_id FROM t_user WHERE user_id = 1 = 0',
    "SELECT tag FROM t_tag WHERE tag = \"é\" OR tag = 'a  ' OR tag = 'it\\'s'",
    'SELECT tag FROM t_tag WHERE tag = 7',
    "SELECT tag FROM t_tag WHERE tag = 'a' COLLATE utf8mb4_general_ci",
    'SELECT /*!40001 SQL_NO_CACHE */ user_id FROM t_user /*!50001 WHERE user_id = 3 */ /*!999999 + 1 */',
    'SELECT order_id FROM t_order FORCE INDEX (BY_STATUS) WHERE status = "new" # a comment',
  ],
  names: [
    'WITH t_order AS (SELECT 1) SELECT * FROM t_order',
    'WITH t_order AS (SELECT * FROM t_order WHERE amount > 7) SELECT order_id, name FROM t_order JOIN t_user USING (user_id)',
    'SELECT t_user.user_id + 1, `t_user`.Name, (SELECT max(order_id) FROM t_order WHERE user_id = 2) FROM t_user WHERE user_id = 2',
    'SELECT count(t_order.amount), MAX( t_order.status ) FROM t_order',
    'SELECT user_id FROM t_user WHERE EXISTS (SELECT 1 FROM t_user AS t_user_1 WHERE t_user_1.user_id = t_user.user_id AND t_user_1.name < "c")',
    'SELECT * FROM t_order RIGHT JOIN t_user USING (user_id) ORDER BY 2, 6, 1',
  ],
  order: [
    'SELECT user_id, name FROM t_user ORDER BY name, user_id',
    'SELECT user_id FROM t_user ORDER BY concat(name, "x") DESC, 1 LIMIT 2, 7',
    'SELECT user_id FROM t_user ORDER BY name COLLATE utf8mb4_bin, user_id',
    'SELECT user_id FROM t_user ORDER BY mood DESC, photo, user_id',
    'SELECT order_id FROM t_order ORDER BY weight, wait DESC, placed, order_id',
    'SELECT order_id, amount * 2 AS amount FROM t_order ORDER BY amount, order_id LIMIT 18446744073709551615 OFFSET 30',
    'SELECT DISTINCT status FROM t_order ORDER BY status',
    'SELECT DISTINCT mood FROM t_user ORDER BY mood',
    'SELECT DISTINCT sku, qty FROM t_item',
    'SELECT count(DISTINCT name), count(DISTINCT mood, code), count(DISTINCT photo), count(*) FROM t_user',
    'SELECT status, avg(DISTINCT amount), sum(DISTINCT amount), count(DISTINCT weight) FROM t_order GROUP BY status',
    "SELECT 'none', count(DISTINCT status), avg(DISTINCT amount) FROM t_order WHERE (order_id < 0)",
    'SELECT -order_id AS order_id FROM t_order ORDER BY +order_id LIMIT 1',
    'SELECT order_id FROM t_order ORDER BY coalesce(placed, now()), 1',
    "SELECT user_id FROM t_user ORDER BY CASE mood WHEN 'sad' THEN 'b' ELSE 'A' END, cast(mood AS char), 1",
    "SELECT id FROM t_event ORDER BY json_unquote(json_extract(body, '$.n')) DESC",
    'SELECT x.* FROM (SELECT user_id, count(*) FROM t_order GROUP BY user_id) x ORDER BY 2, 1',
  ],
  groups: [
    'SELECT count(*), count(amount), sum(amount), avg(amount), AVG (order_id), min(placed), max(status) FROM t_order',
    'SELECT count(*), sum(amount), avg(amount), min(status) FROM t_order WHERE order_id < 0',
    'SELECT min(mood), max(mood), min(photo) FROM t_user',
    'SELECT count(*) FROM t_user GROUP BY name ORDER BY name',
    'SELECT upper(status) AS s, sum(amount) FROM t_order GROUP BY s ORDER BY sum(amount), s',
    'SELECT status, max(sku) FROM t_order JOIN t_item USING (user_id) GROUP BY status ORDER BY max(sku), status',
    'SELECT status AS s, count(*) FROM t_order GROUP BY s HAVING s <> "new"',
    'SELECT user_id, count(*) AS n FROM t_order GROUP BY user_id HAVING n > 3',
    'SELECT order_id, amount * 2 AS twice FROM t_order HAVING twice > 20',
    'SELECT max(date(placed)), min(placed + INTERVAL 1 DAY), max(from_unixtime(order_id)) FROM t_order',
    'SELECT status, count(*) FROM t_order GROUP BY status ORDER BY `count(*)`, 1',
    'SELECT sum(round(amount / 3, 2)) FROM t_order',
  ],
  more: [
    'WITH big AS (SELECT * FROM t_order WHERE user_id = 1) SELECT count(*) FROM big',
    'SELECT order_id, rank() OVER (PARTITION BY user_id ORDER BY order_id) FROM t_order',
    'SELECT u.name, c.name FROM t_user u LEFT JOIN t_country c USING (code)',
    "SELECT id, json_extract(body, '$.n') FROM t_event ORDER BY id",
    'SELECT id FROM t_event WHERE id = 3 FOR UPDATE',
  ],
};

/** A merge would get these wrong, so it has to leave them to federation. */
const deferred = [
  'SELECT status, count(*) AS n FROM t_order GROUP BY status HAVING n > 3',
  'SELECT sum(amount / 3) FROM t_order',
  'SELECT sum(weight) FROM t_order WHERE weight < 0',
  'SELECT group_concat(status ORDER BY order_id) FROM t_order',
  'SELECT status, count(*) FROM t_order GROUP BY status WITH ROLLUP',
  'SELECT order_id + 1 AS n FROM t_order ORDER BY -n',
  'SELECT order_id * 2 AS amount FROM t_order ORDER BY -amount, order_id',
  'SELECT max(mood) m FROM t_user GROUP BY user_id ORDER BY m',
  'SELECT rand(7) FROM t_order',
  'SELECT user_id FROM t_user ORDER BY coalesce(mood, mood), 1',
  'SELECT SQL_CALC_FOUND_ROWS order_id FROM t_order ORDER BY 1 LIMIT 2',
];

const refused = [
  ['SELECT /*+ SET_VAR(sql_select_limit = 3) */ * FROM t_order', /SET_VAR/],
  ['SELECT @n := order_id FROM t_order', /assignment to @n/],
  ['WITH T_Order AS (SELECT 1) SELECT * FROM t_order', /name of a sharded table/],
  ["PREPARE s FROM 'SELECT * FROM t_order'", /PREPARE/],
  ['HANDLER t_order OPEN', /HANDLER/],
  ['CHECKSUM TABLE t_order', /distributed table "t_order"/],
  [
    'CREATE PROCEDURE p() BEGIN SELECT 1; SELECT * FROM t_order; END',
    /distributed table "t_order"/,
  ],
  ['SELECT * FROM t_order_0', /one shard of "t_order"/],
];

describe.each(flavours)('queries on %s', (flavour) => {
  const shop = useShop(flavour);

  describe.each(Object.entries(answered))('%s', (_, statements) => {
    test.each(statements)('%s', async (sql) => {
      await shop.same(sql);
      await shop.same(sql, []);
    });
  });

  test.each(deferred)('federates %s', (sql) => shop.same(sql));
  test.each(refused)('refuses %s', (sql, reason) => shop.refuses(sql, reason));

  test('parameters route, page and repeat in hidden columns', async () => {
    await shop.same('SELECT * FROM t_user WHERE user_id = ?', [7]);
    await shop.same('SELECT * FROM t_user WHERE user_id = ?', ['7']);
    await shop.same('SELECT uses FROM t_tag WHERE tag = ?', ['é']);
    await shop.same('SELECT order_id FROM t_order ORDER BY 1 LIMIT ?', [5]);
    await shop.same('SELECT date_format(placed, ?) m, sum(amount) FROM t_order GROUP BY m', [
      '%Y-%m',
    ]);
    await shop.same(
      'SELECT order_id FROM t_order WHERE amount > ? ORDER BY concat(status, ?), 1 LIMIT ? OFFSET ?',
      [0, 'x', '5', '3'],
    );
  });

  test('a point query goes to one shard', async () => {
    const preview = await rows(
      shop.oracle.subject,
      'PREVIEW SELECT * FROM t_user WHERE user_id = 7',
    );
    expect(preview).toEqual([['ds_1', 'SELECT * FROM t_user_1 WHERE user_id = 7']]);
  });

  test('PREVIEW lists the fragments of a federated query, under any collation', async () => {
    const session = await shop.session();
    await session.same('SET NAMES utf8mb4 COLLATE utf8mb4_unicode_ci');
    const preview = await rows(
      session.oracle.subject,
      "PREVIEW SELECT 'x' FROM t_user a JOIN t_user b ON b.user_id = a.user_id + 1",
    );
    expect(preview[0][1]).toContain('/* fragment 1 */');
  });

  test('groups come in order, and a bare column is not taken from an empty shard', async () => {
    const session = await shop.session();
    await session.same("SET sql_mode = ''");
    await session.same('SELECT status, count(*) FROM t_order WHERE order_id = 2');
    await session.same('SELECT sku, avg(qty) FROM t_item GROUP BY sku ORDER BY NULL', undefined, {
      ordered: false,
    });
    const grouped = await rows(
      session.oracle.subject,
      'SELECT status FROM t_order GROUP BY status',
    );
    expect(grouped.flat()).toEqual([null, '', 'new', 'paid', 'Sent']);
  });

  test('errors are those of one database, in logical names', async () => {
    await shop.fails('SELECT nothing FROM t_order ORDER BY 1');
    await shop.fails('SELECT * FROM t_order WHERE');
    await shop.fails('SELECT * FROM t_missing');
    await shop.fails('SELECT * FROM t_new');
    await expect(shop.oracle.subject.query('SELECT * FROM t_missing')).rejects.toThrow(
      "Table 'shop.t_missing' doesn't exist",
    );
    await expect(shop.oracle.subject.query('SELECT t_user.x FROM t_user')).rejects.toThrow(
      "'t_user.x'",
    );
  });

  test('columns name their logical table and database', async () => {
    const [, fields] = await shop.oracle.subject.query(
      'SELECT t_user.name, t_order_1.status FROM t_user JOIN t_order t_order_1 USING (user_id)',
    );
    expect(fields.map(({ schema, table, orgTable }) => [schema, table, orgTable])).toEqual([
      ['shop', 't_user', 't_user'],
      ['shop', 't_order_1', 't_order'],
    ]);
  });

  test('long lists and chains run', async () => {
    const ids = Array.from({ length: 100_000 }, (_, n) => n);
    await shop.same(`SELECT count(*) FROM t_order WHERE user_id IN (${ids.join()})`);
    await shop.same(
      `SELECT count(*) FROM t_order WHERE ${ids
        .slice(0, 5000)
        .map((id) => `user_id = ${id}`)
        .join(' OR ')}`,
    );
    const deep = `SELECT ${'abs('.repeat(100_000)}1${')'.repeat(100_000)}`;
    await expect(shop.oracle.subject.query(deep)).rejects.toThrow(/nest|deep/);
  });
});
