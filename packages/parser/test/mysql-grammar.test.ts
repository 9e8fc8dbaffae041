import { childrenOf, findAll, walk } from '@shardloom/ast';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Parser } from '../src/engine/parser.ts';
import { parse as parseAs, ParseError, sqlParser } from '../src/index.ts';
import { mysql } from '../src/mysql/dialect.ts';
import { samples, ungrammatical } from './mysql-samples.ts';
import { probe, tree } from './tree.ts';

const { parse, fingerprint, first, expressionOf, errorOf } = probe('mysql');
const everySample = Object.values(samples).flat();

test("the grammar passes Chevrotain's validation", () => {
  expect(new Parser(mysql, { validate: true }).parse('select 1').statements).toHaveLength(1);
});

test.each(Object.entries(samples))('golden trees: %s', async (topic, statements) => {
  const entries = statements.map((sql) => {
    const nodes = topic === 'expressions' ? first(sql).body.items : parse(sql).statements;
    return [sql, ...nodes.map((node) => `  ${tree(node)}`), ''].join('\n');
  });
  await expect(entries.join('\n')).toMatchFileSnapshot(`golden/mysql/${topic}.txt`);
});

test.each([
  ['a = 1 = b', '((a = 1) = b)'],
  ['not a = 1', '(not (a = 1))'],
  ['!a = 1', '((not a) = 1)'],
  ['a = 1 xor b and c or d', '(((a = 1) xor (b and c)) or d)'],
  ['a or b || c && d and e', '(a or b or (c and d and e))'],
  ['1 + @v := a = 1 and b', '(1 + (variable{scope=user name=v} := ((a = 1) and b)))'],
  ['a between 1 and 2 = 0', '(between{operand=a low=1 high=2} = 0)'],
  ['a between 1 and 2 in (b)', 'between{operand=a low=1 high=in{operand=2 values=[b]}}'],
  ['a = 1 in (b)', '(a = in{operand=1 values=[b]})'],
  ['a = b is null = c', '(is{operand=(a = b) test=null} = c)'],
  ['a regexp b not regexp c', '(a regexp (b not regexp c))'],
  ['-a ^ b * c', '(((- a) ^ b) * c)'],
  ['a--1', '(a - (- 1))'],
  ['a + interval 1 day * 2', '((a + call{name=interval args=[1]}) * 2)'],
  ['interval 1 day + a = b and c', '((call{name=interval args=[1]} + (a = b)) and c)'],
])('precedence: %s', (text, expected) => {
  expect(tree(expressionOf(text))).toBe(expected);
});

test.each([
  ['begin', undefined],
  ['start transaction with consistent snapshot', undefined],
  ['start transaction read only', 'readOnly'],
  ['start transaction with consistent snapshot, read write', 'readWrite'],
])('the access mode of %s', (sql, access) => {
  expect(first(sql).access).toBe(access);
});

describe('modes', () => {
  test.each([
    [{ ansiQuotes: true }, '"A"', 'a'],
    [{}, '"A"', "'A'"],
    [{ noBackslashEscapes: true }, "'a\\'", "'a\\'"],
    [{ pipesAsConcat: true }, 'a = b || c ^ d', '(a = ((b concat c) ^ d))'],
    [{ highNotPrecedence: true }, 'not a = b', '((not a) = b)'],
    [{ lowerCaseTables: true }, 'Db.T.C', 'db.t.c'],
    [{ server: { mariadb: false, version: 80402 } }, 'current_role', 'current_role'],
    [{ server: { mariadb: true, version: 101119 } }, '1 /*!80000 + 2 */ /*M! + 3 */', '(1 + 3)'],
  ])('%j: %s', (mode, text, expected) => {
    const [query] = parseAs(`select ${text}`, { dialect: 'mysql', mode }).statements;
    expect(tree(query.body.items[0])).toBe(expected);
  });

  test('that are equal have one parser', () => {
    expect(sqlParser('mysql', { ansiQuotes: false })).toBe(sqlParser('mysql'));
    expect(sqlParser('mysql', { ansiQuotes: true })).not.toBe(sqlParser('mysql'));
  });
});

