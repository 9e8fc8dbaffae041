import { describe, expect, test } from 'vitest';
import { layouts } from './layouts.ts';
import { postgres, useShop } from './shop.ts';

const answered = [
  // Routing
  'SELECT * FROM t_order WHERE user_id = 1',
  "SELECT * FROM t_order WHERE user_id = ' +07 '",
  'SELECT * FROM t_order WHERE 7.0 = user_id',
  'SELECT * FROM t_order WHERE user_id = 6.5',
  'SELECT * FROM t_order WHERE user_id = 6.5::int',
  'SELECT * FROM t_order WHERE user_id = 7e0',
  'SELECT * FROM t_order WHERE user_id = -1',
  'SELECT * FROM t_order WHERE user_id = 99999999999999999999',
  'SELECT count(*) FROM t_order WHERE user_id = NULL',
  'SELECT count(*) FROM t_order WHERE user_id = 1 AND user_id = 2',
  'SELECT * FROM t_order WHERE user_id IS NULL',
  'SELECT * FROM t_order WHERE user_id IN (1, 2, NULL) OR (user_id = 3 AND amount > 0)',
  'SELECT * FROM t_order WHERE user_id = 1 OR amount = 7',
  'SELECT * FROM t_order WHERE user_id = ANY (ARRAY[1, 4])',
  'SELECT * FROM t_order WHERE NOT user_id = 1',
  'SELECT * FROM t_order WHERE (user_id = 1) IS NOT TRUE',
  'SELECT * FROM t_order WHERE user_id NOT IN (2)',
  'SELECT * FROM t_order WHERE user_id = 3 AND user_id NOT BETWEEN 1 AND 2',
  'SELECT * FROM t_order o (user_id, order_id) WHERE user_id = 2',
  "SELECT * FROM t_tag WHERE tag IN ('a ', E'it\\'s', $$é$$, '')",
  "SELECT * FROM t_tag WHERE tag = N'a'",
  "SELECT * FROM t_tag WHERE tag = 'ab'::char",
  // Names
  'SELECT t_order.order_id, public.t_order.status, "t_order".* FROM public.T_ORDER',
  'SELECT row_to_json(t_user)::text, t_user::text FROM t_user',
  "SELECT 't_order', order_id AS t_order /* t_order */ FROM t_order -- t_order",
  'WITH t_order AS (SELECT 1 AS user_id) SELECT * FROM t_order',
  'SELECT * FROM t_user WHERE user_id = 1 FOR UPDATE OF t_user',
  'TABLE t_user ORDER BY user_id',
  // One unit runs anything
  'SELECT status, round(avg(amount), 1), rank() OVER (ORDER BY status) FROM t_order WHERE user_id = 1 GROUP BY ROLLUP (1)',
  'SELECT (SELECT max(qty) FROM t_item WHERE user_id = 1), count(DISTINCT status) FROM t_order WHERE user_id = 1',
  'SELECT order_id FROM t_order WHERE user_id = 1 UNION SELECT id FROM t_event WHERE id = 3',
  'SELECT count(*) FROM t_country',
  'SELECT * FROM t_note, t_country',
  // Joins and subqueries
  'SELECT * FROM t_user JOIN t_order USING (user_id)',
  'SELECT * FROM t_order o JOIN t_event e ON e.id = o.user_id',
  'SELECT * FROM t_user NATURAL LEFT JOIN t_order ORDER BY user_id, order_id',
  'SELECT * FROM t_user FULL JOIN t_order USING (user_id) ORDER BY 1, order_id',
  'SELECT * FROM t_user u, t_order o, t_item i WHERE u.user_id = o.user_id AND i.user_id = u.user_id AND i.order_id = o.order_id',
  'SELECT * FROM t_user u LEFT JOIN t_order o ON o.user_id = u.user_id AND o.user_id = 1',
  'SELECT * FROM t_user u LEFT JOIN t_order o ON o.user_id = u.user_id AND u.user_id = 1',
  'SELECT o.user_id, count(*) FROM t_user u LEFT JOIN t_order o ON o.user_id = u.user_id GROUP BY 1',
  'SELECT c.name, count(*) FROM t_country c JOIN t_user USING (code) GROUP BY c.name',
  'SELECT * FROM t_user LEFT JOIN t_country USING (code)',
  'SELECT * FROM t_country c LEFT JOIN t_user u ON u.code = c.code AND u.user_id = 1',
  'SELECT * FROM t_user u WHERE NOT EXISTS (SELECT FROM t_order o WHERE o.user_id = u.user_id)',
  'SELECT user_id, (SELECT avg(amount) FROM t_order WHERE user_id = t_user.user_id) FROM t_user ORDER BY 2, 1',
  'SELECT u.user_id, l.* FROM t_user u LEFT JOIN LATERAL (SELECT order_id FROM t_order o WHERE o.user_id = u.user_id ORDER BY 1 LIMIT 2) l ON true',
  'SELECT * FROM t_user WHERE code IN (SELECT code FROM t_country ORDER BY code LIMIT 2)',
  'SELECT count(*), max(n) FROM (SELECT user_id, count(*) AS n FROM t_order GROUP BY user_id) d',
  'SELECT count(*) FROM (SELECT order_id FROM t_order) d',
  // Ordering and paging
  'SELECT order_id FROM t_order ORDER BY amount DESC, placed, order_id',
  'SELECT order_id FROM t_order ORDER BY weight DESC NULLS LAST, wait, status NULLS FIRST, -order_id',
  'SELECT name FROM t_user ORDER BY name',
  'SELECT extract(day FROM placed) FROM t_order ORDER BY extract(month FROM placed), order_id',
  'SELECT mood, user_id FROM t_user ORDER BY mood, user_id',
  'SELECT order_id::text FROM t_order ORDER BY order_id',
  'SELECT order_id::text FROM t_order ORDER BY t_order.order_id',
  'SELECT -order_id AS order_id FROM t_order ORDER BY order_id LIMIT 3',
  'SELECT * FROM t_order ORDER BY 1 DESC LIMIT 5 OFFSET 3',
  'SELECT order_id FROM t_order ORDER BY 1 OFFSET 35',
  'SELECT order_id FROM t_order ORDER BY 1 LIMIT ALL',
  'SELECT order_id FROM t_order ORDER BY 1 LIMIT NULL OFFSET NULL',
  'SELECT order_id FROM t_order ORDER BY 1 LIMIT 9223372036854775807 OFFSET 1',
  'SELECT order_id FROM t_order ORDER BY 1 OFFSET 2 FETCH FIRST ROW ONLY',
  'SELECT order_id FROM t_order LIMIT 0',
  'SELECT 1 FROM t_order LIMIT 30 OFFSET 20',
  '(SELECT order_id FROM t_order ORDER BY 1 LIMIT 4)',
  'SELECT order_id, unnest(ARRAY[1, 1]) FROM t_order ORDER BY 1 LIMIT 5',
  // Grouping
  'SELECT count(*), count(amount), sum(amount), avg(amount), min(status), max(placed), avg(order_id), sum(user_id) FROM t_order',
  'SELECT count(*), sum(amount), avg(amount), max(status) FROM t_order WHERE amount > 1e9',
  'SELECT status, avg(amount) FILTER (WHERE order_id > 9), bool_or(amount < 0), max(weight) FROM t_order GROUP BY status',
  'SELECT avg(amount / 7) FROM t_order GROUP BY status ORDER BY status',
  'SELECT status, count(*) FROM t_order GROUP BY (status, amount) ORDER BY count DESC, 1, amount LIMIT 4 OFFSET 1',
  'SELECT upper(status) AS s, sum(order_id) FROM t_order GROUP BY s ORDER BY avg(amount), s',
  'SELECT order_id / 10 AS order_id, count(*) FROM t_order GROUP BY order_id',
  "SELECT status, count(*) FROM t_order GROUP BY status HAVING status <> 'new'",
  'SELECT user_id, round(avg(amount), 1), string_agg(status, $$,$$ ORDER BY order_id) FROM t_order GROUP BY user_id HAVING count(*) > 3 ORDER BY 2, 1 LIMIT 4',
  'SELECT count(*)::int, sum(order_id)::numeric FROM t_order GROUP BY status ORDER BY 1, 2',
  'SELECT count(DISTINCT user_id), min(DISTINCT amount) FROM t_order',
  'SELECT avg(DISTINCT amount), sum(DISTINCT amount), count(DISTINCT status), count(*), sum(amount) FROM t_order',
  'SELECT status, count(DISTINCT amount) AS n, max(placed) FROM t_order GROUP BY (status) ORDER BY n, 1 LIMIT 4',
  'SELECT count(DISTINCT amount) FILTER (WHERE order_id > 30), count(DISTINCT order_id % 7)::int FROM t_order',
  "SELECT 'none', count(DISTINCT status), avg(DISTINCT amount) FROM t_order WHERE (order_id < 0)",
  'SELECT count(DISTINCT status) FROM t_order OFFSET 1',
  'SELECT sum(DISTINCT user_id), count(DISTINCT amount) FROM t_order',
  'SELECT mood, count(*) FROM t_user GROUP BY mood ORDER BY mood DESC',
  'SELECT DISTINCT round(amount) AS r FROM t_order',
  'SELECT DISTINCT status, amount + 1 FROM t_order ORDER BY amount+1 DESC, status LIMIT 9 OFFSET 2',
  'SELECT DISTINCT count(*) FROM t_order GROUP BY amount',
  'SELECT DISTINCT ON (user_id) user_id, order_id FROM t_order ORDER BY user_id, order_id DESC',
  'SELECT order_id, row_number() OVER (PARTITION BY user_id ORDER BY order_id) FROM t_order ORDER BY 2, 1',
  'SELECT moods, mood FROM t_user',
  'SELECT (t_user.*)::text FROM t_user',
  'SELECT o, t_user FROM t_order o JOIN t_user USING (user_id)',
  'SELECT id, (SELECT count(key) FROM jsonb_each(body)) FROM t_event',
  'SELECT * FROM t_order a JOIN t_item b USING (user_id) JOIN t_user u ON u.user_id = a.user_id ORDER BY 1, 2, item_id',
  'SELECT count(*) FROM t_order WHERE placed < now()',
];

