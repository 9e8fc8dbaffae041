import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { dealLayouts, layouts, values } from '../layouts.ts';
import { flavours, rows, useShop } from './shop.ts';

const fixture = [
  'CREATE TABLE t_event (id int AUTO_INCREMENT PRIMARY KEY, body varchar(9))',
  `CREATE TABLE t_order (order_id bigint AUTO_INCREMENT PRIMARY KEY, user_id int, sku char(1),
     qty int DEFAULT 1, UNIQUE (user_id, sku)) AUTO_INCREMENT = 1000`,
  'CREATE TABLE t_item (order_id bigint, user_id int DEFAULT 5)',
  `CREATE TABLE t_copy (id int AUTO_INCREMENT PRIMARY KEY, token char(36), chance double,
     salt varbinary(8), name varchar(9) CHARACTER SET utf8mb4)`,
];
const cases = dealLayouts(flavours);

describe.each(cases)('AUTO_INCREMENT on %s with %s', (flavour, layout) => {
  const shop = useShop(flavour, { rules: layouts[layout], fixture });
  async function agree(table, ...statements) {
    for (const sql of statements) {
      await shop.same(sql);
      await shop.same('SELECT LAST_INSERT_ID()');
    }
    await shop.same(`SELECT * FROM ${table}`);
  }

  test('rows that are asked for by their ids come in that order, as TypeORM assumes', async () => {
    const table = 't_item';
    await shop.same(`DROP TABLE ${table}`);
    await shop.same(
      `CREATE TABLE ${table} (Id int, user_id int, order_id bigint, PRIMARY KEY (id, user_id))`,
    );
    await shop.same(`INSERT INTO ${table} VALUES ${values(9, (n) => [n, (n * 5) % 7, -n])}`);
    for (const sql of [
      `SELECT order_id AS id FROM ${table} WHERE id IN (8, 1, 2, 3, 4) AND user_id IN (1, 3, 5, 6) -- end`,
      `SELECT * FROM ${table} i WHERE ((i.id = 3 AND user_id = 1) OR (id = 1 AND user_id = 5) OR (id = 2 AND user_id = 3) OR (id = 4 AND user_id = 6)) AND order_id < 0`,
    ]) {
      const [actual, expected] = await Promise.all(
        [shop.oracle.subject, shop.oracle.reference].map(async (db) => (await db.query(sql))[0]),
      );
      expect(actual.length).toBeGreaterThan(3);
      expect(actual).toEqual(expected);
    }
    await shop.same(`DROP TABLE ${table}`);
    await shop.same(fixture[2]);
  });

  test('a key may be left out or be DEFAULT, NULL or 0', async () => {
    await agree(
      't_event',
      `INSERT INTO t_event (body) VALUES ${values(7, (n) => [n])}`,
      "INSERT INTO t_event VALUES (NULL, 'a'), (DEFAULT, 'b'), (0, 'c')",
      "INSERT INTO t_event SET body = 'set'",
      "INSERT INTO t_event SET id = NULL, body = 'null'",
      'INSERT INTO t_event () VALUES (), ()',
      'INSERT INTO t_event VALUES ()',
      "INSERT INTO t_event VALUES (50, 'own')",
      "INSERT INTO t_event VALUES (20, 'x'), (NULL, 'y'), (21, 'z'), (NULL, 'w')",
      "INSERT INTO t_event VALUES (NULL, 'x'), (100, 'y'), (NULL, 'z')",
      "REPLACE INTO t_event (body) VALUES ('next')",
      "INSERT INTO t_event VALUES (200 + 1, 'sum'), (NULLIF(1, 1), 'null')",
    );
    await shop.same('INSERT INTO t_event VALUES (?, ?), (?, ?)', [null, 'p', null, 'q']);
    await shop.fails('INSERT INTO t_event VALUES (NULL)');
    await agree('t_event', 'TRUNCATE t_event', "INSERT INTO t_event (body) VALUES ('first')");
  });

  test('the session has its say in the numbers', async () => {
    const { same } = await shop.session();
    await same("SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO', auto_increment_increment = 5");
    await same("INSERT INTO t_event VALUES (0, 'zero')");
    await same("INSERT INTO t_event (body) VALUES ('a'), ('b')");
    await same('SELECT * FROM t_event');
  });

  test('upserts, rollbacks and updates leave the count as they would on one database', async () => {
    await agree(
      't_order',
      "INSERT INTO t_order (user_id, sku) VALUES (1, 'a'), (2, 'a')",
      "INSERT INTO t_order (user_id, sku) VALUES (1, 'a') ON DUPLICATE KEY UPDATE qty = qty + 1",
      "INSERT INTO t_order (user_id, sku) VALUES (3, 'a') ON DUPLICATE KEY UPDATE qty = qty + 1",
      "INSERT IGNORE INTO t_order (user_id, sku) VALUES (2, 'a')",
      'BEGIN',
      "INSERT INTO t_order (user_id, sku) VALUES (4, 'a')",
      'ROLLBACK',
      'UPDATE t_order SET order_id = order_id + 500 WHERE user_id = 3',
      "INSERT INTO t_order (user_id, sku) VALUES (4, 'a')",
    );
    await agree('t_item', 'INSERT INTO t_item (order_id) VALUES (LAST_INSERT_ID())');
    await shop.same('SELECT * FROM t_order WHERE order_id = LAST_INSERT_ID()');

    const { subject } = shop.oracle;
    const sql = "INSERT IGNORE INTO t_order (user_id, sku) VALUES (1, 'a'), (6, 'a'), (7, 'a')";
    const [{ insertId }] = await subject.query(sql);
    expect(await rows(subject, 'SELECT order_id FROM t_order WHERE user_id = 6')).toEqual([
      [String(insertId)],
    ]);
  });

  test('a failed insert does not use the numbers up', async () => {
    await shop.same('TRUNCATE t_event');
    await expect(
      shop.oracle.subject.query('INSERT INTO t_event VALUES (99999999999, 1)'),
    ).rejects.toThrow();
    await shop.fails("INSERT INTO t_event VALUES (2147483647, 'much too long')");
    await agree('t_event', "INSERT INTO t_event (body) VALUES ('next')");
  });

  test('no id is given twice around a TRUNCATE, or after another proxy has lowered the count', async () => {
    const [admin, ...clients] = await Promise.all(Array.from({ length: 5 }, () => shop.connect()));
    const insert = (client, n) => client.query(`INSERT INTO t_order (user_id) VALUES (${n})`);
    const repeated = async () => {
      const [[all, different]] = await rows(
        admin,
        'SELECT count(*), count(DISTINCT order_id) FROM t_order',
      );
      return all - different;
    };
    const loop = async (client, n) => {
      for (let round = 0; round < 25; round++) await insert(client, n);
    };
    await Promise.all([
      ...clients.map(loop),
      insert(admin, 1).then(() => admin.query('TRUNCATE t_order')),
    ]);
    expect(await repeated()).toBe(0);

    await admin.query('DELETE FROM t_order');
    const home = await shop.connect({}, shop.shards[0]);
    await home.query('UPDATE shardloom_sequence SET next_value = 1');
    await admin.query('INSERT INTO t_order (order_id, user_id) VALUES (1, 1)');
    await insert(admin, 2);
    expect(await repeated()).toBe(0);
  });

  test('a load numbers its rows', async () => {
    const client = await shop.connect();
    await client.query('TRUNCATE t_event');
    const load = async (list, data) => {
      const sql = `LOAD DATA LOCAL INFILE 'x' INTO TABLE t_event FIELDS TERMINATED BY ',' ${list}`;
      return (
        await client.query({ sql, infileStreamFactory: () => Readable.from([Buffer.from(data)]) })
      )[0];
    };
    expect(await load('IGNORE 1 LINES (body)', 'body\na\nb\n')).toMatchObject({
      insertId: 0,
      affectedRows: 2,
    });
    await load('', '10,c\n\\N,d\n');
    expect(await rows(client, 'SELECT * FROM t_event ORDER BY id')).toEqual([
      [1, 'a'],
      [2, 'b'],
      [10, 'c'],
      [11, 'd'],
    ]);
  });

  test('clients that insert at once get runs of their own, even under table locks', async () => {
    const clients = await Promise.all(Array.from({ length: 8 }, () => shop.connect()));
    const insert = async (client, n) =>
      (await client.query(`INSERT INTO t_event (body) VALUES ${values(3, () => [`'c${n}'`])}`))[0]
        .insertId;
    for (const [n, id] of (await Promise.all(clients.map(insert))).entries()) {
      const stored = await rows(
        clients[0],
        `SELECT id FROM t_event WHERE body = 'c${n}' ORDER BY id`,
      );
      expect(stored.flat()).toEqual([id, id + 1, id + 2]);
    }
    await clients[0].query('TRUNCATE t_event');
    await clients[0].query('LOCK TABLES t_event WRITE');
    expect((await clients[0].query('INSERT INTO t_event VALUES ()'))[0].insertId).toBe(1);
    await clients[0].query('ALTER TABLE t_event AUTO_INCREMENT = 70');
    expect((await clients[0].query('INSERT INTO t_event VALUES ()'))[0].insertId).toBe(70);
    await clients[0].query('UNLOCK TABLES');
  });

  test('every copy gets the same ids and volatile values', async () => {
    const { subject } = shop.oracle;
    const row = () => ['UUID()', 'RAND()', 'RANDOM_BYTES(8)', "CONCAT('é\\'', FLOOR(RAND() * 9))"];
    await subject.query(`INSERT INTO t_copy (token, chance, salt, name) VALUES ${values(6, row)}`);
    await subject.execute(
      'UPDATE t_copy SET chance = RAND() + id, name = token IS NULL WHERE id > ?',
      [4],
    );
    await subject.query('DELETE FROM t_copy ORDER BY RAND() LIMIT 2');
    const [first, second] = await shop.onShards('SELECT * FROM t_copy ORDER BY id');
    expect(first).toHaveLength(4);
    expect(second).toEqual(first);
  });
});
