import { text } from 'node:stream/consumers';
import { to as copyTo } from 'pg-copy-streams';
import { beforeAll, describe, expect, test } from 'vitest';
import { queryOnce } from '../../src/engines.ts';
import { engines, sharded, useRig } from './rig.ts';

const rules = `${sharded({ t_user: 'id' })}
  - !MASK
    tables:
      t_user: { columns: { email: { maskAlgorithm: mail }, pin: { maskAlgorithm: ends } } }
      t_staff: { columns: { email: { maskAlgorithm: mail } } }
    maskAlgorithms:
      mail: { type: MASK_BEFORE_SPECIAL_CHARS, props: { special-chars: '@', replace-char: '*' } }
      ends: { type: KEEP_FIRST_N_LAST_M, props: { first-n: 1, last-m: 1, replace-char: '*' } }
`;

const fixture = [
  'CREATE TABLE t_user (id int PRIMARY KEY, email varchar(30), pin int, name varchar(30))',
  'CREATE TABLE t_staff (id int PRIMARY KEY, email varchar(30) UNIQUE, age int CHECK (age > 0), loud varchar(30) GENERATED ALWAYS AS (upper(email)) STORED, emails int GENERATED ALWAYS AS (age * 2) STORED)',
  'CREATE TABLE t_plain (id int, word varchar(30))',
  "INSERT INTO t_user VALUES (1, 'hidden@a', 12345, 'amy'), (2, 'hidden2@b', NULL, 'bob'), (3, NULL, 7, 'cy')",
  "INSERT INTO t_staff (id, email, age) VALUES (1, 'hidden@a', 30), (2, 'hidden3@c', 40)",
];

const [a, b] = ['******@a', '*******@b'];

const masked = [
  ['SELECT * FROM t_user WHERE id = 1', [[1, a, '1***5', 'amy']]],
  ['SELECT email AS e FROM t_user ORDER BY id DESC', [[null], [b], [a]]],
  ["SELECT name, email FROM t_user WHERE lower(email) LIKE 'hidden2%'", [['bob', b]]],
  ['SELECT x FROM (SELECT email AS x, id FROM t_user) d WHERE id = 2', [[b]]],
  ['WITH w (x, y) AS (SELECT email, id FROM t_user) SELECT w.* FROM w WHERE y = 1', [[a, 1]]],
  ['SELECT (SELECT email FROM t_user WHERE id = 2)', [[b]]],
  [
    'SELECT email FROM t_user WHERE id = 1 UNION SELECT email FROM t_staff ORDER BY 1 DESC LIMIT 9',
    expect.arrayContaining([[a], ['*******@c']]),
  ],
  [
    'SELECT v.name, u.email FROM t_user u JOIN t_user v ON v.email = u.email AND v.id + 0 = u.id WHERE u.id < 3 ORDER BY u.id',
    [
      ['amy', a],
      ['bob', b],
    ],
  ],
  ['SELECT email FROM t_user JOIN t_staff USING (email)', [[a]]],
  [
    'SELECT email FROM t_user WHERE email IN (SELECT email FROM t_staff) GROUP BY email HAVING count(email) = 1',
    [[a]],
  ],
  ['SELECT loud FROM t_staff WHERE id = 1', [['***']]],
  ["SELECT emails FROM t_staff WHERE position('3' IN email) > 0", [[80]]],
];

