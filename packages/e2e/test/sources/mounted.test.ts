import { appendFile, mkdtemp, readFile, rename, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jdbcUrl, mysqlJdbcUrl, runTool } from '@shardloom/testkit';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';
import { serverOf } from '../servers.ts';

const engines = await findEngines();
const outside = await mkdtemp(join(tmpdir(), 'shardloom-outside-'));
await writeFile(join(outside, 'secret.csv'), 'a\n1\n');
const manual = await readFile(join(import.meta.dirname, '../../../../docs/files.md'), 'utf8');
await writeFile(join(outside, 'squares.mjs'), /```js\n(.*?)```/s.exec(manual)[1]);
await writeFile(
  join(outside, 'slow.mjs'),
  `const numbers = {
    columns: [{ name: 'n', type: { name: 'int' } }],
    scan: async function* () { yield [['1']]; await new Promise((done) => setTimeout(done, 1200)); },
  };
  const service = () => ({ tables: async () => ['numbers'], table: async () => numbers });
  export default { name: 'slow', spi: 1, services: [{ kind: 'source', type: 'slow', service }] };`,
);

const depts = [
  [10, 'Sales', '1.50', '2024-01-31', true],
  [20, "it's \\ 中😀", '-2.25', null, false],
  [30, 'sales', null, '2023-12-01', null],
];
const orders = Array.from({ length: 15_000 }, (_, at) => `${at + 1},${at % 7},n${at}`);
const files = {
  'Depts.CSV': `deptno,name,budget,since,open\n${depts.map((row) => row.join()).join('\n')}\n`,
  'tags.jsonl': '{"deptno": 10, "tag": "a"}\n{"tag": "b", "deptno": 10}\n{"deptno": 40}\n',
  'orders.csv': `id,deptno,name\n${orders.join('\n')}\n`,
  'long.csv': `id\n${Array.from({ length: 45_000 }, (_, at) => at + 1).join('\n')}\n`,
  'log.csv': 'level,n\nerror,1\ninfo,2\n',
};

/** `csv.` is `csv_` in the plain database. */
const queries = [
  ['SELECT * FROM csv.depts ORDER BY budget'],
  ["SELECT name, deptno + 1 FROM csv.depts WHERE name = 'Sales' OR name LIKE '%\\_%' ORDER BY 2"],
  [
    'SELECT d.name, count(t.tag) FROM csv.depts d LEFT JOIN csv.tags t USING (deptno) GROUP BY d.name, d.deptno ORDER BY d.deptno',
  ],
  ['SELECT name FROM csv.depts WHERE deptno > $1 AND name <> $2 ORDER BY deptno', [10, 'sales']],
  ['SELECT * FROM csv.depts WHERE since >= $1', ['2024-01-01']],
  ['SELECT deptno FROM csv.depts WHERE budget > $1 ORDER BY 1', ['1.499']],
  ['SELECT deptno, $1 AS given FROM csv.depts ORDER BY 1', ['text']],
  ['SELECT concat(name, budget), length(name) FROM csv.depts WHERE deptno <> 20 ORDER BY deptno'],
  ['SELECT u.id, d.* FROM t_user u JOIN csv.depts d ON d.deptno = u.deptno ORDER BY u.id'],
  [
    'SELECT u.id, d.name FROM t_user u LEFT JOIN csv.depts d ON d.deptno = u.deptno WHERE d.budget < $1 ORDER BY 1',
    [2],
  ],
  [
    "SELECT d.deptno, count(u.id) FROM csv.depts d LEFT JOIN t_user u ON u.deptno = d.deptno AND d.name = 'Sales' GROUP BY 1 ORDER BY 1",
  ],
  ['SELECT id FROM t_user WHERE deptno NOT IN (SELECT deptno FROM csv.tags) ORDER BY id'],
  ['WITH t_user AS (SELECT * FROM csv.depts) SELECT count(*) FROM t_user'],
  [
    '/* SHARDINGSPHERE_HINT: ENGINE=duckdb */ SELECT deptno, count(*) FROM t_user WHERE id > 1 GROUP BY 1 ORDER BY 1',
  ],
];

