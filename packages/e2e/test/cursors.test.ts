import { describe, test } from 'vitest';
import { postgres, useShop } from './shop.ts';

describe.skipIf(!postgres)('a cursor over shards', () => {
  const shop = useShop();
  const declare =
    'DECLARE next NO SCROLL CURSOR FOR SELECT * FROM t_order WHERE order_id > $1 ORDER BY order_id';

  test('is fetched piece by piece, between other statements', async () => {
    await shop.same('BEGIN');
    await shop.same(declare, [2]);
    for (const sql of [
      'FETCH next',
      'FETCH 3 FROM next',
      'MOVE FORWARD 4 IN next',
      'DELETE FROM t_order',
    ])
      await shop.same(sql, undefined, { ordered: true });
    await shop.same('FETCH NEXT next', []);
    for (const sql of ['FETCH ALL next', 'FETCH 5 next', 'CLOSE next']) await shop.same(sql);
    await shop.fails('FETCH next');
    await shop.same('ROLLBACK');
  });

  test('ends with its savepoint or transaction', async () => {
    await shop.fails(declare, [2]);
    for (const end of ['ROLLBACK TO s', 'COMMIT', 'CLOSE ALL']) {
      await shop.same('BEGIN; SAVEPOINT s');
      await shop.same(declare, [2]);
      await shop.same(end);
      await shop.fails('FETCH next');
      await shop.same('ROLLBACK');
    }
  });

  const script = async (...steps) => {
    for (const sql of steps) {
      await (sql.startsWith('!')
        ? shop.fails(sql.slice(1))
        : shop.same(sql, undefined, { ordered: true }));
    }
  };
  const orders = 'FOR SELECT order_id FROM t_order ORDER BY 1';

  test('with SCROLL goes every way, also through rows that are kept in a file', async () => {
    const moves = `0; PRIOR; 3; 0; BACKWARD 2; BACKWARD 5; NEXT; ABSOLUTE 30; -4; RELATIVE -3; RELATIVE 0;
      BACKWARD -2; LAST; NEXT; 0; NEXT; PRIOR; ABSOLUTE -40; ABSOLUTE -41; FIRST; ALL; BACKWARD ALL;
      RELATIVE 99; RELATIVE -2; ABSOLUTE 99; BACKWARD 1; ABSOLUTE 0; RELATIVE -1; 40; 0; RELATIVE -40; 2`;
    const wide = "FOR SELECT order_id, repeat('x', 30000) FROM t_order ORDER BY 1";
    await script('BEGIN', `DECLARE c SCROLL CURSOR ${wide}`);
    for (const command of ['FETCH', 'MOVE'])
      await script(...moves.split(';').map((move) => `${command} ${move} FROM c`));
    await script('ROLLBACK');
  });

  test('without SCROLL only goes forward', async () => {
    for (const back of ['PRIOR', 'ABSOLUTE 7', '0']) {
      await script(`BEGIN; DECLARE c NO SCROLL CURSOR ${orders}`, 'FETCH FIRST c');
      await script('FETCH RELATIVE 2 c', 'FETCH ABSOLUTE 7 c', 'MOVE 0 c');
      await script(`!FETCH ${back} c`, 'ROLLBACK');
    }
    await script(`BEGIN; DECLARE c CURSOR ${orders}`);
    await shop.refuses('FETCH BACKWARD 2 c', /move back/);
    await script('ROLLBACK');
  });

  test('WITH HOLD outlasts its transaction if that commits', () =>
    script(
      ...[
        `DECLARE a CURSOR WITH HOLD ${orders}`,
        'FETCH 2 a',
        '!DECLARE a CURSOR WITH HOLD FOR SELECT 1',
        '!SELECT 1 / 0',
        'FETCH a',
      ],
      ...['BEGIN', `DECLARE b SCROLL CURSOR WITH HOLD ${orders}`, 'FETCH 3 b', 'COMMIT'],
      ...['BEGIN', `DECLARE c CURSOR WITH HOLD ${orders}`, 'FETCH a', 'ROLLBACK', '!FETCH c'],
      ...['FETCH a', 'FETCH PRIOR b', 'CLOSE b', '!FETCH b', 'DISCARD ALL', '!FETCH a'],
    ));

  test('is refused in WHERE CURRENT OF', async () => {
    for (const table of ['t_order', 't_note']) {
      await script('BEGIN; DECLARE c CURSOR FOR SELECT 1 FROM t_order WHERE user_id = 1; MOVE c');
      await shop.refuses(`DELETE FROM ${table} WHERE CURRENT OF c`, /CURRENT OF/);
      await script('ROLLBACK');
    }
  });
});