describe('spans', () => {
  test.each([
    ['select ((a) + (b)) c', 'binary', '(a) + (b)'],
    ["select _binary 'a' 'b' c", 'literal', "'a' 'b'"],
    ['select 1 from (a join b) join (c) where d', 'join', '(a join b) join (c)'],
    ['select 1 from t partition (p) a use index (), u', 'table', 't partition (p) a use index ()'],
    ['select 1 limit 1, 2 for update', 'limit', 'limit 1, 2'],
    ['insert t set a = 1, b = 2 returning a', 'row', 'a = 1, b = 2'],
    ['insert t values (1, -2) , (3) returning a', 'values', 'values (1, -2) , (3)'],
    ['lock tables t a read, u write', 'table', 't a read'],
    ['create table t (a int unsigned null)', 'type', 'int unsigned'],
    ['/*!40101 set a = 1 */;', 'set', 'set a = 1'],
  ])('%s: %s', (sql, kind, text) => {
    const [{ start, stop }] = findAll(parse(sql), kind);
    expect(sql.slice(start, stop)).toBe(text);
  });

  test('children lie within their parents, and each literal is a slot', () => {
    for (const sql of everySample) {
      const { slots } = fingerprint(sql);
      walk(parse(sql), (node) => {
        const inside = (child) => child.start >= node.start && child.stop <= node.stop;
        expect(childrenOf(node).every(inside), sql).toBe(true);
        if (node.kind !== 'literal') return;
        const slot = slots.indexOf(node.stop) - 1;
        expect(slots.slice(slot, slot + 2), sql).toEqual([node.start, node.stop]);
      });
    }
  });
});

test('plain rows make the same tree as other rows', () => {
  const values = [
    '1',
    '-2.5',
    "'a' 'b'",
    'NULL',
    'default',
    '0x1',
    '?',
    'a',
    '(1)',
    '- - 1',
    '1 + 1',
  ];
  const row = fc
    .array(fc.constantFrom(...values), { maxLength: 3 })
    .map((all) => `(${all.join()})`);
  const same = fc.property(fc.array(row, { minLength: 1, maxLength: 5 }), (rows) => {
    const text = `values ${rows.join()}`;
    expect(first(`insert t ${text}`).source).toEqual(first(`         ${text}`));
  });
  fc.assert(same, { seed: 1, numRuns: 500 });
});

describe('errors', () => {
  test.each(ungrammatical)('%s', (marked) => {
    const error = errorOf(marked.replace('»', ''));
    expect(error).toBeInstanceOf(ParseError);
    expect(error).toMatchObject({ offset: marked.indexOf('»'), reason: 'syntax' });
  });

  test.each([
    ["select 'a\\'", 'unterminated quoted string'],
    ['select `a', 'unterminated quoted identifier'],
    ['select 1 /*! + 1', 'unterminated /* comment'],
    ["select x'1'", `invalid hexadecimal literal at or near "x'1'"`],
    ['select a\udc80', 'invalid character in identifier'],
    ['select `\udcff`', 'invalid character in identifier'],
    ["select 1 '\udcff'", 'invalid character in identifier at end of input'],
    ['select (select 1 into @a)', 'INTO belongs to the outermost query at or near ")"'],
    ['create table t (key (((select 1 from u))))', 'subquery is not allowed at or near ")"'],
    ["set a = 1, password = 'b'", 'SET PASSWORD must stand alone at or near "password"'],
  ])('%j', (sql, message) => {
    expect(errorOf(sql).message).toBe(message);
  });

  test('are all that damaged statements throw', () => {
    const sample = fc.constantFrom(...everySample.map((sql) => sql.match(/'[^']*'|@*\w+|\S+?/g)));
    const spliced = fc.property(sample, sample, fc.nat(40), fc.nat(40), (head, tail, cut, from) => {
      try {
        parse([...head.slice(0, cut), ...tail.slice(from)].join(' '));
      } catch (error) {
        expect(error).toBeInstanceOf(ParseError);
      }
    });
    fc.assert(spliced, { seed: 1, numRuns: 3000 });
  });
});

test('a subquery in place of any value shows its table, or is refused', () => {
  let shown = 0;
  for (const sql of everySample) {
    for (const { index, 0: value } of sql.matchAll(/'[^']*'|"[^"]*"|`[^`]*`|\b(?:\d+|[a-z])\b/g)) {
      const planted = `${sql.slice(0, index)}(select 1 from hidden)${sql.slice(index + value.length)}`;
      let statement;
      try {
        statement = first(planted);
      } catch {
        continue;
      }
      const tables = findAll(statement, 'table').map(({ name }) => name.name.name);
      expect(statement.words ?? tables, planted).toContain('hidden');
      shown++;
    }
  }
  expect(shown).toBeGreaterThan(200);
});