const mistaken = [
  'SELECT nope FROM t_order WHERE user_id = 1',
  'SELECT t_order.nope FROM t_order',
  'SELECT * FROM nope',
  'SELECT * FROM t_new',
  'SELECT 1 / (order_id - 40) FROM t_order',
  "SELECT * FROM t_order WHERE user_id = 'seven'",
  'SELECT status FROM t_order ORDER BY 2',
  'SELECT DISTINCT status FROM t_order ORDER BY amount',
  'SELECT t_order_1 FROM t_order WHERE user_id = 1',
  'SELECT t_order_1.* FROM t_order WHERE user_id = 1',
  'SELECT status, amount FROM t_order GROUP BY status',
  'SELECT nope(order_id) FROM t_order',
  'SELECT * FROM t_order LIMIT -1',
  'SELECT * FORM t_order',
];

/** A merge would get these wrong, so it has to leave them to federation. */
const deferred = [
  'SELECT status FROM t_order GROUP BY status HAVING count(*) > 7',
  "SELECT count(DISTINCT amount) FROM t_order GROUP BY status HAVING status > 'a'",
  'SELECT coalesce(max(amount), -1) FROM t_order',
  "SELECT string_agg(status, ',' ORDER BY order_id) FROM t_order",
  'SELECT sum(amount)::int FROM t_order',
  'SELECT sum(weight) FROM t_order',
  'SELECT count(*) OVER () FROM t_order',
  'SELECT status FROM t_order GROUP BY ROLLUP (status)',
  'SELECT DISTINCT ON (status) order_id FROM t_order ORDER BY status, 1',
  'SELECT * FROM t_order o LEFT JOIN t_item i USING (order_id)',
  'SELECT * FROM t_order o LEFT JOIN t_event e ON e.id = o.user_id',
  'SELECT * FROM t_country LEFT JOIN t_user USING (code)',
  'SELECT * FROM t_order WHERE amount > (SELECT avg(amount) FROM t_order)',
  'SELECT * FROM t_country WHERE code IN (SELECT code FROM t_user)',
  'SELECT count(*) FROM (SELECT status FROM t_order GROUP BY status) d',
  'SELECT * FROM (SELECT * FROM t_order ORDER BY order_id LIMIT 3) d',
  'WITH o AS (SELECT * FROM t_order) SELECT count(*) FROM o',
  'SELECT status FROM t_order UNION SELECT status FROM t_order',
  'SELECT (SELECT max(o.amount)) FROM t_order o',
  'SELECT ARRAY(SELECT x FROM unnest(array_agg(o.order_id)) x ORDER BY 1) FROM t_order o',
  'SELECT (VALUES (count(o.order_id))) FROM t_order o',
  'SELECT (SELECT count(o.*)) FROM t_order o',
  'SELECT (SELECT max(amount) FROM generate_series(1, 1)) FROM t_order',
  'SELECT * FROM (SELECT order_id FROM t_order ORDER BY 1 DESC) x LIMIT 3',
  'SELECT order_id FROM t_order ORDER BY - -1',
  'SELECT (SELECT * FROM (SELECT -order_id AS order_id) x) FROM t_order ORDER BY order_id',
  'SELECT t_order.count FROM t_order',
  'SELECT * FROM t_order, t_note',
  'SELECT random() < 2 AS r FROM t_order ORDER BY r',
  'SELECT amount FROM t_order ORDER BY amount FETCH FIRST 1 ROW WITH TIES',
  'SELECT * FROM t_event ORDER BY body',
  "SELECT nextval('t_note_id_seq') FROM t_order",
];