describe.each(engines)('sources beside $name', (engine) => {
  const isMysql = engine.protocol === 'mysql';
  const other = engines.find(({ protocol }) => protocol !== engine.protocol);
  let folder, deployment, subject, reference;
  const connect = async (endpoint) => {
    if (isMysql)
      return mysql.createConnection({ ...endpoint, rowsAsArray: true, dateStrings: true });
    const client = new pg.Client(endpoint);
    await client.connect();
    return client;
  };
  async function rows(sql, params, client = subject) {
    if (!isMysql)
      return (
        await client.query({
          text: sql,
          values: params,
          rowMode: 'array',
          binary: params?.length === 0,
        })
      ).rows;
    return (await client[params ? 'execute' : 'query'](sql.replace(/\$\d/g, '?'), params))[0];
  }
  const asText = (all) => all.map((row) => row.map(String));

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'shardloom-files-'));
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
    await symlink(join(outside, 'secret.csv'), join(folder, 'link.csv'));
    const mounted = {
      csv: { url: `file:${folder}` },
      n: { url: 'squares:100' },
      slow: { url: 'slow:' },
    };
    if (other) {
      const crm = await (await serverOf(other)).createDatabase(`crm_for_${engine.name}`);
      await queryOnce(
        other,
        crm,
        'CREATE TABLE people (id int, name varchar(9), pay decimal(6, 2), born date)',
        "INSERT INTO people VALUES (1, 'Émile', 1.5, '2000-02-29'), (2, NULL, NULL, NULL)",
      );
      mounted.crm = {
        url: (isMysql ? jdbcUrl : mysqlJdbcUrl)(crm),
        username: crm.user,
        password: crm.password,
      };
    }
    deployment = await deployOn(engine.protocol, [await serverOf(engine)], {
      rules: spreadRules({ t_user: 'id', t_order: 'id' }, 2),
      databaseOptions: isMysql ? 'COLLATE utf8mb4_bin' : undefined,
      global: { plugins: ['squares.mjs', 'slow.mjs'].map((name) => join(outside, name)) },
      mounted,
    });
    [subject, reference] = await Promise.all(
      [deployment.subject, deployment.reference].map(connect),
    );
    for (const client of [subject, reference]) {
      await rows('CREATE TABLE t_user (id int PRIMARY KEY, deptno int)', undefined, client);
      await rows(
        'INSERT INTO t_user VALUES (1, 10), (2, 20), (3, 10), (4, NULL)',
        undefined,
        client,
      );
    }
    await rows('CREATE TABLE t_order (id int PRIMARY KEY, deptno int, name varchar(9))');
    await rows(
      'CREATE TABLE csv_depts (deptno int, name varchar(20), budget decimal(18, 2), since date, open boolean)',
      undefined,
      reference,
    );
    for (const row of depts)
      await rows('INSERT INTO csv_depts VALUES ($1, $2, $3, $4, $5)', row, reference);
    await rows('CREATE TABLE csv_tags (deptno int, tag varchar(9))', undefined, reference);
    await rows(
      "INSERT INTO csv_tags VALUES (10, 'a'), (10, 'b'), (40, NULL)",
      undefined,
      reference,
    );
  });
  afterAll(async () => {
    await Promise.all([subject?.end(), reference?.end()]);
    await deployment?.stop();
  });

  test.each(queries.map(([sql, params]) => [sql, params]))('%s', async (sql, params) => {
    for (const given of params ? [params] : [undefined, []])
      expect(asText(await rows(sql, given))).toEqual(
        asText(await rows(sql.replaceAll('csv.', 'csv_'), given, reference)),
      );
  });

  test.runIf(isMysql)('the current database is known beside a source', async () => {
    const tables =
      'SELECT table_name FROM information_schema.tables WHERE table_schema = database()';
    expect((await rows(`${tables} AND table_name = 't_user'`)).flat()).toEqual(['t_user']);
    const joined = 'SELECT DISTINCT database() FROM t_user JOIN csv.depts USING (deptno)';
    expect(await rows(joined)).toEqual([['shop']]);
  });

  test("the manual's own source works", async () => {
    expect(asText(await rows('SELECT sum(square) FROM n.squares WHERE n <= 3'))).toEqual([['14']]);
    expect(
      asText(await rows('SELECT square FROM t_user JOIN n.squares ON n = id WHERE n > 3')),
    ).toEqual([['16']]);
  });

  test.runIf(other)('a database of the other dialect joins', async () => {
    const sql =
      "SELECT u.deptno, p.name, p.pay FROM crm.people p JOIN t_user u USING (id) WHERE p.born = '2000-02-29'";
    expect(await rows(sql)).toEqual([[10, 'Émile', '1.50']]);
  });

  test('a file is inserted whole or not at all', async () => {
    const count = async () => Number((await rows('SELECT count(*) FROM t_order'))[0]);
    const load = 'INSERT INTO t_order SELECT * FROM csv.orders';
    await rows("INSERT INTO t_order VALUES (14000, 0, 'taken')");
    await expect(rows(load)).rejects.toThrow(/duplicate/i);
    await rows('BEGIN');
    await expect(rows(load)).rejects.toThrow(/duplicate/i);
    await rows('COMMIT');
    expect(await count()).toBe(1);
    const result = await subject.query(`${load} WHERE id <> 14000`);
    expect(result.rowCount ?? result[0].affectedRows).toBe(14_999);
    expect(await count()).toBe(15_000);
  });

  test.runIf(isMysql)('a load is one statement, whatever stops it', async () => {
    await rows('CREATE TABLE t_counted (id int AUTO_INCREMENT PRIMARY KEY, n int UNIQUE)');
    const load = 'INSERT INTO t_counted (n) SELECT id FROM csv.long';
    const count = async () => Number((await rows('SELECT count(*) FROM t_counted'))[0]);
    await rows('INSERT INTO t_counted (n) VALUES (45000)');
    await rows('LOCK TABLES t_counted WRITE');
    await expect(rows(load)).rejects.toThrow(/duplicate/i);
    await rows('UNLOCK TABLES');
    expect(await count()).toBe(1);
    await rows('TRUNCATE t_counted');

    // The last batch waits for this row, so the others are in when it is stopped.
    const other = await connect(deployment.subject);
    await rows('BEGIN', undefined, other);
    await rows('INSERT INTO t_counted (n) VALUES (45000)', undefined, other);
    await rows('BEGIN');
    const stopped = rows(load).catch((error) => error);
    const peek = [
      'SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED',
      'SELECT count(*) FROM t_counted',
    ];
    await vi.waitFor(
      async () =>
        expect(Number((await queryOnce(engine, deployment.subject, ...peek))[0])).toBeGreaterThan(
          40_000,
        ),
      30_000,
    );
    await rows(`KILL QUERY ${subject.threadId}`, undefined, other);
    expect((await stopped).message).toMatch(/interrupted/);
    await rows('COMMIT');
    await other.end();
    expect(await count()).toBe(0);

    await rows(load);
    const [[last, first]] = await rows('SELECT last_insert_id(), min(id) FROM t_counted');
    expect(last).toBe(first);
  });

  test.runIf(!isMysql)("a quoted name is a table's own, where a table has it", async () => {
    await rows('CREATE TABLE t_quoted (deptno int, "Name" text)');
    await rows("INSERT INTO t_quoted VALUES (10, 'own'), (99, 'sales')");
    const joined = 't_quoted JOIN csv.depts USING (deptno)';
    for (const [sql, expected] of [
      [`SELECT "Name", depts."Name" FROM ${joined} WHERE "Name" = 'own'`, ['own', 'Sales']],
      ['SELECT deptno FROM t_quoted WHERE "Name" IN (SELECT "Name" FROM csv.depts)', [99]],
      [
        `WITH x AS (SELECT * FROM t_quoted) SELECT x."Name" FROM x JOIN csv.depts USING (deptno)`,
        ['own'],
      ],
      [
        'SELECT deptno AS "Name" FROM t_quoted WHERE "Name" IN (SELECT "Name" FROM (SELECT * FROM csv.depts) d)',
        [99],
      ],
      [
        'SELECT d."Name" AS "Name" FROM t_quoted JOIN csv.depts d USING (deptno) ORDER BY "Name"',
        ['Sales'],
      ],
      ['SELECT x."Name" FROM (SELECT * FROM csv.depts) x JOIN t_quoted USING (deptno)', ['Sales']],
      [
        'SELECT (SELECT max(x."Name") FROM csv.depts x WHERE deptno = 10) FROM t_quoted x LIMIT 1',
        ['Sales'],
      ],
      [
        `WITH v ("Name") AS (VALUES ('Sales')) SELECT id FROM t_user WHERE deptno IN (SELECT deptno FROM csv.depts WHERE "Name" IN (SELECT "Name" FROM v)) ORDER BY 1`,
        [1, 3],
      ],
      [
        `WITH RECURSIVE r AS (SELECT "Name" FROM csv.depts WHERE deptno = 10 UNION SELECT "Name" FROM r) SELECT "Name" FROM r, t_user WHERE id = 1 ORDER BY "Name"`,
        ['Sales'],
      ],
      [
        'DELETE FROM t_quoted WHERE EXISTS (SELECT 1 FROM csv.depts WHERE name = depts."Name" AND name = t_quoted."Name") RETURNING "Name"',
        ['sales'],
      ],
      [
        `UPDATE t_quoted q SET "Name" = "Name" || '!' FROM csv.depts d WHERE d.deptno = q.deptno RETURNING "Name"`,
        ['own!'],
      ],
    ])
      expect((await rows(sql)).flat(), sql).toEqual(expected);
  });

  test.runIf(engine.name !== 'mysql')("the session's timeout bounds a whole load", async () => {
    const client = await connect(deployment.subject);
    const run = (sql) => rows(sql, undefined, client);
    await run('CREATE TABLE t_timed (n int)');
    // No batch is slow, but the source is.
    await run(isMysql ? 'SET max_statement_time = 1' : 'SET statement_timeout = 1000');
    await expect(run('INSERT INTO t_timed SELECT n FROM slow.numbers')).rejects.toThrow(/time/);
    await client.end();
    expect(await rows('SELECT * FROM t_timed')).toEqual([]);
  });

  test('changes are noticed', async () => {
    await writeFile(join(folder, 'late.csv'), 'a\n1\n');
    expect(await rows('SELECT * FROM csv.late')).toEqual([[1]]);
    await writeFile(join(folder, 'late.csv'), 'a,b\n2,x\n');
    expect(await rows('SELECT * FROM csv.late')).toEqual([[2, 'x']]);
  });

  test('a prepared query keeps to its types', async () => {
    if (isMysql) {
      expect(await rows('SELECT deptno * $1 FROM csv.tags LIMIT 1', [0.25])).toEqual([[2.5]]);
      return;
    }
    const divided = { text: 'SELECT deptno / $1 AS v FROM csv.tags LIMIT 1', values: [4] };
    const types = Object.assign([701], { getTypeParser: pg.types.getTypeParser });
    expect((await subject.query({ ...divided, types })).rows).toEqual([{ v: 2.5 }]);
    const named = { name: 'kept', text: 'SELECT * FROM csv.kept' };
    await writeFile(join(folder, 'kept.csv'), 'a\n1\n');
    await subject.query(named);
    await writeFile(join(folder, 'kept.csv'), 'a\nword\n');
    await expect(subject.query(named)).rejects.toThrow(/must not change result type/);
  });

  test('sources are in the catalog', async () => {
    const columns =
      "SELECT column_name, ordinal_position FROM information_schema.columns WHERE table_schema = 'csv' AND table_name = 'tags' ORDER BY 2";
    expect(asText(await rows(columns))).toEqual([
      ['deptno', '1'],
      ['tag', '2'],
    ]);
    expect((await rows('SELECT table_name FROM information_schema.tables')).flat()).toEqual(
      expect.arrayContaining(['Depts', 't_user', 'squares']),
    );
    if (!isMysql) {
      const qualified = 'SELECT pg_catalog.pg_tables.tablename FROM pg_catalog.pg_tables';
      expect((await rows(qualified)).flat()).toContain('t_user');
      expect((await runTool('psql', deployment.subject, ['-c', '\\dt csv.*'])).stdout).toMatch(
        /csv +\| tags/,
      );
      return;
    }
    expect((await rows('SHOW DATABASES')).flat()).toContain('csv');
    expect((await rows('DESCRIBE csv.tags')).map(([name]) => name)).toEqual(['deptno', 'tag']);
    await rows('USE csv');
    expect((await rows('SHOW TABLES')).flat()).toContain('tags');
    expect(await rows('SELECT `tag` FROM tags WHERE tag = "b" LIMIT 0, 1 # note')).toEqual([['b']]);
    await expect(rows('SHOW CREATE TABLE t_user')).rejects.toThrow(/of a source/);
    await rows('USE shop');
  });

  test.each([
    ['SELECT * FROM csv.link', /not a file inside/],
    ['SELECT * FROM csv.nothing', /exist/],
    ['DELETE FROM csv.depts', /plain read/],
    ['CREATE VIEW v AS SELECT * FROM csv.depts', /view/],
    ['SELECT STREAM count(*) FROM csv.log', /STREAM/],
    [
      `/* SHARDINGSPHERE_HINT: ENGINE=duckdb */ SELECT * FROM csv.depts, read_csv('${outside}/secret.csv')`,
      /table function|syntax/,
    ],
  ])('refuses %s', (sql, reason) => expect(rows(sql)).rejects.toThrow(reason));

  test('SELECT STREAM ends when its file is replaced', async () => {
    await writeFile(join(folder, 'old.csv'), 'a\n1\n');
    await writeFile(join(folder, 'new.csv'), 'a\n2\n');
    const sql = 'SELECT STREAM a FROM csv.old';
    const query = isMysql ? subject.connection.query(sql) : subject.query(new pg.Query(sql));
    const ended = new Promise((resolve) => query.on('error', resolve));
    await new Promise((resolve) => query.on(isMysql ? 'result' : 'row', resolve));
    await rename(join(folder, 'new.csv'), join(folder, 'old.csv'));
    expect((await ended).message).toMatch(/replaced/);
  });

  test('SELECT STREAM follows a file until it is cancelled', async () => {
    const sql = "SELECT STREAM n FROM csv.log WHERE level = 'error'";
    const seen = [];
    const client = await connect(deployment.subject);
    const query = isMysql
      ? client.connection.query(sql)
      : client.query(new pg.Query({ text: sql, rowMode: 'array' }));
    const ended = new Promise((resolve) => query.on('error', resolve));
    query.on(isMysql ? 'result' : 'row', ([n]) => seen.push(n));
    await vi.waitFor(() => expect(seen).toEqual([1]), 20_000);
    await appendFile(join(folder, 'log.csv'), 'info,3\nerror,4\nerr');
    await appendFile(join(folder, 'log.csv'), 'or,5\n');
    await vi.waitFor(() => expect(seen).toEqual([1, 4, 5]), 20_000);
    if (isMysql) await rows(`KILL QUERY ${client.threadId}`);
    else new pg.Client(deployment.subject).cancel(client, query);
    expect((await ended).message).toMatch(/cancel|interrupted/);
    expect(await rows('SELECT tag FROM csv.tags LIMIT 1', undefined, client)).toEqual([['a']]);
    await client.end();
  });
});
