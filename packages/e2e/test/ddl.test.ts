import pg from 'pg';
import { afterEach, describe, expect, test } from 'vitest';
import { layouts } from './layouts.ts';
import { postgres, useShop } from './shop.ts';

const tablesLike = (pattern) =>
  `SELECT relname::text FROM pg_class WHERE relname LIKE '${pattern}' AND relnamespace = 'public'::regnamespace ORDER BY 1`;

describe.runIf(postgres).each(Object.entries(layouts))('DDL, sharding %s', (_, rules) => {
  const shop = useShop({ rules });

  afterEach(async () => {
    await shop.same('DROP TABLE IF EXISTS t_child, t_new, t_copy, t_plain');
    expect(await shop.onShards(tablesLike('t\\_new%'))).toEqual([[], []]);
  });

  test('columns and constraints change on every node, under their logical names', async () => {
    await shop.same(
      'CREATE TABLE t_new (id int PRIMARY KEY, a int CONSTRAINT positive CHECK (a > 0), b text, UNIQUE (id, b))',
    );
    await shop.fails('CREATE TABLE t_new (id int)');
    await shop.same('INSERT INTO t_new VALUES (1, 1), (2, 2), (3, 3)');
    await shop.fails('INSERT INTO t_new VALUES (4, 0)');
    await shop.fails('INSERT INTO t_new VALUES (3, 1)');
    await shop.same('ALTER TABLE t_new RENAME CONSTRAINT positive TO above_zero');
    await shop.fails('INSERT INTO t_new VALUES (5, 0)');
    await shop.same(
      'ALTER TABLE t_new DROP CONSTRAINT above_zero, DROP CONSTRAINT t_new_pkey, DROP CONSTRAINT t_new_id_b_key',
    );
    await shop.same(
      "ALTER TABLE t_new DROP COLUMN b, ADD COLUMN c text DEFAULT 'c', ALTER a TYPE bigint",
    );
    await shop.same('INSERT INTO t_new VALUES (3, 0), (4, 0)');
    await shop.same('SELECT * FROM t_new ORDER BY id, a');
    await shop.same(
      'ALTER TABLE t_new ADD CHECK (t_new.id > 0); CREATE INDEX ON t_new (a) WHERE t_new.a > 0',
    );
    await shop.same('TRUNCATE t_new');
    await shop.same('ANALYZE');
    await shop.same('VACUUM ANALYZE t_new, t_country');
    await shop.same('SELECT count(*) FROM t_new');
  });

  test('DDL that fails on one node is undone on all', async () => {
    await shop.same('CREATE TABLE t_new (id int); INSERT INTO t_new VALUES (1), (2), (5), (5)');
    await shop.fails('CREATE UNIQUE INDEX once ON t_new (id)');
    expect(await shop.onShards(tablesLike('once%'))).toEqual([[], []]);
  });

  test('indexes come and go, whoever named them and however long the name', async () => {
    const long = 'é'.repeat(31);
    await shop.same('CREATE TABLE t_new (id int, a int)');
    await shop.same(
      `CREATE INDEX ${long}a ON t_new (a); CREATE INDEX ${long}b ON t_new (a); CREATE INDEX ON t_new (a, id)`,
    );
    await shop.same('CREATE INDEX CONCURRENTLY busy ON t_new (id)');
    await shop.same('CREATE INDEX IF NOT EXISTS busy ON t_new (id)');
    await shop.same(`DROP INDEX ${long}a, ${long}b, t_new_a_id_idx`);
    await shop.same('DROP INDEX CONCURRENTLY busy');
    await shop.fails('DROP INDEX busy');
    expect(
      await shop.onShards("SELECT indexname FROM pg_indexes WHERE tablename LIKE 't\\_new%'"),
    ).toEqual([[], []]);
  });

  test('a foreign key between bound tables holds', async () => {
    await shop.same(
      'CREATE TABLE t_new (id int PRIMARY KEY); CREATE TABLE t_child (id int REFERENCES t_new ON DELETE CASCADE)',
    );
    await shop.same('INSERT INTO t_new VALUES (1), (2); INSERT INTO t_child VALUES (1), (2), (2)');
    await shop.fails('INSERT INTO t_child VALUES (3)');
    await shop.same('DELETE FROM t_new WHERE id = 2; SELECT * FROM t_child');
  });

  test('DDL in a transaction is seen by it alone, and goes with it', async () => {
    const other = await shop.connect();
    await shop.same(
      'BEGIN; CREATE TABLE t_new (a int, id int); INSERT INTO t_new VALUES (1, 2), (2, 3)',
    );
    await shop.same('SELECT * FROM t_new WHERE id = 3');
    await expect(other.query('SELECT * FROM t_new')).rejects.toMatchObject({ code: '42P01' });
    await shop.same('ROLLBACK');
    await shop.fails('SELECT * FROM t_new');
    await shop.same(
      'BEGIN; CREATE TABLE t_new (id int, a int); INSERT INTO t_new VALUES (1, 2), (2, 3); COMMIT',
    );
    expect(await shop.rows('SELECT a FROM t_new WHERE id = 1', [], other)).toEqual([[2]]);
  });

  test('a sequence is never drawn from on several nodes', async () => {
    await shop.same(
      'CREATE TABLE t_new (id int, n serial PRIMARY KEY); CREATE TABLE t_copy (n serial, u uuid DEFAULT gen_random_uuid())',
    );
    await shop.same('INSERT INTO t_new (id) VALUES (1), (2), (3) RETURNING n');
    await shop.same('INSERT INTO t_copy DEFAULT VALUES RETURNING n');
    const [here, there] = await shop.onShards('SELECT * FROM t_copy');
    expect(there).toEqual(here);
  });

  test('a table is renamed between names that lay rows out alike, and keeps its parts', async () => {
    await shop.same(`CREATE TABLE t_new (id int PRIMARY KEY, a int CONSTRAINT positive CHECK (a > 0));
      CREATE INDEX one ON t_new (a); CREATE INDEX two ON t_new (a); INSERT INTO t_new VALUES (1, 1), (2, 2), (3, 3)`);
    await shop.same('ALTER TABLE t_new RENAME TO t_child');
    await shop.fails('SELECT * FROM t_new');
    await shop.same('SELECT * FROM t_child WHERE id = 2');
    await shop.fails('INSERT INTO t_child VALUES (1, 1)');
    await shop.fails('INSERT INTO t_child VALUES (4, 0)');
    await shop.same('ALTER INDEX two RENAME TO three; ALTER TABLE three RENAME TO four');
    await shop.same('ALTER INDEX four SET (fillfactor = 70); ALTER TABLE t_child CLUSTER ON one');
    for (const sql of ['REINDEX INDEX four', 'REINDEX TABLE t_child', 'CLUSTER t_child USING four'])
      await shop.same(sql);
    const marked =
      await shop.onShards(`SELECT count(*) FILTER (WHERE NOT indisclustered OR reloptions IS NULL)::int
      FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE relname LIKE 'four%'`);
    expect(marked).toEqual([[[0]], [[0]]]);
    await shop.same('DROP INDEX four, one; ALTER TABLE t_child DROP CONSTRAINT positive');
    await shop.same(
      'CREATE UNIQUE INDEX once ON t_child (id, a); ALTER TABLE t_child ADD UNIQUE USING INDEX once',
    );
    await shop.same(
      'CREATE TABLE t_new (LIKE t_child INCLUDING ALL); INSERT INTO t_new VALUES (1, 0), (2, 0)',
    );
    await shop.fails('INSERT INTO t_new VALUES (2, 1)');
    await shop.same('ALTER TABLE t_country RENAME TO t_copy; SELECT * FROM t_copy ORDER BY 1');
    await shop.same('ALTER TABLE t_copy RENAME TO t_country');
  });

  test('keys, identities and enums change in place', async () => {
    await shop.same(`CREATE TYPE size AS ENUM ('s'); CREATE TABLE t_new (id smallint, n int NOT NULL, size size);
      CREATE TABLE t_copy (n int); INSERT INTO t_copy VALUES (1); INSERT INTO t_new VALUES (1, 1), (2, 2)`);
    await shop.same(
      'ALTER TABLE t_new ALTER id TYPE int USING id::int, ALTER n ADD GENERATED ALWAYS AS IDENTITY (START 5)',
    );
    await shop.fails('INSERT INTO t_new VALUES (3, 3)');
    await shop.same('INSERT INTO t_new (id) VALUES (3), (4) RETURNING n');
    await shop.same('ALTER TABLE t_new ALTER n SET GENERATED BY DEFAULT RESTART WITH 50');
    await shop.same("ALTER TYPE size ADD VALUE 'l'; ALTER TYPE size RENAME VALUE 's' TO 'm'");
    await shop.same(
      "ALTER TYPE size RENAME TO fit; INSERT INTO t_new (id, size) VALUES (5, 'l'), (6, 'm')",
    );
    await shop.same('SELECT * FROM t_new ORDER BY size, id');
    await shop.same(
      'ALTER TABLE t_new ADD made timestamptz DEFAULT now(); ALTER TABLE t_copy ADD made timestamptz DEFAULT now()',
    );
    await shop.same('INSERT INTO t_new (id) VALUES (7)');
    expect(await shop.rows('SELECT DISTINCT made FROM t_new')).toHaveLength(2);
    const [here, there] = await shop.onShards('SELECT made::text FROM t_copy');
    expect(there).toEqual(here);
    await shop.same(
      'TRUNCATE t_new RESTART IDENTITY; INSERT INTO t_new (id) VALUES (1), (2) RETURNING n',
    );
    await shop.same('DROP TYPE fit CASCADE; SELECT id, n FROM t_new ORDER BY 1');
  });

  test('views and foreign keys follow CASCADE', async () => {
    await shop.same(`CREATE TABLE t_new (id int PRIMARY KEY); CREATE TABLE t_child (id int REFERENCES t_new);
      INSERT INTO t_new VALUES (1), (2); INSERT INTO t_child VALUES (1), (2); CREATE VIEW v AS SELECT * FROM t_new`);
    await shop.same(
      'CREATE OR REPLACE VIEW v AS SELECT *, 1 AS one FROM t_new; ALTER VIEW v RENAME TO w',
    );
    await shop.refuses('CREATE TABLE t_plain AS SELECT * FROM w', /"t_new"/);
    await shop.refuses('ALTER VIEW w RENAME TO t_copy', /"t_copy"/);
    await shop.fails('TRUNCATE t_new');
    await shop.same('TRUNCATE t_new CASCADE; SELECT count(*) FROM t_child');
    await shop.fails('DROP TABLE t_new');
    await shop.same('DROP TABLE t_new CASCADE; INSERT INTO t_child VALUES (3)');
    await shop.fails('SELECT * FROM w');
  });

  test.each([
    ['CREATE TABLE t_new (id int, a int PRIMARY KEY)', /strict-schema/],
    ['CREATE UNIQUE INDEX ON t_order (order_id)', /strict-schema/],
    ['CREATE TABLE t_plain (id bigint REFERENCES t_user)', /strict-schema/],
    ['CREATE TABLE t_new (id int, a int REFERENCES t_note)', /strict-schema/],
    ['CREATE TABLE t_new (a int)', /without its sharding key/],
    ['CREATE TABLE t_new (id int, "ID" int UNIQUE)', /more than one/],
    ["CREATE TABLE t_copy (made timestamptz DEFAULT 'now')", /'now'/],
    ['CREATE TEMP TABLE t_order (a int)', /name of the distributed table/],
    ['CREATE TABLE t_plain AS SELECT * FROM t_order', /distributed table "t_order"/],
    ['SELECT * INTO t_plain FROM t_order', /distributed table "t_order"/],
    ['CREATE MATERIALIZED VIEW v AS SELECT * FROM t_order', /distributed table "t_order"/],
    ['CREATE TEMP VIEW v AS SELECT * FROM t_order', /distributed table "t_order"/],
    [
      'CREATE FUNCTION f() RETURNS bigint AS $$ SELECT count(*) FROM T_ORDER $$ LANGUAGE sql',
      /"t_order"/,
    ],
    ['DO $$ BEGIN DELETE FROM t_country; END $$', /"t_country"/],
    ['PREPARE p AS SELECT * FROM t_order', /"t_order"/],
    ['ALTER TABLE t_order DROP COLUMN user_id', /sharding key/],
    ['ALTER TABLE t_order RENAME TO orders', /rename/],
    ['ALTER TABLE t_note RENAME TO t_new', /rename/],
    ['ALTER TABLE t_country ADD COLUMN r float8 DEFAULT random()', /random/],
    ['ALTER TABLE t_order RENAME TO t_new', /binding tables/],
    ['ALTER INDEX t_order RENAME TO t_plain', /ALTER INDEX on the table/],
    ['ALTER TABLE t_event ALTER id TYPE bigint', /could move rows/],
    ['ALTER TABLE t_event ALTER id TYPE int USING id + 1', /sharding key/],
    ["ALTER TABLE t_event ADD n int DEFAULT nextval('t_note_id_seq')", /number its own rows/],
    ['CREATE TABLE t_new (LIKE t_note)', /not on ds_1/],
    ['CREATE SEQUENCE t_new', /"t_new"/],
    ['CREATE DATABASE other', /database/],
  ])('refuses %s', (sql, reason) => shop.refuses(sql, reason));

  test('functions reach every source, and views of copies are read-only', async () => {
    await shop.same(
      'CREATE FUNCTION twice(n numeric) RETURNS numeric AS $$ SELECT n * 2 $$ LANGUAGE sql IMMUTABLE',
    );
    await shop.same('SELECT sum(twice(amount)) FROM t_order');
    const stable = (name, body) =>
      `CREATE FUNCTION ${name}() RETURNS text AS $$ SELECT ${body}::text $$ LANGUAGE sql STABLE;`;
    await shop.same(
      stable('near', 'now()') + stable('far', 'near()') + stable('here', 'current_database()'),
    );
    await shop.refuses('ALTER TABLE t_country ADD seen_at text DEFAULT far()', /far/);
    await shop.refuses('SELECT here() FROM t_order', /here/);
    await shop.same(stable('bare', 'current_catalog') + stable('release', 'version()'));
    await shop.refuses('SELECT bare() FROM t_order WHERE user_id = 1', /current_catalog/);
    await shop.same('SELECT release() FROM t_order');
    await shop.same(
      'CREATE VIEW countries AS SELECT code, name FROM t_country; SELECT * FROM countries',
    );
    await shop.refuses("DELETE FROM countries WHERE code = 'JP'", /"t_country"/);
  });
});