const refused = [
  ["SELECT DISTINCT 'now'::timestamptz FROM t_order", /'now'/],
  ['SELECT ctid FROM t_order', /system column/],
  ['SELECT * FROM t_order ORDER BY amount LIMIT 1 FOR UPDATE SKIP LOCKED', /SKIP LOCKED/],
  ["SELECT query_to_xml('SELECT * FROM t_order', true, true, '')", /query_to_xml/],
];

describe.runIf(postgres).each(Object.entries(layouts))('sharding %s', (_, rules) => {
  const shop = useShop({ rules });

  test.each(answered)('%s', async (sql) => {
    await shop.same(sql);
    await shop.same(sql, []);
  });
  test.each(mistaken)('fails alike: %s', (sql) => shop.fails(sql));
  test.each(deferred)('federates %s', (sql) => shop.same(sql));
  test.each(refused)('refuses %s', (sql, reason) => shop.refuses(sql, reason));

  test.each([
    'SELECT order_id, amount, placed FROM t_order ORDER BY amount, order_id LIMIT 9',
    'SELECT status, count(*), sum(amount), avg(amount), avg(order_id), max(placed) FROM t_order GROUP BY 1',
  ])('in binary: %s', (sql) => shop.same(sql, [], { binary: true }));

  test('parameters route, and page', async () => {
    await shop.same('SELECT * FROM t_order WHERE user_id IN ($1, $2)', [7, '2']);
    await shop.same('SELECT * FROM t_order WHERE user_id = $1::int', [null]);
    await shop.same('SELECT * FROM t_order WHERE user_id = ANY($1)', [[1, 2]]);
    await shop.same('SELECT * FROM t_user WHERE mood = $1 OR moods = $2', ['sad', ['sad', 'glad']]);
    await shop.same(
      'SELECT order_id + $3 FROM t_order WHERE amount > $4 ORDER BY 1 LIMIT $1 OFFSET $2',
      [3, 4, 100, 0],
    );
    await shop.same(
      'SELECT order_id % $1, count(*) FROM t_order GROUP BY 1 ORDER BY 1 LIMIT $2',
      [3, 2],
    );
  });

  test('a cached plan serves other literals, unless planning read them', async () => {
    for (const [column, limit] of [
      [1, 3],
      [2, 3],
      [1, 7],
      [2, 0],
    ]) {
      await shop.same(`SELECT order_id, -order_id FROM t_order ORDER BY ${column} LIMIT ${limit}`);
      await shop.same(
        `SELECT order_id / ${limit + 1}, count(*) FROM t_order GROUP BY order_id / ${limit + 1}`,
      );
    }
    // The first of these has one unit, and the others plan their merge only later.
    for (const [user, column] of [
      [1, 1],
      [2, 2],
      [2, 1],
    ]) {
      await shop.same(
        `SELECT -order_id, order_id FROM t_order WHERE user_id IN (1, ${user}) ORDER BY ${column}`,
      );
    }
    await shop.same('SELECT DISTINCT amount + 1 FROM t_order ORDER BY amount + 1');
    await shop.fails('SELECT DISTINCT amount + 1 FROM t_order ORDER BY amount + 2');
  });

  test('ORDER BY random() gives every row once', async () => {
    const rows = await shop.rows('SELECT order_id FROM t_order ORDER BY random()');
    expect(new Set(rows.flat()).size).toBe(40);
  });

  test('a statement past the size limit is turned away', async () => {
    await expect(shop.rows(`SELECT 1 IN (${'1,'.repeat(6_000_000)}1)`)).rejects.toMatchObject({
      code: '54000',
    });
  });

  test('long lists are answered', async () => {
    const keys = Array.from({ length: 20_000 }, (_, n) => n * 3);
    await shop.same(`SELECT * FROM t_order WHERE user_id IN (${keys.join()})`);
    await shop.same(
      `SELECT * FROM t_order WHERE user_id = ${keys.slice(0, 3000).join(' OR user_id = ')}`,
    );
  });
});

describe.runIf(postgres)('under a linguistic collation', () => {
  const shop = useShop({
    databaseOptions: "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'",
  });

  test('text is grouped and ordered as the server would', async () => {
    await shop.same('SELECT name, count(*) FROM t_user GROUP BY name');
    await shop.same('SELECT name FROM t_user ORDER BY name COLLATE "C"');
    await shop.same('SELECT min(name COLLATE "C") FROM t_user');
    await shop.same('SELECT user_id FROM t_user ORDER BY length(name), user_id');
    await shop.same('SELECT name FROM t_user ORDER BY name');
    await shop.same('SELECT max(lower(name)) FROM t_user');
  });
});
