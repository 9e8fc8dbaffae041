import { describe, expect, test } from 'vitest';
import { findEngines, queryOnce } from '../src/engines.ts';
import { fourShards } from '../src/rules.ts';
import { useDeployment } from './servers.ts';

// Past 256 literals an INSERT is planned from samples of its rows.

const rows = (row, count = 300) => Array.from({ length: count }, (_, n) => row(n + 1)).join(',\n ');
const odd = (at, row) => rows((n) => (n === at ? row : `(${n}, 'a', ${n})`));

describe.each(await findEngines())('long inserts on $name', (engine) => {
  const isPostgres = engine.protocol === 'postgresql';
  const it = useDeployment(engine, {
    rules: fourShards([
      { name: 'entry', column: 'id' },
      { name: 'stamped', column: 'id' },
    ]),
    fixture: [
      'CREATE TABLE entry (id int PRIMARY KEY, note varchar(20), amount decimal(8, 2))',
      'CREATE TABLE stamped (note varchar(20), id int, made timestamp(6) DEFAULT current_timestamp(6))',
    ],
  });

  async function stores(...statements) {
    await it.same('DELETE FROM entry');
    for (const sql of statements) await it.same(sql);
    await it.same('SELECT * FROM entry ORDER BY id');
    // A row that is on the wrong shard is found only by a scan.
    for (const id of [1, 2, 3, 4, 149, 150, -150, 151, 300])
      await it.same(`SELECT * FROM entry WHERE id = ${id}`);
  }

  test.each([
    ['alike', rows((n) => `(${n}, 'it''s (${n}), é𝒳', ${n}.5)`)],
    [
      'of several shapes',
      rows((n) => `( ${n % 7 ? n : `'${n}'`},${n % 3 ? "'a'" : 'null'}, ${n % 2 ? -n : 'NULL'} )`),
    ],
    ['for one shard', rows((n) => `(${4 * n}, 'a', 1)`)],
    ['with a negative key', odd(150, "(-150, 'a', 1)")],
    ['with an expression', odd(150, "(150, upper('a'), 1 + 1)")],
    ['with DEFAULT', odd(150, '(150, DEFAULT, 1)')],
    ['with a comment', odd(150, "/* (1, 2), */ (150, 'a', 1)")],
    ['with an expression last', odd(300, "(300, 'a', 1 + 1)")],
  ])('rows %s', (_, list) => stores(`INSERT INTO entry VALUES ${list}`));

  test.skipIf(isPostgres).each([3, 300])('a LIMIT on %i rows is refused', async (count) => {
    const word = engine.name === 'mysql' ? 'ROW' : '';
    const values = `VALUES ${rows((n) => `${word}(${n}, 'a', 1)`, count)} LIMIT 2`;
    for (const source of [values, `(${values})`])
      await expect(queryOnce(engine, it.subject, `INSERT INTO entry ${source}`)).rejects.toThrow(
        'LIMIT on the VALUES',
      );
  });

  test('an upsert keeps the literals after its rows', () => {
    const clause = isPostgres ? 'ON CONFLICT (id) DO UPDATE SET' : 'ON DUPLICATE KEY UPDATE';
    const upsert = (note) =>
      `INSERT INTO entry (note, id) VALUES ${rows((n) => `('new', ${n})`)} ${clause} note = '${note}', amount = 7;`;
    return stores(
      `INSERT INTO entry VALUES ${rows((n) => `(${2 * n}, 'old', 1)`)}`,
      upsert('one'),
      upsert('two'),
    );
  });

  test.skipIf(engine.name === 'mysql')('RETURNING keeps the order of the rows', () =>
    stores(
      `INSERT INTO entry VALUES ${rows((n) => `(${(n * 11) % 301}, 'a', 1)`)} RETURNING id, amount * 2 AS twice`,
    ),
  );

  test.each([
    ['a short row', odd(150, "(150, 'a')")],
    ['a repeated key', odd(150, "(3, 'a', 1)")],
    ['a bad value', odd(150, "(150, 'a', 'many')")],
    ['a bad key', odd(150, "('many', 'a', 1)")],
    ['a missing comma', `${odd()} (301, 'a', 1)`],
  ])('%s fails all the rows', async (_, list) => {
    await it.same('DELETE FROM entry');
    const verdict = await it.judge.compare(`INSERT INTO entry VALUES ${list}`);
    expect(verdict.kind === 'refused' || verdict.failed, JSON.stringify(verdict)).toBe(true);
    await it.same('SELECT count(*) FROM entry');
  });

  test('all rows get one default time', async () => {
    await it.same(
      `INSERT INTO stamped (note, id) VALUES ${rows((n) => `(${n % 2 ? "'a'" : 'NULL'}, ${n})`)}`,
    );
    await it.same('SELECT count(DISTINCT made), count(made), sum(id), count(note) FROM stamped');
    const [[note]] = await queryOnce(engine, it.subject, 'SELECT note FROM stamped WHERE id = 151');
    expect(note).toBe('a');
  });
});