describe.runIf(postgres)('with strict-schema: false', () => {
  const shop = useShop({ props: { 'strict-schema': false } });

  test('what shards cannot enforce is a warning', async () => {
    const warnings = [];
    shop.oracle.subject.on('notice', ({ message }) => warnings.push(message));
    await shop.same(
      'CREATE TABLE t_new (id int, a int PRIMARY KEY, n int REFERENCES t_note, CONSTRAINT fk FOREIGN KEY (a) REFERENCES t_event)',
    );
    await shop.same(
      'CREATE TABLE t_copy (id bigint); ALTER TABLE t_copy ADD FOREIGN KEY (id) REFERENCES t_user',
    );
    expect(warnings).toHaveLength(4);
    await shop.same('INSERT INTO t_new VALUES (1, 2, 1), (2, 3, 2); INSERT INTO t_copy VALUES (1)');
    await shop.refuses(
      'INSERT INTO t_new VALUES (2, 2) ON CONFLICT (a) DO NOTHING',
      /lacks the sharding key/,
    );
    await shop.same('TRUNCATE t_event CASCADE; SELECT count(*) FROM t_new');
    await shop.same('ALTER TABLE t_new DROP CONSTRAINT fk');
  });

  test.each([
    'DROP TABLE public."t_order_0"',
    'CREATE TABLE t_new_1 (id int)',
    'CREATE TEMP TABLE t_plain (LIKE t_order_0)',
    'CREATE VIEW v AS SELECT * FROM t_order_0',
    'ALTER TABLE t_note RENAME TO t_new_1',
    'ALTER TABLE t_note INHERIT t_order_0',
    'GRANT SELECT ON t_order_0 TO PUBLIC',
    "COMMENT ON COLUMN t_order_0.status IS 'x'",
    'DO $$ BEGIN DELETE FROM T_ORDER_0; END $$',
    'DECLARE c CURSOR WITH HOLD FOR TABLE t_order_0',
    'REINDEX INDEX order_key_t_order_0',
    'DROP INDEX t_user_0_pkey',
    'ALTER TABLE t_user_0_pkey RENAME TO mine',
    "COMMENT ON INDEX order_key_t_order_0 IS 'x'",
    'CREATE TABLE shardloom_mine (id int)',
    'DO $$ BEGIN DROP TABLE shardloom_sequence; END $$',
  ])('no hidden name gets through: %s', (sql) => shop.refuses(sql, /"t_(order|new|user)"|its own/));
});