const revealing = [
  "SELECT CONCAT(email, '') FROM t_user WHERE id = 1",
  'SELECT max(email) FROM t_user',
  "SELECT email LIKE 'h%' FROM t_user",
  'SELECT CASE WHEN id > 0 THEN email END FROM t_user',
  'SELECT first_value(email) OVER (ORDER BY id) FROM t_user',
  'SELECT upper(x) FROM (SELECT email AS x FROM t_user) d',
  'SELECT upper((SELECT email FROM t_user WHERE id = 1))',
  'SELECT word FROM t_plain UNION SELECT email FROM t_user',
  'SELECT id FROM t_user WHERE CAST(email AS decimal) = 1',
  'WITH RECURSIVE r (x, y) AS (SELECT email, name FROM t_user UNION SELECT NULL, x FROM r) SELECT y FROM r',
  'UPDATE t_user SET name = email',
  "UPDATE t_user SET email = concat('@', email)",
  'INSERT INTO t_plain SELECT id, email FROM t_user',
  'INSERT INTO t_plain VALUES (1, (SELECT email FROM t_staff WHERE id = 1))',
  'CREATE TABLE t_copy AS SELECT * FROM t_staff',
  'CREATE VIEW v AS SELECT email AS e FROM t_staff',
  'ALTER TABLE t_staff RENAME COLUMN email TO e',
  'ALTER TABLE t_staff ALTER loud DROP DEFAULT',
  'ALTER TABLE t_staff RENAME TO t_open',
  'SELECT * FROM v_old',
  'SELECT f_old()',
  '/* SHARDINGSPHERE_HINT: DATA_SOURCE_NAME=ds_1 */ SELECT * FROM t_user_1',
];

const ofDialect = {
  postgresql: [
    'SELECT u FROM t_user u',
    'SELECT (u).email FROM t_user u',
    'SELECT row_to_json(d) FROM (SELECT email FROM t_user) d',
    'SELECT ROW(u.*) FROM t_user u',
    'SELECT u.to_json FROM t_user u',
    'SELECT ARRAY(SELECT email FROM t_user)',
    'SELECT x FROM t_user, unnest(ARRAY[email]) x',
    'SELECT * FROM t_user, generate_series(1, 2)',
    'SELECT b FROM (t_user CROSS JOIN generate_series(1, 2)) j (a, b)',
    'SELECT * FROM t_plain p (n, email) FULL JOIN t_staff USING (email)',
    'SELECT email FROM unnest(ARRAY[1]) g FULL JOIN t_staff ON true FULL JOIN (SELECT word AS email FROM t_plain) p USING (email)',
    'SELECT * FROM t_user, LATERAL (VALUES (email)) v',
    'UPDATE t_user SET name = name RETURNING email || name',
    'UPDATE t_staff SET age = 1 RETURNING t_staff',
    'SELECT email INTO t_copy FROM t_staff',
    "SELECT id FROM t_user WHERE set_config('a.b', email, false) <> ''",
    "SELECT query_to_xml('SELECT * FROM t_' || 'staff', true, true, '')",
    'SELECT histogram_bounds FROM pg_stats',
    "DO $$ BEGIN RAISE NOTICE '%', (SELECT max(email) FROM t_staff); END $$",
    'PREPARE p AS SELECT * FROM t_staff',
    'ALTER TABLE t_staff ALTER age TYPE text USING email',
  ],
  mysql: [
    'SELECT email FROM t_staff LIMIT 1 INTO @v',
    'SET @v = (SELECT email FROM t_staff LIMIT 1)',
    'SELECT id FROM t_staff WHERE @v := email',
    'SELECT email AS e, (SELECT e) FROM t_staff',
    'SELECT id FROM t_staff WHERE extractvalue(1, email)',
    'DO (SELECT @v := email FROM t_staff LIMIT 1)',
    'CREATE PROCEDURE p () SELECT * FROM t_staff',
  ],
};

