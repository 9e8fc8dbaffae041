import { runTool } from '@shardloom/testkit';
import { describe, expect, test } from 'vitest';
import { physicalName, postgresqlSchema } from './catalog-schema.ts';
import { outputs } from './dumps.ts';
import { layouts } from './layouts.ts';
import { postgres, useShop } from './shop.ts';

const own = "relnamespace = 'public'::regnamespace";

describe.skipIf(!postgres).each(Object.keys(layouts))('tools see one database, %s', (layout) => {
  const shop = useShop({ rules: layouts[layout], fixture: postgresqlSchema });

  test('no system relation has a physical name, or a row for a physical thing', async () => {
    await shop.onShards('ANALYZE pg_class');
    const relations = await shop.rows(
      `SELECT relnamespace::regnamespace || '.' || relname FROM pg_class
       WHERE relkind IN ('r', 'v') AND relnamespace::regnamespace::text IN ('pg_catalog', 'information_schema')`,
    );
    expect(relations.length).toBeGreaterThan(190);
    // These speak of the server's work, or of all its databases.
    const varies =
      /pg_(stat_(?!all|user|xact|sys)|stat(s|istic)$|locks|database|backend|shde|prep|cursors|sett)/;
    const clients = await Promise.all([shop.connect(), shop.connect({}, shop.reference)]);
    // Read whole, some of the standard's views take any database seconds to compile.
    for (const client of clients) await client.query('SET jit = off');
    for (const [name] of relations) {
      const sql = `SELECT count(*), min(r::text) FILTER (WHERE r::text ~ $1) FROM ${name} r`;
      const [[[count, leak]], [[expected]]] = await Promise.all(
        clients.map((client) => shop.rows(sql, [physicalName.source], client)),
      );
      expect.soft(leak, name).toBeNull();
      if (!varies.test(name)) expect.soft(count, name).toBe(expected);
    }
  });

  test('the schema and branches of two-phase commits are out of reach', async () => {
    for (const sql of [
      'TABLE shardloom_xa.shardloom_commit_v1',
      'TRUNCATE shardloom_xa.shardloom_commit_v1',
      'CREATE TABLE shardloom_xa.mine (n int)',
      'CREATE VIEW shardloom_xa.mine AS SELECT 1',
      'DROP SCHEMA shardloom_xa CASCADE',
      'ALTER SCHEMA shardloom_xa RENAME TO mine',
      'ALTER TABLE t_note SET SCHEMA shardloom_xa',
      'REVOKE ALL ON ALL TABLES IN SCHEMA shardloom_xa FROM PUBLIC',
      "DO 'BEGIN DROP SCHEMA shardloom_xa CASCADE; END'",
    ])
      await expect.soft(shop.rows(sql), sql).rejects.toThrow(/its own/);
    const home = await shop.connect({}, shop.shards[0]);
    const gids = [`shardloom1_${shop.shards[0].database}`, `other_${shop.shards[0].database}`];
    for (const gid of gids) await home.query(`BEGIN; PREPARE TRANSACTION '${gid}'`);
    const seen = await shop.rows('SELECT gid FROM pg_prepared_xacts');
    for (const gid of gids) await home.query(`ROLLBACK PREPARED '${gid}'`);
    expect(seen).toEqual([[gids[1]]]);
  });

  test('a catalog query may take any shape', async () => {
    for (const sql of [
      `SELECT relname, tableoid, pg_typeof(pg_class), xmin IS NULL FROM pg_class WHERE ${own}`,
      "SELECT tableoid, * FROM pg_class WHERE relname = 'none'",
      `SELECT pg_catalog.pg_class.relname FROM ONLY pg_catalog.pg_class WHERE ${own} GROUP BY oid`,
      "SELECT b FROM pg_class AS c (a, b) WHERE b LIKE 't\\_%'",
      `SELECT c.relname, i.tableoid FROM pg_index i RIGHT JOIN pg_class c ON c.oid = indrelid WHERE ${own}`,
      'SELECT tablename, indexname FROM pg_tables NATURAL FULL JOIN pg_indexes',
      'TABLE pg_sequences',
      '(WITH t AS (TABLE pg_tables) SELECT tablename FROM t) ORDER BY 1',
      'WITH RECURSIVE a AS (TABLE pg_class), pg_class AS (SELECT 1 AS n) TABLE a',
      'WITH pg_tables AS (SELECT tablename FROM pg_tables) TABLE pg_tables',
      '(SELECT typname FROM pg_type) UNION (SELECT conname FROM pg_constraint)',
      'SELECT information_schema.tables.table_name FROM information_schema.tables',
      `SELECT table_name, obj_description(('"' || table_catalog || '".' || table_schema || '.' || table_name)::regclass),
              to_regclass(format('%I.%I.%I', table_catalog, table_schema, table_name))
       FROM information_schema.tables`,
      'SELECT code, (SELECT count(*) FROM pg_tables) FROM t_country',
      'UPDATE t_note SET id = id FROM pg_tables WHERE tablename = body',
      'BEGIN; DECLARE /* for */ c CURSOR FOR SELECT tablename FROM pg_tables; FETCH ALL c; ROLLBACK',
      'PREPARE p (text) AS SELECT relname FROM pg_class WHERE relname ~ $1; EXECUTE p ($$^t_$$); DEALLOCATE p',
      'BEGIN; CREATE TABLE seen AS SELECT tablename FROM pg_tables; TABLE seen; ROLLBACK',
      "BEGIN; CREATE VIEW seen AS SELECT tablename FROM pg_tables; SELECT pg_get_viewdef('seen'); ROLLBACK",
      `BEGIN; CREATE TABLE t_tag (tag text PRIMARY KEY); SELECT relname FROM pg_class WHERE ${own}; ROLLBACK`,
      `BEGIN; CREATE TABLE public.pg_tables (n int); CREATE TABLE tables (n int); TABLE tables; TABLE public.pg_tables;
       SET LOCAL search_path = public, pg_catalog; TABLE pg_tables;
       SET LOCAL search_path = information_schema; SELECT table_name FROM tables; ROLLBACK`,
    ])
      await shop.same(sql);
    await shop.same(
      'SELECT column_name, domain_catalog FROM information_schema.columns WHERE table_catalog = current_catalog AND table_name ~ $1',
      ['^t_'],
      { binary: true },
    );
    await shop.fails('SELECT nothing FROM pg_class');
  });

  test('the database has its logical name', async () => {
    const { rows, fields } = await shop.oracle.subject.query(
      `SELECT current_database(), current_catalog, datname, catalog_name, has_database_privilege(datname, 'connect'),
              pg_database_size('shop') > 0 AS sized, (SELECT f.* FROM current_database() f) AS called
       FROM pg_database, shop.information_schema.information_schema_catalog_name`,
    );
    const names = ['current_database', 'current_catalog', 'datname', 'catalog_name', 'called'];
    expect(rows).toEqual([
      {
        ...Object.fromEntries(names.map((name) => [name, 'shop'])),
        has_database_privilege: true,
        sized: true,
      },
    ]);
    expect(fields.map(({ dataTypeID }) => dataTypeID)).toEqual([19, 19, 19, 19, 16, 16, 19]);
    expect(
      await shop.rows('SELECT count(shop.public.t_user.name) FROM shop.public.t_user'),
    ).toEqual([['8']]);
    await shop.refuses('SELECT tableoid, * FROM pg_database', /system column/);
    const { stdout } = await runTool('psql', shop.subject, ['-At', '-c', '\\l+']);
    expect(stdout).toMatch(/^shop\|[^\n]*\n$/);
  });

  test('psql describes it as it does a plain one', async () => {
    const tables = ['t_user', 't_order', 't_item', 't_event', 't_country', 'v_large'];
    const input = [
      ...[
        'dt',
        'd',
        'di',
        'ds',
        'dv',
        'dT',
        'dp',
        'df',
        'dd',
        'd t_*',
        'dn+',
        'dt *.[^p]*',
        'di *.*_pkey',
      ].map((name) => `\\${name}`),
      ...tables.map((name) => `\\d+ ${name}`),
      'COPY (SELECT tablename FROM pg_tables ORDER BY 1) TO STDOUT;',
      'COPY pg_enum (enumlabel) TO STDOUT;',
      'COPY pg_trigger ( tgenabled ) TO STDOUT;',
      'COPY pg_policy TO STDOUT;',
    ].join('\n');
    const [actual, expected] = await outputs(shop, (to) => runTool('psql', to, [], { input }));
    expect(actual).toBe(expected);
  });

  test.each(['text', 'json', 'xml', 'yaml'])('a plan in %s has logical names', async (format) => {
    const client = await shop.connect();
    await client.query('SET enable_seqscan = off');
    const sql = `EXPLAIN (VERBOSE, FORMAT ${format}) SELECT * FROM t_order JOIN t_user t_user_9 USING (user_id)
                 WHERE user_id = 1 AND status = 't_order_1'`;
    const plan = JSON.stringify(await shop.rows(sql, undefined, client));
    expect(plan).toMatch(/\border_key\b/);
    expect(plan).toMatch(/\bt_user_pkey\b/);
    expect(plan).toContain("t_order.status = 't_order_1'");
    expect(plan).toContain('t_user_9.name');
    expect(plan.replaceAll(/'t_order_1'|t_user_9/g, '')).not.toMatch(physicalName);
    expect(
      JSON.stringify(await shop.rows(`EXPLAIN (FORMAT ${format}) TABLE pg_tables`)),
    ).not.toMatch(physicalName);
  });

  test('errors have logical names, and the values that the client gave', async () => {
    const said = (client, sql) =>
      client.query(sql).catch(({ message, detail, hint, where, table, constraint, position }) => ({
        ...{ message, detail, hint, where, table, constraint, position },
      }));
    for (const sql of [
      'INSERT INTO t_order (order_id, user_id) VALUES (7, 1)',
      'INSERT INTO t_order (order_id, user_id) VALUES (1, 100)',
      'INSERT INTO t_item VALUES (1, 7, 1, 0)',
      `INSERT INTO t_order (order_id, user_id, status) VALUES (NULL, 1, 'table t_order_1 "t_order_1"')`,
      "INSERT INTO t_order (order_id, user_id) VALUES ('t_order_1', 1)",
      'DELETE FROM t_user WHERE user_id = 1',
      'SELECT t_order_2 FROM t_order WHERE user_id = 1',
      'SELECT 1 FROM t_order o WHERE o.statu = 1 AND user_id = 1',
      'SELECT * FROM t_order_1_old',
      'SELECT relnam FROM pg_class',
    ]) {
      const { subject, reference } = shop.oracle;
      expect.soft(await said(subject, sql), sql).toEqual(await said(reference, sql));
    }
    for (const sql of [
      'SELECT t_order.statu FROM t_order WHERE user_id = 1',
      'SELECT status, count(*) FROM t_order WHERE user_id = 1',
      'ALTER TABLE t_order ALTER status SET NOT NULL',
      'ALTER TABLE t_item ADD CHECK (qty > 2)',
      'CREATE UNIQUE INDEX ON t_order (user_id)',
    ]) {
      await shop.fails(sql);
      expect.soft(JSON.stringify(await said(shop.oracle.subject, sql))).not.toMatch(physicalName);
    }
  });

  test('notices have logical names', async () => {
    const client = await shop.connect();
    const notices = [];
    client.on('notice', ({ message }) => notices.push(message));
    await client.query('VACUUM (VERBOSE, ANALYZE) t_order');
    expect(notices).toContain('analyzing "public.t_order"');
    expect(notices.join('\n')).not.toMatch(physicalName);
  });
});
