import { describe, expect, test } from 'vitest';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { useShop as useMysqlShop } from '../mysql/shop.ts';
import { useShop } from '../shop.ts';
import { answered, failed, fixture, refused, rules, watched, written } from './writes.ts';

const rounds = 12;

describe.each(await findEngines())('writes across shards on $name', (engine) => {
  const { name, protocol } = engine;
  const options = { rules, fixture: fixture(protocol), before };
  /** Only a table that was there already can have triggers. */
  async function before(shards) {
    for (const node of [0, 1, 2, 3])
      await queryOnce(engine, shards[node % 2], ...watched(protocol, node));
  }
  const shop = protocol === 'mysql' ? useMysqlShop(name, options) : useShop(options);
  const marked = (sql) => (protocol === 'mysql' ? sql.replace(/\$\d/g, '?') : sql);

  async function expectSameRows(sql) {
    for (const table of written.filter((it) => new RegExp(`\\b${it}\\b`).test(sql)))
      await shop.same(`SELECT * FROM ${table}`, []);
  }

  test.each(answered[name].map((it) => [it].flat()))('%s', async (sql, params) => {
    await shop.same('BEGIN');
    try {
      await shop.same(marked(sql), Array.isArray(params) ? params : undefined);
      await expectSameRows(sql);
    } finally {
      await shop.oracle.subject.query('ROLLBACK');
      await shop.oracle.reference.query('ROLLBACK');
    }
  });

  test.each(failed[protocol])('fails as a whole: %s', async (sql) => {
    await shop.fails(sql);
    await expectSameRows(sql);
    if (protocol !== 'mysql') return;
    // Here a transaction goes on after a failed statement.
    await shop.same('BEGIN');
    await shop.fails(sql);
    await shop.same('COMMIT');
    await expectSameRows(sql);
  });

  test.each(refused[protocol])('refuses %s', (sql, reason) => shop.refuses(sql, reason));

  test('a read-only transaction rejects an insert of no rows', async () => {
    const client = await engine.connect(shop.subject);
    await client.query('START TRANSACTION READ ONLY');
    const inserting = client.query('INSERT INTO heap SELECT id, id FROM acct WHERE code < 0');
    await expect(inserting).rejects.toThrow(/read.only transaction/i);
    client.close();
  });

  test.runIf(name === 'mysql')('JSON that its text would change is not copied', async () => {
    await shop.refuses(
      'INSERT INTO odd (id, j) SELECT id + 9, JSON_ARRAY(total) FROM acct',
      /JSON/,
    );
    await shop.same('BEGIN');
    await shop.same('INSERT INTO odd (id, j) SELECT id + 9, JSON_ARRAY(name, code) FROM acct');
    await shop.same("INSERT INTO odd (id, j) SELECT id + 30, concat('[', total, ']') FROM acct");
    await shop.same('UPDATE odd SET j = JSON_ARRAY(1.50) WHERE id = 2');
    await shop.refuses('UPDATE odd SET id = 3 WHERE id = 2', /JSON/);
    await expectSameRows('odd');
    await shop.same('ROLLBACK');
  });

  test.runIf(protocol !== 'mysql')('no view or routine sees a write inside WITH', async () => {
    await shop.same(`CREATE VIEW noted AS SELECT * FROM note;
      CREATE FUNCTION counted() RETURNS bigint LANGUAGE sql STABLE AS 'SELECT count(*) FROM noted'`);
    const emptying = (table) => `WITH a AS (DELETE FROM ${table}), b AS (DELETE FROM heap)`;
    await shop.refuses(`${emptying('note')} SELECT * FROM noted`, /view or routine/);
    await shop.refuses(`${emptying('note')} SELECT counted()`, /view or routine/);
    await shop.refuses(`${emptying('noted')} SELECT * FROM note`, /finds in "note"/);
    await shop.same(`BEGIN; ${emptying('bag')} SELECT counted() FROM noted; ROLLBACK`);
  });

  test.runIf(protocol === 'mysql')('ZEROFILL pads only what is copied to a TEXT', async () => {
    await shop.same('CREATE TABLE made (id int PRIMARY KEY, z int(4) zerofill, s char(9), t text)');
    await shop.same('INSERT INTO made (id, z) VALUES (1, 7), (2, 8)');
    await shop.same('INSERT INTO made SELECT id + 5, z, z, z FROM made');
    await shop.same('SELECT * FROM made');
    await shop.same('DROP TABLE made');
  });

  test('a row stays if a trigger or foreign key would react to its deletion', async () => {
    await shop.same(`CREATE TABLE made (id int, n int, PRIMARY KEY (id, n),
      FOREIGN KEY (id) REFERENCES acct (id) ON DELETE CASCADE)`);
    await shop.refuses('UPDATE acct SET id = 20 WHERE id = 9', /"made" has a foreign key/);
    await shop.same('UPDATE acct SET id = 9, code = 0 WHERE id = 9');
    await shop.same('DROP TABLE made');
    await shop.refuses('UPDATE watched SET id = 2', /triggers/);
  });

  test.runIf(protocol === 'mysql')(
    'a move stamps its rows, and heeds safe update mode',
    async () => {
      const own = await shop.session({ flags: ['-FOUND_ROWS'] });
      await own.same(`CREATE TABLE made (id int PRIMARY KEY, n int,
      seen timestamp NULL DEFAULT '2020-01-01' ON UPDATE CURRENT_TIMESTAMP)`);
      await own.same('INSERT INTO made (id, n) VALUES (1, 1), (2, 2)');
      await own.same('UPDATE made SET id = n * n');
      await own.same("SELECT id, seen > '2021-01-01' FROM made");
      await own.same('SET sql_safe_updates = 1');
      await own.refuses('UPDATE made SET id = 7 WHERE n = 1', /safe update/);
      await own.fails('UPDATE rate SET factor = 0');
      await own.same('UPDATE made SET id = 7 WHERE id = 1');
      await own.same('DROP TABLE made');
    },
  );

  test.runIf(protocol === 'mysql')('a time that its text would change is not copied', async () => {
    await queryOnce(
      engine,
      shop.reference,
      "INSERT INTO mysql.time_zone VALUES (9001, 'N')",
      "INSERT INTO mysql.time_zone_name VALUES ('Fold', 9001)",
      "INSERT INTO mysql.time_zone_transition_type VALUES (9001, 0, 3600, 1, 'S'), (9001, 1, 0, 0, 'W')",
      'INSERT INTO mysql.time_zone_transition VALUES (9001, 1000000, 0), (9001, 1704067200, 1)',
    );
    const own = await shop.session();
    await own.same("SET time_zone = '+00:00'");
    await own.same("UPDATE odd SET t = '2024-01-01 00:30:00' WHERE id = 2");
    await own.same("SET time_zone = 'Fold'");
    await own.refuses('UPDATE odd SET id = 4 WHERE id = 2', /clocks go back/);
    await own.refuses('INSERT INTO odd (id, t) SELECT id + 5, t FROM odd', /clocks go back/);
    await own.same('UPDATE odd SET id = 3 WHERE id = 1');
  });

  /** Has a client for each list run it at the same time, and repeat what a conflict undid. */
  async function race(...lists) {
    const run = async (statements) => {
      const client = await engine.connect(shop.subject);
      const retry = (sql) =>
        client.query(sql).catch((error) => {
          if (!/^40(001|P01)$/.test(error.sqlState ?? error.code)) throw error;
          return retry(sql);
        });
      for (const sql of statements) await retry(sql);
      client.close();
    };
    await Promise.all(lists.map(run));
  }
  const times = (sql) => Array.from({ length: rounds }, (_, n) => sql.replaceAll('#', n));
  const numbers = async (sql) => (await queryOnce(engine, shop.subject, sql)).flat().map(Number);

  test('writers lose nothing to each other, even while rows move', async () => {
    await shop.same('UPDATE entry SET acct = 1, amount = 0 WHERE id = 1');
    const limited = protocol === 'mysql' ? 'ORDER BY id LIMIT 1' : '';
    await race(
      times('UPDATE entry SET acct = acct % 9 + 1, amount = amount + 1 WHERE id = 1'),
      times('UPDATE entry SET amount = amount + 1 WHERE id = 1'),
      times(
        `UPDATE entry SET amount = amount + 1 WHERE id IN (SELECT ref FROM log WHERE ref < 2) ${limited}`,
      ),
    );
    expect(await numbers('SELECT acct, amount FROM entry WHERE id = 1')).toEqual([
      (rounds % 9) + 1,
      3 * rounds,
    ]);
  });

  test('copies stay alike when concurrent writes read tables', async () => {
    await race(
      times('INSERT INTO rate VALUES (100 + #, 0)'),
      times('UPDATE rate SET factor = factor + 1 WHERE code > 0'),
      times('UPDATE rate SET factor = factor + (SELECT min(id) FROM acct) WHERE code = 1'),
      times('INSERT INTO bag SELECT 100 + #, sum(factor) FROM rate'),
      times('UPDATE bag SET factor = factor + (SELECT count(*) FROM rate) WHERE code > 1'),
    );
    expect(await numbers('SELECT factor FROM rate WHERE code = 1')).toEqual([11 + 2 * rounds]);
    for (const table of ['rate', 'bag']) {
      const [home, other] = await shop.onShards(`SELECT * FROM ${table} ORDER BY 1, 2`);
      expect(other).toEqual(home);
    }
  });
});