describe.each(engines)('masked columns on $name', (engine) => {
  const admin = { authority: { users: [{ user: 'app', password: 'app-secret', admin: true }] } };
  const rig = useRig(engine, { rules, fixture, global: admin });
  const { isMysql } = rig;

  beforeAll(async () => {
    await queryOnce(
      engine,
      rig.shards[0],
      'CREATE VIEW v_old AS SELECT email AS e FROM t_staff',
      'CREATE VIEW v_ids AS SELECT id FROM t_staff',
      isMysql
        ? 'CREATE FUNCTION f_old () RETURNS text DETERMINISTIC RETURN (SELECT max(email) FROM t_staff)'
        : "CREATE FUNCTION f_old () RETURNS text LANGUAGE sql AS 'SELECT max(email) FROM t_staff'",
    );
    // DDL has the proxy read the catalog again.
    await rig.rows('CREATE TABLE t_marker (id int)');
  });

  test.each(masked)('%s', async (sql, rows) => {
    expect(await rig.rows(sql)).toEqual(rows);
    expect(await rig.rows(sql, [])).toEqual(rows);
  });

  test.each([...revealing, ...ofDialect[engine.protocol]])('refuses %s', (sql) => rig.refuses(sql));

  test('what shows no masked value is answered as ever', async () => {
    await rig.same(
      'SELECT count(DISTINCT email), count(*) FROM t_user WHERE pin > 5 OR email IS NULL',
    );
    await rig.same('SELECT id, email IS NULL AS n FROM t_user ORDER BY pin, id');
    await rig.same('UPDATE t_user SET email = coalesce($1, email) WHERE id = 1', [null]);
    await rig.same('INSERT INTO t_staff (id, email) SELECT 9, email FROM t_user WHERE id = 2');
    expect(await rig.rows('SELECT id FROM v_ids ORDER BY id')).toEqual([[1], [2], [9]]);
  });

  test.runIf(!isMysql)('RETURNING, COPY, cursors and binary rows are masked', async () => {
    const { subject } = rig.oracle;
    expect(await rig.rows('UPDATE t_user SET name = name WHERE id = 2 RETURNING email')).toEqual([
      [b],
    ]);
    expect(await text(subject.query(copyTo('COPY t_user (email, pin) TO STDOUT')))).toContain(
      `${a}\t1***5\n`,
    );
    expect(await text(subject.query(copyTo('COPY t_staff TO STDOUT (FORMAT csv)')))).toContain(
      `1,${a},30\n`,
    );
    await rig.rows('DECLARE c CURSOR WITH HOLD FOR SELECT email FROM t_staff ORDER BY id');
    expect(await rig.rows('FETCH c')).toEqual([[a]]);
    const { rows } = await subject.query({
      text: 'SELECT pin FROM t_user WHERE id = $1',
      values: [1],
      binary: true,
    });
    expect(String(rows[0].pin)).toBe('1***5');
  });

  test.runIf(isMysql)('a column whose default is a masked one is masked', async () => {
    await rig.rows('ALTER TABLE t_user ADD twin varchar(30) DEFAULT (email)');
    await rig.rows("INSERT INTO t_user (id, email) VALUES (4, 'hidden@d')");
    expect(await rig.rows('SELECT twin FROM t_user WHERE id = 4')).toEqual([['***']]);
  });

  test('errors, warnings and plans quote no masked value', async () => {
    const said = [];
    for (const sql of [
      'UPDATE t_staff SET age = -1',
      'INSERT INTO t_staff (id, email) SELECT 20, email FROM t_staff WHERE id = 1',
      'UPDATE t_staff SET age = 5 WHERE email = 0',
      'ALTER TABLE t_staff MODIFY email int',
    ]) {
      const error = await rig.errorOf(sql);
      said.push({ ...error, message: error.message });
    }
    for (const sql of [
      'EXPLAIN SELECT email FROM t_staff WHERE id = 1',
      ...(isMysql
        ? [
            'SELECT id FROM t_staff WHERE email = 0',
            'EXPLAIN FORMAT=JSON SELECT 1 FROM t_staff s, t_plain WHERE s.id = 1 AND word = email',
          ]
        : []),
    ])
      said.push(
        await rig.rows(sql).catch(({ message }) => message),
        isMysql ? await rig.rows('SHOW WARNINGS') : [],
      );
    expect(JSON.stringify(said)).not.toMatch(/hidden/i);
  });
});