describe.runIf(postgres)('over tables that exist already', () => {
  const shop = useShop({
    fixture: [],
    rules: `
  - !SHARDING
    autoTables:
      near: { actualDataSources: 'ds_0,ds_1', shardingStrategy: { standard: { shardingColumn: id, shardingAlgorithmName: two } } }
      far: { actualDataSources: ds_1, shardingStrategy: { standard: { shardingColumn: id, shardingAlgorithmName: two } } }
    shardingAlgorithms: { two: { type: MOD, props: { sharding-count: 2 } } }
  - !SINGLE
    tables: ['*.*']
`,
    async before(shards) {
      const table = (name, id) =>
        `CREATE TABLE ${name} (id int PRIMARY KEY, v text DEFAULT 'v'); INSERT INTO ${name} VALUES (${id});`;
      const scripts = [
        `${table('near_0', 2)} CREATE FUNCTION total() RETURNS bigint AS 'BEGIN RETURN (SELECT count(*) FROM near); END' LANGUAGE plpgsql;
         CREATE VIEW totals AS SELECT total()`,
        table('near_1', 1) + table('far_0', 4) + table('far_1', 3) + table('lone', 9),
      ];
      for (const [index, shard] of shards.entries()) {
        const client = new pg.Client(shard);
        await client.connect();
        await client.query(scripts[index]);
        await client.end();
      }
    },
  });

  test('they get shells, and their rows are found', async () => {
    expect(await shop.rows('SELECT * FROM near WHERE id > $1 ORDER BY id', [0])).toEqual([
      [1, 'v'],
      [2, 'v'],
    ]);
    expect(await shop.rows('SELECT id FROM far WHERE id = $1', [3])).toEqual([[3]]);
    expect(await shop.rows('SELECT id FROM lone WHERE id = $1', [9])).toEqual([[9]]);
    await expect(shop.rows('INSERT INTO near VALUES (1)')).rejects.toMatchObject({
      table: 'near',
      constraint: 'near_pkey',
    });
  });

  test('a shell never answers for its table, nor a shard by its own name', async () => {
    await shop.refuses('SELECT total()', /"near"/);
    await shop.refuses('SELECT * FROM totals', /"near"/);
    await shop.refuses(
      'WITH near_0 AS (SELECT 2 AS id) SELECT * FROM near WHERE id = 2',
      /name of a shard/,
    );
    await shop.refuses('SELECT * FROM near_0', /one shard of "near"/);
  });
});

