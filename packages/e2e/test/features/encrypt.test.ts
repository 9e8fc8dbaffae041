import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { to as copyTo } from 'pg-copy-streams';
import { describe, expect, test } from 'vitest';
import { generatedLayouts } from '../../src/generated/layouts.ts';
import { describeFinding, runGenerated } from '../../src/generated/run.ts';
import { statementLog } from '../../src/statement-log.ts';
import { serverOf } from '../servers.ts';
import {
  encryptRule,
  fixture,
  inexact,
  prepared,
  queries,
  shardingRule,
  writes,
} from './encrypted.ts';
import { engines, loggingServer, useRig } from './rig.ts';

const plaintext = /zq-|7a712d|13012345678/i;

describe.each(engines)('encrypted columns on $name', (engine) => {
  const rig = useRig(engine, {
    rules: shardingRule + encryptRule,
    fixture,
    logged: true,
    props: { 'sql-show': true },
  });
  const { isMysql } = rig;
  const sameTables = async () => {
    for (const table of ['t_user', 't_call', 't_line']) await rig.same(`SELECT * FROM ${table}`);
  };

  test.each(queries)('%s', (sql) => rig.same(sql));
  test.each(prepared)('%s', (sql, params) => rig.same(sql, params));
  test.each(inexact)('refuses %s', (sql) => rig.refuses(sql));

  test.each(writes.map(([sql, params]) => [sql, params]))('%s', async (sql, params) => {
    await rig.same(sql, params);
    await sameTables();
  });

  test.runIf(!isMysql)("PostgreSQL's own forms", async () => {
    for (const [sql, params] of [
      ['TABLE t_line'],
      ['SELECT id FROM t_user WHERE email = ANY ($1)', [['zq-amy@x.org', null, 'zq-"\\ ,']]],
      [
        "SELECT id FROM t_user WHERE phone <> ALL (ARRAY['zq-5551'::text]) AND phone IS DISTINCT FROM $1",
        [''],
      ],
      [
        "INSERT INTO t_line AS l VALUES (7, 'zq-77', 1) ON CONFLICT (phone) DO UPDATE SET n = l.n + 1 RETURNING *",
      ],
      [
        'INSERT INTO t_user (id, email) VALUES (1, $1), (40, $1) ON CONFLICT (id) DO UPDATE SET email = excluded.email RETURNING email, id',
        ['zq-up'],
      ],
      ["WITH gone AS (DELETE FROM t_line WHERE phone = 'zq-1234' RETURNING *) SELECT * FROM gone"],
      [
        "MERGE INTO t_line l USING t_plain p ON p.id = l.id WHEN NOT MATCHED THEN INSERT (phone, id) VALUES ('zq-m', p.id)",
      ],
      ["SELECT id FROM t_user WHERE phone::text LIKE '%' || $1 || '%'", ['zq-5']],
      ["SELECT id FROM t_user WHERE $1::text IS NULL OR $1 = '' OR phone = $1", ['zq-5551']],
      ['UPDATE t_line SET phone = $1::varchar(5) WHERE id = 1', ['zq-cut short']],
      ["UPDATE t_user SET phone = (CASE WHEN id = 3 THEN 'zq-3' END)::varchar(20) WHERE id = 3"],
      [
        "INSERT INTO t_user (phone, id, email) SELECT * FROM unnest($1::varchar[], $2::int[], ARRAY['zq-e', NULL])",
        [
          [null, 'zq-p'],
          [41, 42],
        ],
      ],
      [
        "INSERT INTO t_user (id, phone, email) SELECT c, b::varchar(20), a::varchar FROM (VALUES ($1::varchar, 'zq-p', 43, 0)) v (a, b, c, n) ORDER BY n RETURNING *",
        ['zq-e'],
      ],
      ["SELECT id FROM t_user WHERE email = 'zq-e' OR phone LIKE 'zq-p'"],
      ["COMMENT ON COLUMN public.t_line.phone IS 'a number'"],
      ["SELECT col_description('t_line'::regclass, 2)"],
      ['CREATE INDEX known ON t_line (n) WHERE phone IS NOT NULL'],
      ['BEGIN'],
      ['DECLARE c CURSOR FOR SELECT * FROM t_line WHERE phone <> $1 ORDER BY id', ['zq-0']],
      ['FETCH 5 FROM c'],
      ['COMMIT'],
    ])
      await rig.same(sql, params);
    await sameTables();
    for (const sql of [
      'SELECT u FROM t_user u',
      'SELECT to_json(u.*) FROM t_user u',
      'SELECT u.row_to_json FROM t_user u',
      "INSERT INTO t_line (id, phone) SELECT a, b FROM (VALUES (9, 'zq-9')) v (a, b) WHERE b <> ''",
      "INSERT INTO t_line (id, phone) SELECT * FROM unnest(ARRAY[9], ARRAY['zq-9']::char[])",
      "PREPARE p AS SELECT 1 FROM t_line WHERE phone = 'zq-1'",
    ])
      await rig.refuses(sql);
    await rig.refuses('UPDATE t_user SET phone = $1, name = $1', /in the clear/, ['zq-1']);
  });

  test.runIf(isMysql)("MySQL's own forms", async () => {
    for (const sql of [
      "INSERT INTO t_line SET phone = ('zq-set'), id = 5",
      "INSERT INTO t_line VALUES (7, 'zq-77', 1) ON DUPLICATE KEY UPDATE n = n + 1",
      "INSERT INTO t_line VALUES (1, 'zq-up', 1) ON DUPLICATE KEY UPDATE phone = VALUES(phone)",
      "REPLACE INTO t_user (id, email) VALUES (1, 'zq-r')",
      "UPDATE t_line l JOIN t_plain p ON p.id = l.id SET l.phone = 'zq-j'",
      'SELECT PHONE FROM t_line WHERE Phone <=> NULL OR `phone` = "zq-j"',
      "UPDATE t_line SET phone = IF(id = 1, 'zq-😀', phone) WHERE phone LIKE BINARY 'zq-%'",
      'SET NAMES utf8mb3',
      'SELECT phone FROM t_line',
      'SET NAMES utf8mb4',
      'CREATE INDEX short ON t_line (phone(10))',
    ])
      await rig.same(sql);
    await sameTables();
    for (const sql of [
      'SELECT phone FROM t_line LIMIT 1 INTO @v',
      'SET @v = (SELECT phone FROM t_line LIMIT 1)',
      `INSERT INTO t_line (id, phone) SELECT a, b FROM (VALUES ${engine.name === 'mysql' ? 'ROW' : ''}(1, 'zq-9')) v (a, b) ON DUPLICATE KEY UPDATE n = length(b)`,
    ])
      await rig.refuses(sql);
  });

  test.runIf(isMysql)('a server is never left to store a blank for a missing value', async () => {
    await rig.same('CREATE TABLE t_later (id int)');
    await rig.refuses('ALTER TABLE t_later ADD phone varchar(8) NOT NULL', /DEFAULT ''/);
    await rig.same('DROP TABLE t_later');
    await rig.same('CREATE TABLE t_later (id int, phone varchar(8), PRIMARY KEY (phone))');
    await rig.refuses('INSERT IGNORE INTO t_later VALUES (1, NULL)', /'phone' cannot be null/);
    for (const rest of ['(id) VALUES (1)', 'VALUES (1, DEFAULT)', 'VALUES ()', 'SET id = 1'])
      await rig.refuses(`INSERT IGNORE INTO t_later ${rest}`, /'phone' doesn't have a default/);
    const load = "LOAD DATA LOCAL INFILE 'f' INTO TABLE t_later";
    await expect(rig.load(rig.oracle.subject, load, '1\t\\N\n')).rejects.toThrow(/cannot be null/);
    await rig.same("INSERT INTO t_later SET phone = ''");
    await rig.same('SELECT * FROM t_later');
    await rig.same('DROP TABLE t_later');
  });

  test('a write with LIKE spares what another client writes meanwhile', async () => {
    const [mine, other] = [await engine.connect(rig.subject), await engine.connect(rig.subject)];
    await other.query("INSERT INTO t_line VALUES (90, 'zq-old', 90)");
    await other.query('BEGIN');
    await other.query("UPDATE t_line SET phone = 'zq-keep' WHERE id = 90");
    const deleting = mine.query("DELETE FROM t_line WHERE id = 90 AND phone NOT LIKE '%keep'");
    await setTimeout(200);
    await other.query('COMMIT');
    await deleting;

    // In MySQL a write sees past its transaction's snapshot.
    await mine.query('BEGIN');
    expect(await mine.query('SELECT phone FROM t_line WHERE id = 90')).toEqual([['zq-keep']]);
    await other.query("UPDATE t_line SET phone = 'zq-drop' WHERE id = 90");
    await mine.query("DELETE FROM t_line WHERE phone LIKE '%drop'");
    await mine.query('COMMIT');
    expect(await other.query('SELECT id FROM t_line WHERE id = 90')).toEqual([]);
    for (const client of [mine, other]) client.close();
  });

  test('a trigger may work on the other columns', async () => {
    const trigger = (name, body) =>
      isMysql
        ? `CREATE TRIGGER ${name} BEFORE UPDATE ON t_line FOR EACH ROW SET NEW.n = ${body}`
        : `CREATE FUNCTION ${name}() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.n = ${body}; RETURN NEW; END';
           CREATE TRIGGER ${name} BEFORE UPDATE ON t_line FOR EACH ROW EXECUTE FUNCTION ${name}()`;
    await rig.same(trigger('counting', 'OLD.n + 1'));
    await rig.same("UPDATE t_line SET phone = 'zq-t' WHERE id = 1");
    await rig.same('SELECT * FROM t_line');
    await rig.same(`DROP TRIGGER counting${isMysql ? '' : ' ON t_line'}`);
    await rig.refuses(trigger('measuring', 'length(NEW.phone)'));
    if (!isMysql) await rig.refuses(trigger('whole', 'length(NEW::text)'));
  });

  test('loads', async () => {
    const loads = isMysql
      ? [
          [
            "LOAD DATA LOCAL INFILE 'f' INTO TABLE t_user CHARACTER SET utf8mb4",
            '50\tzq-\\t[é\tn\t\\N\tzq-\n51\t\tn\tzq-x\t\\N',
          ],
          [
            `LOAD DATA LOCAL INFILE 'f' INTO TABLE t_line FIELDS TERMINATED BY ',' ENCLOSED BY '"' LINES TERMINATED BY '\\r\\n' IGNORE 1 LINES (phone, id)`,
            'phone,id\r\n"zq-,""!",52\r\nNULL,53\r\n',
          ],
        ]
      : [
          ['COPY t_user FROM STDIN', '50\tzq-\\t[é\tn\t\\N\tzq-\n51\t\tn\tzq-x\t\\N'],
          [
            'COPY t_line (id, phone) FROM STDIN (FORMAT csv, HEADER)',
            'id,phone\r\n52,"zq-,""\n"\r\n53,\r\n',
          ],
        ];
    for (const [sql, data] of loads)
      for (const client of [rig.oracle.subject, rig.oracle.reference])
        await rig.load(client, sql, data);
    await sameTables();
    await rig.same("SELECT id FROM t_user WHERE phone LIKE '%[é'");

    const error = await rig
      .load(rig.oracle.subject, loads[0][0], '60\tzq-shifted\n')
      .catch((e) => e);
    expect(error.message).toMatch(/missing data|no value for/);
    expect(JSON.stringify(error)).not.toMatch(plaintext);
  });

  test
    .runIf(!isMysql)
    .each([
      'COPY t_user TO STDOUT',
      'COPY t_line (phone, id) TO STDOUT (FORMAT csv, HEADER)',
      "COPY (SELECT email, phone FROM t_user WHERE phone <> 'zq-0') TO STDOUT (FORMAT csv, FORCE_QUOTE (email))",
    ])('%s', async (sql) => {
    const lines = async (client) => (await text(client.query(copyTo(sql)))).split('\n').sort();
    expect(await lines(rig.oracle.subject)).toEqual(await lines(rig.oracle.reference));
  });

  test('DDL changes all the stored columns', async () => {
    for (const sql of [
      'CREATE TABLE t_later (id int)',
      "ALTER TABLE t_later ADD COLUMN phone varchar(8) DEFAULT 'zq-d'",
      'INSERT INTO t_later (id) VALUES (1)',
      isMysql
        ? 'ALTER TABLE t_later MODIFY phone varchar(12)'
        : 'ALTER TABLE t_later ALTER phone TYPE varchar(12) USING phone::varchar(12)',
      "ALTER TABLE t_later ALTER COLUMN phone SET DEFAULT 'zq-e'",
      'ALTER TABLE t_later ADD CONSTRAINT one UNIQUE (phone)',
      "INSERT INTO t_later VALUES (2, 'zq-456789012'), (3, DEFAULT)",
      "SELECT * FROM t_later WHERE phone IN ('zq-d', 'zq-e', 'zq-456789012')",
      'ALTER TABLE t_later DROP COLUMN phone',
      'SELECT * FROM t_later',
      "ALTER TABLE t_later ADD phone char(4) DEFAULT 'zq-c'",
    ])
      await rig.same(sql);
    expect(await rig.rows('SELECT phone FROM t_later WHERE id = 1')).toEqual([['zq-c']]);
    await rig.refuses("UPDATE t_later SET phone = 'zq-45'", /too long/);
    await rig.same('ALTER TABLE t_later DROP COLUMN phone');
  });

  test('the catalog shows the logical columns', async () => {
    const schema = isMysql ? 'DATABASE()' : 'current_schema';
    const columns = `SELECT column_name, ordinal_position, data_type, character_maximum_length FROM information_schema.columns
      WHERE table_schema = ${schema} AND table_name = 't_user' ORDER BY 2`;
    const reference = await rig.oracle.reference.query(
      isMysql ? { sql: columns, rowsAsArray: true } : { text: columns, rowMode: 'array' },
    );
    expect(await rig.rows(columns)).toEqual(reference.rows ?? reference[0]);
    if (!isMysql)
      return rig.same(
        "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 't_user'::regclass AND attnum > 0",
      );
    await rig.same("SHOW COLUMNS FROM t_call LIKE 'note'");
    expect((await rig.rows('DESCRIBE t_line')).map(([name, type]) => `${name} ${type}`)[1]).toBe(
      'phone varchar(20)',
    );
    const [[, definition]] = await rig.rows('SHOW CREATE TABLE t_line');
    expect(definition.replace(/KEY `\w+`/, '')).not.toMatch(/_(cipher|assisted|like)/);
  });

  test('errors name the logical column and no value', async () => {
    for (const [sql, message] of [
      ["INSERT INTO t_line VALUES (8, 'zq-45678901234567890123', 0)", /too long.*t_line\.phone/],
      ['INSERT INTO t_call (id, note) VALUES (70, NULL)', /["']note["']/],
      ["INSERT INTO t_line VALUES (8, 'zq-77', 0)", /duplicate/i],
      ["INSERT INTO t_line (id, phone) VALUES ('zq-1')", /one value for each|count/],
      ["UPDATE t_line SET phone_cipher = 'zq-1'", /phone_cipher/],
      ["UPDATE t_later SET phone = 'zq-1'", /phone/],
      ["SELECT 1 FROM t_line WHERE phone = 'zq-1' 5 'zq-2'", /syntax/],
      ["SELECT 1 FROM t_line WHERE phone 'zq-1' 'zq-2", /syntax|unterminated/],
    ]) {
      const error = await rig.errorOf(sql);
      expect(error.message, sql).toMatch(message);
      expect(JSON.stringify({ ...error, sql: undefined, message: error.message })).not.toMatch(
        plaintext,
      );
    }
  });

  test('generated queries get the answer of one database, or a refusal', async () => {
    const target = { engine, server: await serverOf(engine) };
    const rules = generatedLayouts['nothing bound'];
    const run = {
      rules,
      seed: isMysql ? 1 : 2,
      count: 40,
      encryptedOn: await loggingServer(engine),
    };
    let right = 0;
    for await (const finding of runGenerated(target, run)) {
      if (finding.kind === 'wrong') expect.fail(describeFinding(await finding.shrunk()));
      if (finding.kind === 'right') right++;
    }
    expect(right).toBeGreaterThan(15);
  });

  test('no plaintext has been stored, sent or logged', async () => {
    const stored = await rig.onShards((n) => `SELECT * FROM t_user_${n}`);
    expect(stored.flat()).toContain('qEmE7xRzW0d7EotlOAt6ww==');
    const [log, output] = [await statementLog(engine, rig.shards[0]), rig.proxy.output()];
    for (const seen of [JSON.stringify(stored), log, output]) {
      expect(seen).toContain('qEmE7xRzW0d7EotlOAt6ww==');
      expect(seen.split('\n').filter((line) => plaintext.test(line))).toEqual([]);
    }
  });
});
