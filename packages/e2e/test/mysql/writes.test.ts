import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { flavours, rows, useShop } from './shop.ts';

describe.each(flavours)('writes on %s', (flavour) => {
  const shop = useShop(flavour);
  async function agree(table, ...statements) {
    for (const sql of statements) await shop.same(sql);
    await shop.same(`SELECT * FROM ${table}`);
  }
  const load = (client, sql, data) =>
    client.query({ sql, infileStreamFactory: () => Readable.from([Buffer.from(data)]) });

  test('every form of insert finds its shards', () =>
    agree(
      't_tag',
      "INSERT t_tag SET uses = 1, t_tag.tag = 'set'",
      "INSERT IGNORE INTO t_tag VALUE ('a', 9), ('new', 9), ('A ', 9)",
      "REPLACE INTO t_tag VALUES ('é', 20), ('other', 21)",
      "INSERT INTO t_tag VALUES ('7', 1), ('8', 2), ('A', 0) ON DUPLICATE KEY UPDATE tag = VALUES(tag), uses = t_tag.uses + VALUES(uses)",
    ));

  test('a split insert sums up as one would', async () => {
    const sql = "INSERT IGNORE INTO t_tag VALUES ('a', 1), ('b', 2), ('c', 3), ('g', 4), ('m', 5)";
    const [[ours], [theirs]] = [
      await shop.oracle.subject.query(sql),
      await shop.oracle.reference.query(sql),
    ];
    expect(ours).toEqual({ ...theirs, serverStatus: ours.serverStatus });
  });

  test('updates and deletes, joined too', () =>
    agree(
      't_item',
      'UPDATE t_item SET qty = qty + 1 WHERE order_id < 5',
      'UPDATE t_item SET qty = 9 WHERE user_id = 2 ORDER BY item_id LIMIT 2',
      "UPDATE t_item JOIN t_user USING (user_id) SET t_item.sku = 'u' WHERE mood = 'sad'",
      'DELETE t_item FROM t_user u, t_item WHERE u.user_id = t_item.user_id AND u.code IS NULL',
      'DELETE FROM i USING t_item i LEFT JOIN t_user u USING (user_id) WHERE u.user_id IS NULL',
    ));

  test('what would misplace or duplicate rows is refused', async () => {
    await shop.refuses('UPDATE t_item SET qty = 1 WHERE rand() < 2 LIMIT 1', /no primary key/);
    await shop.refuses('UPDATE t_item i, t_country SET i.USER_ID = 1', /no primary key/);
    await shop.refuses("INSERT INTO t_user (user_id) VALUES ('7x')", /cannot be decided/);
    await shop.refuses('UPDATE t_event SET _rowid = 101 WHERE id = 4', /no column/);
    await shop.refuses('DELETE IGNORE FROM t_country', /IGNORE/);
    await shop.refuses('UPDATE IGNORE t_country SET code = 1', /IGNORE/);
    await shop.refuses('ALTER TABLE t_tag CONVERT TO CHARACTER SET latin1', /sharding key/);
  });

  test('copies get one time, and one random value', async () => {
    await shop.same('UPDATE t_country SET rate = (SELECT rand())');
    await shop.same("UPDATE t_user u JOIN t_country c USING (code) SET u.name = 'x', c.name = 'y'");
    await shop.oracle.subject.query("INSERT INTO t_country (code) VALUES ('BR')");
    await shop.oracle.subject.query("UPDATE t_country SET rate = 0.5 WHERE code = 'JP'");
    const [first, second] = await shop.onShards(
      'SELECT code, rate, CAST(seen AS char) FROM t_country ORDER BY code',
    );
    expect(first).toEqual(second);
    await shop.oracle.subject.query('CREATE TABLE t_copy (n int)');
    await shop.oracle.subject.query('INSERT INTO t_copy VALUES (1)');
    await shop.oracle.subject.query(
      'ALTER TABLE t_copy ADD made datetime(6) NOT NULL DEFAULT now(6)',
    );
    expect(
      new Set((await shop.onShards('SELECT CAST(made AS char) FROM t_copy')).flat(2)).size,
    ).toBe(1);
    const now = 'SELECT CAST(now(6) AS char)';
    expect(new Set((await rows(shop.oracle.subject, `${now} FROM t_order`)).flat()).size).toBe(1);
    expect(await rows(shop.oracle.subject, now)).not.toEqual(await rows(shop.oracle.subject, now));
  });

  test('a failed statement is undone on every shard, and its transaction goes on', async () => {
    const failing = 'INSERT INTO t_event (id) VALUES (100), (101), (102), (103), (9)';
    await shop.fails(failing);
    await agree('t_event', 'BEGIN', 'INSERT INTO t_event (id) VALUES (200)');
    await shop.fails(failing);
    await agree('t_event', 'INSERT INTO t_event (id) VALUES (201), (202)', 'COMMIT');
    await expect(
      shop.oracle.subject.query('INSERT INTO t_order (user_id, order_id) VALUES (2, 1)'),
    ).rejects.toThrow(/'2-1' for key '(t_order\.)?order_key'/);
  });

  test('every byte of a binary literal arrives', async () => {
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, n) => n));
    const escaped = Buffer.from(bytes.toString('latin1').replace(/['\\]/g, '\\$&'), 'latin1');
    const client = await shop.connect({ charset: 'binary' });
    const literal = `_binary '${escaped.toString('latin1')}'`;
    await client.query(
      `INSERT INTO t_user (user_id, photo) VALUES (50, ${literal}), (51, ${literal})`,
    );
    expect(await rows(client, 'SELECT photo FROM t_user WHERE user_id >= 50')).toEqual([
      [bytes],
      [bytes],
    ]);
    await client.query('DELETE FROM t_user WHERE user_id >= 50');
  });

  test('a counter takes only numbers that are certain', async () => {
    await shop.same('CREATE TABLE t_new (id int AUTO_INCREMENT PRIMARY KEY, body longblob, n int)');
    await shop.same('INSERT INTO t_new (id) VALUES (4), (9), (5)');
    for (const id of ['0.4', "'7x'"])
      await shop.refuses(`INSERT INTO t_new (id) VALUES (${id})`, /"id"/);
    await shop.same('INSERT INTO t_new (id) VALUES ((SELECT 0))');
  });

  test('a statement and a row over 16 MB pass both ways', async () => {
    const body = 'x'.repeat(17 * 2 ** 20);
    await shop.same(`INSERT INTO t_new (id, body) VALUES (20, '${body}'), (21, 'y')`);
    await shop.same('UPDATE t_new SET body = ? WHERE id = ?', [Buffer.from(body), 21]);
    await shop.same('SELECT body FROM t_new ORDER BY id');
    await shop.same('SELECT body FROM t_new WHERE id > ? ORDER BY id', [0]);
    await shop.same('TRUNCATE t_new');
  });

  test('LOAD DATA LOCAL is split by shard, and merged back in order', async () => {
    const lines = Array.from(
      { length: 30_000 },
      (_, n) => `${n},"a,""${'b'.repeat(300)}\n",${n + 1}\r\n`,
    );
    const sql = `LOAD DATA LOCAL INFILE 'rows.csv' INTO TABLE t_new FIELDS TERMINATED BY ',' ENCLOSED BY '"'
      LINES TERMINATED BY '\\r\\n' IGNORE 1 LINES (@n, body, id) SET n = @n * 2`;
    const data = ['n,body,id\r\n', ...lines].join('');
    const [[ours], [theirs]] = await Promise.all(
      [shop.oracle.subject, shop.oracle.reference].map((client) => load(client, sql, data)),
    );
    expect([ours.affectedRows, ours.info]).toEqual([30_000, theirs.info]);
    await shop.same('SELECT * FROM t_new ORDER BY n DESC');
    expect(await shop.onShards('SELECT count(*) FROM t_new_2')).toEqual([[[5000]], [[5000]]]);
  });

  test('a load with a row that has no shard leaves nothing', async () => {
    const sql = "LOAD DATA LOCAL INFILE 'x' INTO TABLE t_event (id)";
    await expect(load(shop.oracle.subject, sql, '300\n301\nseven\n')).rejects.toThrow(
      /cannot be decided/,
    );
    await agree('t_event');
  });

  test('DDL reaches every node, under the names that were typed', async () => {
    await agree(
      't_child',
      'CREATE TABLE t_child (id int, n int, KEY ByN (n), CONSTRAINT Parent FOREIGN KEY (id) REFERENCES t_new (id), CONSTRAINT Positive CHECK (n > 0)) /*! ENGINE = InnoDB */',
      'INSERT INTO t_child VALUES (1, 1), (2, 2)',
      'ALTER TABLE t_child ADD (a int DEFAULT 3, b int INVISIBLE), CHANGE n m bigint, DROP CONSTRAINT Positive, RENAME INDEX byn TO ByM',
      'CREATE UNIQUE INDEX once ON t_child (id, a)',
      'INSERT INTO t_child VALUES (3, -1, 4)',
      'SELECT * FROM t_child USE INDEX (ByM) ORDER BY 3 DESC, 1',
      'DROP INDEX ByM ON t_child',
      'DESCRIBE t_child',
      'SHOW CREATE TABLE t_child',
    );
    await shop.fails('INSERT INTO t_child (id) VALUES (999999)');
    await agree(
      't_child',
      'ALTER TABLE t_child DROP FOREIGN KEY Parent',
      'INSERT INTO t_child (id) VALUES (999999)',
    );
    await shop.refuses('ALTER TABLE t_child MODIFY id varchar(9)', /sharding key/);
    await shop.refuses('ALTER TABLE t_child ADD UNIQUE (m)', /strict-schema/);
    await shop.same('DROP TABLE t_child, t_new');
    await shop.refuses('CREATE TABLE t_new (id varchar(9))', /collation that equates/);
  });
});

