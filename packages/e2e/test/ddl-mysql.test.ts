import {
  findDumpPrograms,
  findMariadbClient,
  runMariadb,
  runMysqlProgram,
} from '@shardloom/testkit';
import { afterEach, describe, expect, test } from 'vitest';
import { dealLayouts, layouts, values } from './layouts.ts';
import { flavours, rows, useShop } from './mysql/shop.ts';

const client = findMariadbClient();
const cases = dealLayouts(flavours);

/** A dump has t_item before the t_user that it refers to. */
const original = [
  'CREATE TABLE t_country (id int AUTO_INCREMENT PRIMARY KEY, code char(2) UNIQUE)',
  `CREATE TABLE t_user (user_id bigint AUTO_INCREMENT PRIMARY KEY, country int COMMENT 'home',
     FOREIGN KEY (country) REFERENCES t_country (id)) AUTO_INCREMENT = 3 COMMENT 'people'`,
  `CREATE TABLE t_item (id int AUTO_INCREMENT PRIMARY KEY, user_id bigint, qty int, CHECK (qty > 0),
     CONSTRAINT buyer FOREIGN KEY (user_id) REFERENCES t_user (user_id))`,
  'CREATE SQL SECURITY INVOKER VIEW bought AS SELECT user_id, sum(qty) AS total FROM t_item GROUP BY user_id',
  "INSERT INTO t_country (code) VALUES ('PT'), ('KE')",
  `INSERT INTO t_user (country) VALUES ${values(6, (n) => [1 + (n % 2)])}`,
  `INSERT INTO t_item (user_id, qty) VALUES ${values(9, (n) => [3 + (n % 6), n])}`,
  'ALTER TABLE t_item AUTO_INCREMENT = 500',
];

describe.each(cases)('DDL on %s, sharding %s', (flavour, layout) => {
  const shop = useShop(flavour, { rules: layouts[layout], fixture: [] });
  const all = async (...statements) => {
    for (const sql of statements) await shop.same(sql);
  };
  afterEach(() => shop.same('DROP TABLE IF EXISTS t_child, t_new'));

  test.runIf(client)(
    'a dump of one database is restored',
    async () => {
      for (const sql of original) await shop.oracle.reference.query(sql);
      const program = (await findDumpPrograms(flavour)).at(-1);
      const dump = await runMysqlProgram(program, shop.reference, [shop.reference.database]);
      expect(await runMariadb(shop.subject, [], { input: dump.stdout })).toMatchObject({
        status: 0,
        stderr: '',
      });

      const home = await shop.connect({}, shop.shards[0]);
      for (const table of ['t_country', 't_user', 't_item']) {
        const shown = async (on) =>
          (await rows(on, `SHOW CREATE TABLE ${table}`))[0][1].replace(
            / AUTO_INCREMENT=\d+| CHARACTER SET \w+| COLLATE \w+/g,
            '',
          );
        expect(await shown(home)).toBe(await shown(shop.oracle.reference));
        await shop.same(`SELECT * FROM ${table} ORDER BY 1`);
      }
      await all(
        'INSERT INTO t_item (user_id, qty) VALUES (3, 1), (4, 1)',
        'ALTER ALGORITHM = MERGE VIEW bought AS SELECT user_id FROM t_item',
        'DROP VIEW bought',
      );
      await shop.fails('INSERT INTO t_item (user_id, qty) VALUES (99, 1)');
    },
    120_000,
  );

  test('a table is copied and renamed, and keeps its parts and its count', async () => {
    await all(
      'CREATE TABLE t_new (id int AUTO_INCREMENT PRIMARY KEY, a int, KEY one (a), KEY (a, id), CONSTRAINT positive CHECK (a > 0))',
      'INSERT INTO t_new (a) VALUES (1), (2), (3)',
      'RENAME TABLE t_new TO t_child',
      'CREATE TABLE t_new LIKE t_child',
      'INSERT INTO t_new (a) VALUES (1)',
      'ALTER TABLE t_new DROP KEY one, DROP KEY a',
      'DROP TABLE t_new',
      'ALTER TABLE t_child DROP KEY one, DROP CONSTRAINT positive, RENAME TO t_new',
      'INSERT INTO t_new (a) VALUES (0)',
      'SELECT * FROM t_new ORDER BY id',
    );
    await shop.refuses('RENAME TABLE t_new TO t_plain', /sharded and the other unsharded/);
    for (const verb of ['CHECK', 'OPTIMIZE', 'ANALYZE']) {
      const report = await rows(shop.oracle.subject, `${verb} TABLE t_new`);
      expect(report.at(-1)).toEqual(['shop.t_new', verb.toLowerCase(), 'status', 'OK']);
    }
  });

  test.runIf(flavour === 'mariadb')('a default may name a sequence, which only home has', () =>
    all(
      'CREATE SEQUENCE tickets',
      'CREATE TABLE t_new (id int, n int DEFAULT (NEXT VALUE FOR tickets))',
      'INSERT INTO t_new VALUES (1, 5), (2, 6), (3, 7)',
      'SELECT * FROM t_new ORDER BY id',
    ),
  );

  test('a sharding key is defined again, unless rows would have to move', async () => {
    await all(
      'CREATE TABLE t_new (id smallint PRIMARY KEY)',
      'INSERT INTO t_new VALUES (0), (1), (2)',
    );
    const counted = 'ALTER TABLE t_new MODIFY id int NOT NULL AUTO_INCREMENT';
    await expect(shop.oracle.subject.query(counted)).rejects.toThrow(
      /would change stored values of id/,
    );
    await all('DELETE FROM t_new WHERE id = 0', counted, 'INSERT INTO t_new VALUES (NULL), (NULL)');
    await shop.same('SELECT * FROM t_new WHERE id IN (1, 4) ORDER BY id');
    await shop.refuses('ALTER TABLE t_new MODIFY id bigint', /could move rows/);
    await shop.refuses('ALTER TABLE t_new CHANGE id other int', /sharding key/);
    await shop.refuses('CHECKSUM TABLE shardloom_sequence', /its own/);
  });
});
