import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findPostgres, openOracle, startPostgres } from '../src/index.ts';
import { orderedStatements } from '../src/ordering.ts';

const refuse = `DO $$ BEGIN IF current_database() = 'subject' THEN
  RAISE 'Shardloom cannot run this' USING ERRCODE = '0A000'; END IF; INSERT INTO log VALUES (1); END $$`;

describe.runIf(await findPostgres())('the oracle', () => {
  let server, endpoints, oracle;
  beforeAll(async () => {
    server = await startPostgres();
    endpoints = {
      subject: await server.createDatabase('subject'),
      reference: await server.createDatabase('reference'),
    };
    oracle = await openOracle(endpoints);
    await oracle.compare(`CREATE TYPE mood AS ENUM ('ok'); CREATE TABLE log (n int)`);
  });
  afterAll(async () => {
    await oracle.close();
    await server.stop();
  });

  async function defineView(subject, reference) {
    await oracle.subject.query(`DROP VIEW IF EXISTS v; CREATE VIEW v AS ${subject}`);
    await oracle.reference.query(`DROP VIEW IF EXISTS v; CREATE VIEW v AS ${reference}`);
  }
  const different = (text) => ({ kind: 'different', explanation: expect.stringContaining(text) });
  const same = { kind: 'same', failed: false };

  it.each([
    ['a column name', 'SELECT 1 a', 'SELECT 1 b', 'columns'],
    ['a type', 'SELECT 1::int4 a', 'SELECT 1::int8 a', 'type 20'],
    ['an enum from text', `SELECT 'ok'::mood a`, `SELECT 'ok' a`, 'user-defined'],
    ['digits', 'SELECT 1.0 a', 'SELECT 1.00 a', '["1.00"]'],
    ['microseconds', `SELECT time '1:00:00.000001'`, `SELECT time '1:00:00'`, 'rows'],
    ['NULL from empty text', `SELECT NULL::text a`, `SELECT '' a`, '[null]'],
    ['how often a row comes', 'VALUES (1), (1), (2)', 'VALUES (1), (2), (2)', 'rows'],
    ['a missing row', 'VALUES (1)', 'VALUES (1), (2)', '2 rows'],
    ['failure from success', 'SELECT 1 / 0 a', 'SELECT 1 a', '22012'],
    ['a SQLSTATE', 'SELECT 1 / 0 a', 'SELECT 2147483647 + 1 a', '22003'],
    ['a message', `SELECT 'x'::text::int a`, `SELECT 'y'::text::int a`, '"y"'],
  ])('tells %s', async (_, subject, reference, explanation) => {
    await defineView(subject, reference);
    expect(await oracle.compare('TABLE v')).toEqual(different(explanation));
  });

  it('minds order only where it is promised', async () => {
    await defineView('VALUES (1), (2)', 'VALUES (2), (1)');
    const sorted = 'SELECT * FROM v ORDER BY column1 * 0';
    expect(await oracle.compare('TABLE v')).toEqual(same);
    expect(await oracle.compare('TABLE v', [], { ordered: true })).toEqual(different('order'));
    expect(await oracle.compare(sorted)).toEqual(different('order'));
    expect(await oracle.compare(sorted, undefined, { ordered: false })).toEqual(same);
    expect(await oracle.compare(`TABLE v; ${sorted}`)).toEqual(different('statement 2, order'));
  });

  it('tells row counts, copied rows and results before an error', async () => {
    await defineView('VALUES (1)', 'VALUES (1), (2)');
    expect(await oracle.compare('INSERT INTO log TABLE v')).toEqual(different('INSERT 0 2'));
    expect(await oracle.compare('COPY log TO STDOUT')).toEqual(different('rows'));
    expect(await oracle.compare('TABLE v; SELECT 1 / 0')).toEqual(different('rows'));
    expect(await oracle.compare('TRUNCATE log')).toEqual(same);
  });

  it('tells bytes that are not text', async () => {
    await defineView('SELECT 254 a', 'SELECT 255 a');
    expect(await oracle.compare('TABLE v', [], { binary: true })).toEqual(different('000000ff'));
    expect(await oracle.compare('SELECT $1::int', [255], { binary: true })).toEqual(same);
  });

  it('accepts equal answers and equal failures', async () => {
    expect(await oracle.compare(`SELECT 'ok'::mood, $1::text`, ['é'])).toEqual(same);
    expect(await oracle.compare('')).toEqual(same);
    expect(await oracle.compare('SELEC')).toEqual({ kind: 'same', failed: true });
  });

  it('keeps the reference in step after a refusal', async () => {
    const refused = { kind: 'refused', message: 'Shardloom cannot run this' };
    expect(await oracle.compare(refuse)).toEqual(refused);
    await oracle.compare('BEGIN; INSERT INTO log VALUES (2)');
    expect(await oracle.compare(refuse)).toEqual(refused);
    expect(await oracle.compare('COMMIT')).toEqual(same);
    expect((await oracle.reference.query('TABLE log')).rows).toEqual([]);
  });

  it('throws when a connection is lost', async () => {
    const doomed = await openOracle(endpoints);
    await expect(doomed.compare('SELECT pg_terminate_backend(pg_backend_pid())')).rejects.toThrow();
    await expect(doomed.compare('SELECT 1')).rejects.toThrow();
    await doomed.close();
  });
});

it.each([
  ['SELECT a FROM t order\n/* x */ BY a', [true]],
  ['SELECT * FROM (SELECT a FROM t ORDER BY a) s', [false]],
  ['SELECT rank() OVER (ORDER BY a) FROM t', [false]],
  ['((SELECT a FROM t ORDER BY a)) LIMIT 1', [true]],
  ['(SELECT a FROM t ORDER BY a) UNION (SELECT 1)', [false]],
  ['COPY (SELECT a FROM t ORDER BY a) TO STDOUT', [true]],
  [`SELECT 'order by', E'\\' order by', $x$; order by $x$, "order by" -- order by`, [false]],
  ['SELECT 1 /* /* */ order by */', [false]],
  ['WITH w AS (SELECT 1) INSERT INTO t TABLE w RETURNING a', [true]],
  ['; UPDATE t SET a = $1 RETURNING a;; SELECT $2 ORDER BY 1;', [false, true]],
])('sees the order promised by %s', (sql, expected) => {
  expect(orderedStatements(sql)).toEqual(expected);
});
