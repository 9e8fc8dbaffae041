import { describe, expect, test } from 'vitest';
import { layouts } from './layouts.ts';
import * as mysql from './mysql/shop.ts';
import { postgres, useShop } from './shop.ts';

const fixture = [
  'CREATE TABLE t_user (user_id int PRIMARY KEY, name varchar(9))',
  'CREATE TABLE t_order (user_id int, status int, amount int)',
  "INSERT INTO t_user VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')",
  'INSERT INTO t_order VALUES (1, 1, 10), (1, 2, 20), (2, 1, 30), (3, 2, 40), (5, 1, 50)',
  'CREATE VIEW named (who, id, amount) AS SELECT name, u.user_id, amount FROM t_user u JOIN t_order o ON o.user_id = u.user_id',
  'CREATE VIEW large AS SELECT * FROM named WHERE amount > 10',
  'CREATE VIEW by_user AS SELECT user_id, sum(amount) AS total FROM t_order GROUP BY user_id',
  'CREATE VIEW by_status AS SELECT status, count(*) AS n FROM t_order GROUP BY status',
];

const editions = Object.entries(layouts).flatMap(([layout, rules], index) => [
  ...(postgres ? [['PostgreSQL', layout, () => useShop({ rules, fixture }), '$1']] : []),
  ...mysql.flavours
    .slice(0, index === 0 ? undefined : 1)
    .map((flavour) => [flavour, layout, () => mysql.useShop(flavour, { rules, fixture }), '?']),
]);

describe.each(editions)('views on %s, sharding %s', (_, __, open, placeholder) => {
  const shop = open();

  test('a view reads the shards', async () => {
    await shop.same('SELECT * FROM named');
    await shop.same('SELECT large.who, amount FROM large ORDER BY amount DESC LIMIT 2');
    await shop.same('SELECT count(*), max(v.total) FROM by_user v');
    await shop.same('SELECT * FROM by_status');
    if (placeholder === '$1') await shop.same('SELECT public.large.who FROM public.large');
    await shop.same(`SELECT who FROM large WHERE id = ${placeholder}`, [3]);
    const hiding = await shop.oracle.compare(
      'WITH t_order AS (SELECT 1 AS x) SELECT * FROM by_user',
    );
    expect(hiding.explanation).toBeUndefined();
  });

  test('a view may be aggregated again, but not written', async () => {
    await shop.same('SELECT max(n) FROM by_status');
    await shop.refuses('UPDATE large SET amount = 1', /distributed table/);
  });
});
