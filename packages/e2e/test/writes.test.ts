import { runTool } from '@shardloom/testkit';
import { afterEach, describe, expect, test } from 'vitest';
import { layouts } from './layouts.ts';
import { postgres, useShop } from './shop.ts';

describe.runIf(postgres).each(Object.entries(layouts))('writes, sharding %s', (_, rules) => {
  const shop = useShop({ rules });

  afterEach(async () => {
    for (const table of ['t_user', 't_order', 't_item', 't_event', 't_tag', 't_note']) {
      await shop.same(`SELECT * FROM ${table}`);
    }
    const [home, other] = await shop.onShards('SELECT t::text FROM t_country t ORDER BY code');
    expect(other).toEqual(home);
  });

  test('rows go where a point read finds them, and come back in the order given', async () => {
    await shop.same(
      "INSERT INTO t_event VALUES (25, 1), ('20', 2), (-23, 3), (21.0, 4), (22::int8, 5) RETURNING *",
    );
    await shop.same(
      'INSERT INTO t_event (user_id, id) VALUES ($1, $2), ($3, $4), ($1, $5) RETURNING id, $6::text',
      [1, 31, 2, 30, 32, 'x'],
    );
    for (const id of [25, 20, -23, 21, 22, 30, 31, 32])
      await shop.same(`SELECT * FROM t_event WHERE id = ${id}`);
  });

  test('a NULL or missing key has one home', async () => {
    await shop.same('INSERT INTO t_order (order_id) VALUES (100), (101)');
    await shop.same('INSERT INTO t_order (order_id, user_id) VALUES (102, DEFAULT), (103, NULL)');
    await shop.same('INSERT INTO t_item DEFAULT VALUES');
  });

  test('a statement that fails on one shard changes none', async () => {
    await shop.fails('INSERT INTO t_event (id) VALUES (40), (41), (42), (5)');
    await shop.fails('UPDATE t_item SET qty = qty - 1 WHERE item_id = 48 OR qty > 1');
    await shop.fails("INSERT INTO t_user (user_id, code) VALUES (50, 'PT'), (51, 'XX')");
    await shop.fails("INSERT INTO t_event (id) VALUES (43), ('x')");
    await shop.fails('INSERT INTO t_event VALUES (44, 1), (45)');
    await shop.fails("DELETE FROM t_country WHERE code = 'KE'");
  });

  test('updates, deletes and upserts', async () => {
    await shop.same(
      "UPDATE t_order SET status = 'x', user_id = user_id WHERE amount > 10 RETURNING t_order.order_id",
    );
    await shop.same(
      'UPDATE t_order o SET amount = 1 FROM t_user u WHERE u.user_id = o.user_id AND u.mood = $1',
      ['sad'],
    );
    await shop.same(
      'DELETE FROM t_item WHERE NOT EXISTS (SELECT FROM t_order o WHERE o.user_id = t_item.user_id)',
    );
    await shop.same(
      "INSERT INTO t_tag VALUES ('a', 1), ('b', 2), ('A', 3) ON CONFLICT (tag) DO UPDATE SET uses = t_tag.uses + excluded.uses, tag = excluded.tag RETURNING *",
    );
    await shop.same(
      'INSERT INTO t_order VALUES (1, 2), (200, 3) ON CONFLICT ON CONSTRAINT order_key DO NOTHING',
    );
    await shop.same('INSERT INTO t_event VALUES (1), (2), (60) ON CONFLICT DO NOTHING');
  });

  test('broadcast copies agree, even on the time', async () => {
    await shop.same(
      "INSERT INTO t_country (code, name) VALUES ('EC', 'Ecuador'), ('EE', 'Estonia') RETURNING code",
    );
    await shop.same("INSERT INTO t_country VALUES ('FI')");
    await shop.same(
      "INSERT INTO t_country VALUES ('SE', 'Sweden', 0, DEFAULT), ('NO', 'Norway', 0, CURRENT_TIMESTAMP(3))",
    );
    await shop.same("UPDATE t_country SET seen = now(), rate = 1 WHERE code = 'JP'");
    await shop.same("UPDATE t_country SET seen = DEFAULT WHERE code = 'PT'");
    await shop.same(
      'UPDATE t_country a SET rate = b.rate + 1 FROM t_country b WHERE b.code = a.code',
    );
    await shop.same("SELECT code, rate, seen > now() - interval '1 minute' FROM t_country");
  });

  test('inserts whose rows have to be worked out first', async () => {
    await shop.same('INSERT INTO t_event VALUES (70), ((SELECT 71))');
    await shop.same('INSERT INTO t_event VALUES ((ROW(72, 3)).*)');
    await shop.same('INSERT INTO t_event SELECT 73');
    await shop.same("INSERT INTO t_country (VALUES ('A2'))");
    await shop.same("INSERT INTO t_country SELECT 'A3'");
    await shop.same('INSERT INTO t_note (body) SELECT status FROM t_order ORDER BY order_id');
    await shop.same('UPDATE t_country SET name = (SELECT max(body) FROM t_note)');
  });

  test('updates and deletes whose rows have to be selected first', async () => {
    await shop.same('UPDATE t_event SET id = 80 WHERE id = 1');
    await shop.same('UPDATE t_order SET user_id = 5 WHERE user_id = 14 RETURNING *');
    await shop.same('WITH gone AS (DELETE FROM t_event WHERE id > 70 RETURNING id) TABLE gone');
    await shop.same('UPDATE t_country SET rate = (SELECT random())');
    await shop.same('UPDATE t_country a SET rate = least(b.rate, 0) FROM t_country b');
    await shop.same(
      'DELETE FROM t_country WHERE code IN (SELECT code FROM t_country ORDER BY code LIMIT 1)',
    );
  });

  test.each([
    ['INSERT INTO t_event VALUES (70.5)', /cannot be decided/],
    ["INSERT INTO t_tag VALUES ('12345678  ')", /cannot be decided/],
    ["INSERT INTO t_country VALUES ('A1', 'now', 1, 'Now')", /'now'/],
    ["UPDATE t_country SET seen = 'now()'", /'now'/],
    ["INSERT INTO t_country SELECT 'A4', 'x', 1, n FROM now() n", /in FROM/],
    ["UPDATE t_country SET rate = 't_country'::regclass::int", /regclass/],
    ['INSERT INTO t_event VALUES (1) ON CONFLICT (id) DO UPDATE SET id = 70', /sharding key/],
    ["DELETE FROM t_order WHERE ctid = '(0,1)'", /system column/],
  ])('refuses %s', (sql, reason) => shop.refuses(sql, reason));

  const psql = (endpoint, input) => runTool('psql', endpoint, ['-At'], { input });
  async function sameInPsql(input) {
    const [actual, expected] = [await psql(shop.subject, input), await psql(shop.reference, input)];
    const sorted = ({ stdout, stderr }) => ({ stdout: stdout.split('\n').sort(), stderr });
    expect(sorted(actual)).toEqual(sorted(expected));
    return actual;
  }

  test('COPY FROM is split by shard', async () => {
    const rows = Array.from({ length: 30_000 }, (_, n) => `${n + 1000}\t${n % 7}\t\\N\n`).join('');
    expect((await sameInPsql(`COPY t_event FROM STDIN;\n${rows}\\.\n`)).stdout).toBe(
      'COPY 30000\n',
    );
    await sameInPsql(
      'COPY t_tag (uses, tag) FROM STDIN (FORMAT csv, HEADER);\nn,t\n1,"x,""y"\n2,"l\nm"\n\\.\n',
    );
    await sameInPsql(
      'COPY t_country FROM STDIN;\nBR\tBrazil\t1\t\\N\n\\.\nCOPY t_note (body) FROM STDIN;\nhi\n\\.\n',
    );
    await shop.same(`SELECT * FROM t_tag WHERE tag IN ('x,"y', E'l\\nm')`);
    await shop.same('DELETE FROM t_event WHERE id >= 1000');
  });

  test('a bad COPY stores nothing, and names the line of the input', async () => {
    const { stderr } = await sameInPsql(
      'COPY t_event (id, user_id) FROM STDIN;\n80\t1\n81\t1\n82\t1\n83\tx\n\\.\n',
    );
    expect(stderr).toMatch(/COPY t_event, line 4/);
    await sameInPsql('COPY t_event (id) FROM STDIN;\n80\nxx\n\\.\nCOPY t_event FROM STDIN;\n\\.\n');
  });

  test('COPY cannot leave copies with different times', async () => {
    const { stderr } = await psql(shop.subject, 'COPY t_country FROM STDIN;\nB3\tx\t1\tnow\n\\.\n');
    expect(stderr).toMatch(/Shardloom cannot run the word 'now'/);
  });

  test('COPY TO has one header', async () => {
    const { stdout } = await sameInPsql('COPY t_user TO STDOUT (FORMAT csv, HEADER);');
    expect(stdout).toMatch(/^user_id,name/);
    await sameInPsql(
      'COPY (SELECT sku FROM t_item WHERE qty > 1) TO STDOUT CSV HEADER; COPY t_note TO STDOUT;',
    );
  });
});