describe.runIf(postgres)('keys that the rules account for', () => {
  const shop = useShop({
    fixture: [],
    rules: `
  - !SHARDING
    tables:
      keyed:
        actualDataNodes: ds_0.keyed_\${0..1}
        tableStrategy: { standard: { shardingColumn: owner, shardingAlgorithmName: two } }
        keyGenerateStrategy: { column: id, keyGeneratorName: flake }
      hinted:
        actualDataNodes: ds_0.hinted_\${0..1}
        tableStrategy: { hint: { shardingAlgorithmName: told } }
    shardingAlgorithms:
      two: { type: MOD, props: { sharding-count: 2 } }
      told: { type: HINT_INLINE, props: { algorithm-expression: 'hinted_\${value}' } }
    keyGenerators: { flake: { type: SNOWFLAKE } }
`,
  });

  test('a generated key is allowed, and so with a warning is any key under hints', async () => {
    const warnings = [];
    shop.oracle.subject.on('notice', ({ message }) => warnings.push(message));
    await shop.same(
      'CREATE TABLE keyed (id bigint, owner int); ALTER TABLE keyed ADD PRIMARY KEY (id)',
    );
    await shop.same('CREATE TABLE hinted (id int PRIMARY KEY)');
    expect(warnings).toEqual([expect.stringMatching(/"hinted".*within each shard/)]);
  });
});