describe.each(flavours)('shards of %s that are older than the proxy', (flavour) => {
  const triggers = {
    t_event: 'AFTER INSERT ON $ FOR EACH ROW INSERT INTO audit VALUES (NEW.id)',
    t_new: 'BEFORE INSERT ON $ FOR EACH ROW SET NEW.id = NEW.id + 1',
  };
  const shop = useShop(flavour, {
    fixture: [],
    async before(shards) {
      for (const shard of shards) {
        const client = await shop.connect({}, shard);
        await client.query('CREATE TABLE audit (id int)');
        for (const n of [0, 1, 2]) {
          await client.query(`CREATE TABLE t_tag_${n} (tag varchar(8) PRIMARY KEY)`);
          for (const [name, trigger] of Object.entries(triggers)) {
            await client.query(`CREATE TABLE ${name}_${n} (id int PRIMARY KEY)`);
            await client.query(
              `CREATE TRIGGER on_${name}_${n} ${trigger.replace('$', `${name}_${n}`)}`,
            );
          }
        }
      }
    },
  });

  test('their triggers and collations are taken into account', async () => {
    await shop.refuses('INSERT INTO t_event VALUES (1)', /another source's "audit"/);
    await shop.refuses('INSERT INTO t_new VALUES (1)', /sets the sharding key/);
    await shop.oracle.subject.query("INSERT INTO t_tag VALUES ('a'), ('B')");
    expect(
      await rows(shop.oracle.subject, "SELECT * FROM t_tag WHERE tag IN ('A', 'b') ORDER BY 1"),
    ).toEqual([['a'], ['B']]);
    await shop.refuses("REPLACE INTO t_tag VALUES ('A')", /different shards/);
  });
});
