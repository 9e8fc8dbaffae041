import { findDumpPrograms, runMysqlProgram } from '@shardloom/testkit';
import { describe, expect, test } from 'vitest';
import { mysqlSchema, physicalName } from '../catalog-schema.ts';
import { outputs, plainMysqlDump } from '../dumps.ts';
import { dealLayouts, layouts } from '../layouts.ts';
import { flavours, rows, useShop } from './shop.ts';

const cases = dealLayouts(flavours);
const text = (value) =>
  JSON.stringify(value, (_, v) => (v?.type === 'Buffer' ? Buffer.from(v.data).toString() : v));

describe.each(cases)('tools see one database on %s, %s', async (flavour, layout) => {
  const shop = useShop(flavour, { rules: layouts[layout], fixture: mysqlSchema });

  /** An answer or error of each side, with the plain database under the logical name. */
  async function alike(sql, project = (found) => found, method = 'query') {
    const ask = (client, database) =>
      client[method](sql.replaceAll('shop', database)).then(
        ([found]) => text(project(found)),
        ({ message }) => message,
      );
    const { subject, reference } = shop.oracle;
    const { database } = shop.reference;
    const expected = (await ask(reference, database)).replaceAll(database, 'shop');
    expect.soft(await ask(subject, 'shop'), sql).toBe(expected);
    return expected;
  }

  test('no view of information_schema and no SHOW has a physical name', async () => {
    const client = await shop.connect();
    const views = await rows(shop.oracle.reference, 'SHOW TABLES FROM information_schema');
    expect(views.length).toBeGreaterThan(70);
    const shown = `DATABASES, FULL TABLES, TABLE STATUS, OPEN TABLES, TRIGGERS, EVENTS, PROCEDURE STATUS, FUNCTION STATUS,
      CREATE DATABASE shop, CREATE VIEW v_large, CREATE TRIGGER trimmed, CREATE PROCEDURE notes, CREATE EVENT sweep,
      GRANTS, VARIABLES, STATUS`;
    for (const sql of [
      ...views.map(([name]) => `SELECT * FROM information_schema.${name}`),
      ...shown.split(',').map((subject) => `SHOW ${subject}`),
    ]) {
      const leaks = (await rows(client, sql)).map(text).filter((row) => physicalName.test(row));
      expect.soft(leaks.slice(0, 2), sql).toEqual([]);
    }
  });

  test('they show what a plain database has', async () => {
    const inOrder = (found) => found.map(text).sort();
    const engine = `information_schema.innodb_${flavour === 'mariadb' ? 'sys_' : ''}`;
    for (const sql of [
      'SHOW FULL TABLES',
      'SHOW CREATE DATABASE shop',
      'SHOW CREATE VIEW v_large',
      ...['t_user', 't_order', 't_item', 't_event'].map((name) => `SHOW CREATE TABLE shop.${name}`),
      'SHOW FULL COLUMNS FROM t_order FROM shop',
      'DESCRIBE t_user',
      'ANALYZE TABLE t_order, t_note',
      'CHECK TABLE t_note',
      'OPTIMIZE TABLE t_note',
      "SHOW OPEN TABLES WHERE `Database` = 'shop' AND `Table` = 't_country'",
      ...['columns', 'views'].map(
        (view) => `SELECT * FROM information_schema.${view} WHERE table_schema = 'shop'`,
      ),
      ...[
        'key_column_usage',
        'table_constraints',
        'referential_constraints',
        'check_constraints',
      ].map((view) => `SELECT * FROM information_schema.${view} WHERE constraint_schema = 'shop'`),
      `SELECT t.name, i.name AS i FROM ${engine}tables t JOIN ${engine}indexes i USING (table_id) WHERE t.name LIKE 'shop/%'`,
      `SELECT * FROM ${engine}foreign_cols WHERE id LIKE 'shop/%'`,
    ])
      expect(await alike(sql, inOrder), sql).toMatch(/^\[./);
    const session = await shop.session();
    await session.same(
      'CREATE TEMPORARY TABLE seen SELECT table_name FROM information_schema.tables WHERE table_schema = database()',
    );
    await session.same('SELECT * FROM seen');
    const only =
      (...names) =>
      (found) =>
        found.map((row) => names.map((name) => row[name]));
    await alike('SHOW INDEX FROM t_order', only('Table', 'Key_name', 'Column_name'));
    await alike('SHOW TRIGGERS', only('Trigger', 'Table'));
    await alike("SHOW FUNCTION STATUS WHERE Db = 'shop'", only('Db', 'Name'));
    for (const method of ['query', 'execute'])
      await alike(
        "SHOW TABLE STATUS LIKE 't\\_%'",
        only('Name', 'Auto_increment', 'Comment'),
        method,
      );
  });

  const options = [
    '--routines --triggers --events --hex-blob',
    '--single-transaction --databases --order-by-primary',
    // These change nothing in how rows are fetched, so one layout will do.
    ...(layout === 'databases and tables' ? ['--no-data', '--skip-extended-insert'] : []),
  ];
  const programs = await findDumpPrograms(flavour);
  test.each(programs.flatMap((program) => options.map((option) => [program, option])))(
    '%s %s',
    async (program, option) => {
      const [actual, expected] = await outputs(shop, (to) =>
        runMysqlProgram(program, to, ['--skip-comments', ...option.split(' '), to.database]),
      );
      expect(plainMysqlDump(actual)).toBe(plainMysqlDump(expected));
    },
  );

  test('a plan has logical names', async () => {
    const query = `SELECT * FROM t_order JOIN t_item t_item_9 USING (user_id, order_id)
                   WHERE t_order.user_id = 1 AND concat(status, '') <> 't_order_1'`;
    const forms = ['EXTENDED', 'FORMAT=JSON'];
    for (const form of flavour === 'mysql'
      ? ['', 'FORMAT=JSON', 'FORMAT=TREE', 'ANALYZE']
      : forms) {
      const client = shop.oracle.subject;
      const [binary] = await client.execute(`EXPLAIN ${form} ${query}`);
      const plan = text([
        binary,
        await rows(client, `EXPLAIN ${form} ${query}`),
        await rows(client, 'SHOW WARNINGS'),
      ]);
      expect(plan).toMatch(/\bt_order\b/);
      expect(plan).toContain('t_item_9');
      expect(plan).toContain("'t_order_1'");
      expect(plan.replaceAll(/'t_order_1'|t_item_9/g, '')).not.toMatch(physicalName);
    }
  });

  test('errors have logical names, and the values that the client gave', async () => {
    for (const sql of [
      'INSERT INTO t_order (order_id, user_id) VALUES (7, 1)',
      'INSERT INTO t_order (order_id, user_id) VALUES (1, 100)',
      'INSERT INTO t_item VALUES (1, 99, 1, 1)',
      'INSERT INTO t_item VALUES (1, 7, 1, 0)',
      'INSERT INTO t_order (order_id, user_id) VALUES (NULL, 1)',
      "INSERT INTO t_order (order_id, user_id) VALUES ('t_order_1', 1)",
      'INSERT INTO t_order (order_id, user_id, twice) VALUES (50, 1, 1)',
      'DELETE FROM t_user WHERE user_id = 1',
      'SELECT t_order_1 FROM t_order WHERE user_id = 1',
      'SELECT t_order.statu FROM t_order WHERE user_id = 1',
      'SELECT * FROM t_order_1_old',
      'SELECT nothing()',
      "SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'see `t_order_1`'",
    ])
      expect(await alike(sql), sql).not.toMatch(/^[[{]/);
    const report = text(await rows(shop.oracle.subject, 'SHOW ENGINE INNODB STATUS'));
    // The other parts may tell of other deployments on the server.
    const [ours] = /LATEST FOREIGN KEY ERROR.*?(?=LATEST DETECTED|TRANSACTIONS)/s.exec(report);
    expect(ours).toContain('`shop`.`t_order`');
    expect(ours).not.toMatch(physicalName);
  });
});

describe.each(flavours)('names in any case on %s', (flavour) => {
  const shop = useShop(flavour, {
    server: { settings: { lower_case_table_names: '1' } },
    rules: layouts['databases and tables'].replaceAll('t_order', 'T_Order'),
    fixture: ['CREATE TABLE T_ORDER (user_id int)', 'INSERT INTO t_Order VALUES (1), (2)'],
  });

  test('a rule finds its table, and its shards stay hidden', async () => {
    expect(await rows(shop.oracle.subject, "SHOW TABLES LIKE 'T\\_O%'")).toEqual([['t_order']]);
    expect((await rows(shop.oracle.subject, 'SHOW TABLE STATUS')).map(([name]) => name)).toEqual([
      't_order',
    ]);
    await shop.same(
      'SELECT table_name FROM information_schema.tables WHERE table_schema = database()',
    );
    await shop.same('SELECT * FROM T_order');
    // Six nodes and the shell.
    const stored = (await shop.onShards('SHOW TABLES')).flat(2);
    expect(stored.filter((name) => !name.startsWith('shardloom_'))).toHaveLength(7);
  });
});
