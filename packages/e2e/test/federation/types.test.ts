import { describe, test } from 'vitest';
import { pick, values } from '../layouts.ts';
import { flavours, useShop as useMysqlShop } from '../mysql/shop.ts';
import { postgres, useShop } from '../shop.ts';
import * as all from './types.ts';

const named = (types, from = 0) =>
  types.map(([type, cells, computed = '1'], at) => {
    const x = `c${from + at}`;
    return { type, cells, x, computed: computed.replace(/\bx\b/g, `a.${x}`) };
  });

const fixtureOf = (columns) => [
  `CREATE TABLE t_new (id int PRIMARY KEY, ${columns.map(({ x, type }) => `${x} ${type}`).join(', ')})`,
  ...Array.from({ length: 7 }, (_, n) => {
    const row = columns.map(({ type, cells }) =>
      pick(type === 'positive' ? cells : [...cells, 'NULL'], n),
    );
    return `INSERT INTO t_new VALUES ${values(1, () => [n, ...row])}`;
  }),
];

/** No shard can join these, so every column of `a` is staged. */
const apart = 't_new b LEFT JOIN t_new a ON a.id = b.id + 1';
const shown = ({ x, computed }) => `SELECT b.id, a.${x}, ${computed} FROM ${apart}`;

const compared = ({ x }) => [
  `SELECT b.id FROM ${apart} ORDER BY a.${x}, b.id`,
  `SELECT count(*), min(b.id) FROM ${apart} GROUP BY a.${x}`,
  `SELECT a.id, b.id FROM t_new a JOIN t_new b ON a.${x} = b.${x} WHERE a.id < 6`,
  `SELECT id FROM t_new WHERE ${x} >= (SELECT ${x} FROM t_new WHERE id = 1)`,
];

/** The derived table keeps the merger from answering. */
const totalled = (calls) => `SELECT * FROM (SELECT ${calls} FROM t_new) AS d`;

describe.runIf(postgres)('staged types on postgresql', () => {
  const ordered = named(all.postgresqlTypes);
  const columns = [...ordered, ...named(all.postgresqlOpaqueTypes, ordered.length)];
  const shop = useShop({ fixture: [...all.postgresqlSchema, ...fixtureOf(columns)] });
  const everything = `SELECT a.* FROM ${apart}`;
  // In binary these carry the ids of types, which differ between databases.
  const portable = columns.filter(({ type }) => !/^(mood\[|pair)/.test(type));
  const inBinary = `SELECT ${portable.map(({ x }) => `a.${x}`).join(', ')} FROM ${apart}`;

  test.each(columns)('$type', async (column) => {
    const { x, type } = column;
    await shop.same(shown(column));
    if (ordered.includes(column)) for (const sql of compared(column)) await shop.same(sql);
    if (
      /^(int\d|numeric|float|interval|money|date|time|char|text|citext|mood|inet|code)/.test(type)
    )
      await shop.same(totalled(`min(${x}), max(${x})`));
    if (/^(int\d|numeric|interval|positive)/.test(type))
      await shop.same(totalled(`sum(${x}), avg(${x})`));
  });

  test('in binary', () => shop.same(inBinary, [], { binary: true }));
  test('as whole rows', () =>
    shop.same('SELECT a, to_json(a) FROM t_new a JOIN t_new b ON a.id = b.id + 1'));
  test('beside a grouped key', () => shop.same(`SELECT a.*, count(*) FROM ${apart} GROUP BY a.id`));

  test.each([
    "SET DateStyle = 'SQL, DMY'; SET TimeZone = 'Asia/Kolkata'",
    "SET DateStyle = 'German'; SET TimeZone = 'Europe/Lisbon'",
    "SET IntervalStyle = 'sql_standard'",
    "SET IntervalStyle = 'iso_8601'",
    'SET extra_float_digits = -3',
    "SET bytea_output = 'escape'",
    'SET xmloption = document',
  ])('after %s', async (sql) => {
    await shop.same(sql);
    try {
      await shop.same(everything);
      await shop.same(inBinary, [], { binary: true });
    } finally {
      await shop.same('RESET ALL');
    }
  });
});

describe.each(flavours)('staged types on %s', (flavour) => {
  const ordered = named([...all.mysqlTypes, ...(flavour === 'mariadb' ? all.mariadbTypes : [])]);
  const columns = [...ordered, ...named(all.mysqlOpaqueTypes, ordered.length)];
  const shop = useMysqlShop(flavour, { fixture: fixtureOf(columns) });
  const listed = columns.filter(({ type }) => !type.includes('zerofill')).map(({ x }) => `a.${x}`);
  const everything = `SELECT ${listed.join(', ')} FROM ${apart} WHERE a.id > ? OR b.id > 5`;

  test.each(columns)('$type', async (column) => {
    const { x, type } = column;
    await shop.same(shown(column));
    if (!ordered.includes(column)) return;
    for (const sql of compared(column)) await shop.same(sql);
    if (!/^(uuid|inet)/.test(type)) await shop.same(`SELECT b.id, a.${x} + 0 FROM ${apart}`);
    await shop.same(totalled(`min(${x}), max(${x})`));
    if (/int|^decimal/.test(type) && !type.includes('point'))
      await shop.same(totalled(`sum(${x}), avg(${x})`));
  });

  test('in binary', () => shop.same(everything, [-1]));

  test.each([
    "SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'",
    "SET sql_mode = 'TRADITIONAL', time_zone = '+05:30'",
    'SET NAMES latin1',
    'SET NAMES sjis',
    'SET NAMES binary',
    'SET character_set_results = NULL',
  ])('after %s', async (sql) => {
    const session = await shop.session();
    await session.same(sql);
    await session.same(everything.replace('?', '-1'));
  });
});
