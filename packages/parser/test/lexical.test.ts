import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Vocabulary } from '../src/engine/vocabulary.ts';
import { ParseError } from '../src/index.ts';
import { postgresql } from '../src/postgresql/dialect.ts';
import { expressionOf, fingerprint, readLiteral } from './tree.ts';

test.each([
  ['007', 'integer', '007'],
  ['1.', 'decimal', '1.'],
  ['.5e-3', 'decimal', '.5e-3'],
  ['0x1F', 'decimal', '0x1F'],
  ['1_000', 'decimal', '1_000'],
  ["''", 'string', ''],
  ["'a''\\'", 'string', "a'\\"],
  ["'a' -- b\n  'c'", 'string', 'ac'],
  [String.raw`E'\n\'''\q\101\xC3\xA9é\uD83D\uDE00\U0001F600'`, 'string', "\n''qAéé😀😀"],
  ["e'\\x4'\n'1\\t'", 'string', '\x041\t'],
  [String.raw`U&'\0041\\\+01F600'`, 'string', 'A\\😀'],
  ["u&'!0041!!' /* c */ UESCAPE '!'", 'string', 'A!'],
  ["$a$ $$ ' $a$", 'string', " $$ ' "],
  ["N'é'", 'national', 'é'],
  ["B'01'\n'1'", 'bits', '011'],
  ["x'1f'", 'bits', '00011111'],
])('the literal %s', (text, type, value) => {
  expect(readLiteral(text)).toEqual({ type, value });
  expect(expressionOf(text)).toMatchObject({ kind: 'literal', type, value });
  expect(fingerprint(text).slots).toEqual([0, text.length]);
});

test.each(['', "'", 'a', '1 2', "'a' 'b'", '"a"', '-1'])('%j is not one literal', (text) => {
  expect(() => readLiteral(text)).toThrow(ParseError);
});

test.each([
  ['ÀB$1', 'Àb$1', false],
  ['"Select"', 'Select', true],
  [`U&"d!0061t" uescape '!'`, 'dat', true],
  ['A'.repeat(70), 'a'.repeat(63), false],
  [`"${'é'.repeat(40)}"`, 'é'.repeat(31), true],
])('the identifier %s', (text, name, quoted) => {
  expect(expressionOf(text).name).toMatchObject({ name, quoted });
});

describe('fingerprint', () => {
  const keyOf = (sql) => fingerprint(sql).key;

  test('ignores the values of literals and nothing else', () => {
    expect(keyOf("select 1, 'a'")).toBe(keyOf('select 22, $$b$$'));
    const others = ['1', '1.0', "'1'", "N'1'", "B'1'", '$1', '$2', ' 1', '1 -- 1', '1 -- 2', 'a1'];
    const imitations = [keyOf('1'), keyOf("'1'"), "E'\\u'", keyOf("E'\\u'")];
    const keys = [...others, ...imitations].map(keyOf);
    expect(new Set(keys).size).toBe(keys.length);
  });

  test.each([
    ['select 1', false],
    ['select 1; ; /* a */ -- b', false],
    [`select ';a', ";a", $$;a$$ -- ;a`, false],
    ['select 1;;a', true],
    ['select 1; -1', true],
  ])('multiple: %s', (sql, multiple) => {
    expect(fingerprint(sql).multiple).toBe(multiple);
  });

  const vocabulary = new Vocabulary(postgresql.keywords);
  const literals = ['<integer>', '<decimal>', '<string>', '<national>', '<bits>'];
  const pieces = [
    ...String.raw`' ' '' 'a' '!' " "a" \ \u0041 \x80 \0041 e E n b x U& uescape $ $$ $a$`.split(
      ' ',
    ),
    ...'$1 0 1 23 0x1 _ . .. - -- + / * /* */ = ; ; ( : a é 😀'.split(' '),
    ...[' ', ' ', ' ', '\n', '\r', '\0i'],
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 9 }).map((all) => all.join(''));

  function tokensOf(sql) {
    try {
      return postgresql.tokenize(sql, vocabulary);
    } catch (error) {
      if (error instanceof ParseError) return undefined;
      throw error;
    }
  }

  test('agrees with the lexer on any text', () => {
    const shapes = new Map();
    let accepted = 0;
    const agrees = fc.property(fc.oneof({ arbitrary: text, weight: 9 }, fc.string()), (sql) => {
      const { key, slots, multiple } = fingerprint(sql);
      const tokens = tokensOf(sql);
      let shape = 'rejected';
      if (tokens) {
        accepted++;
        const lifted = tokens.filter(({ tokenType }) => literals.includes(tokenType.name));
        expect(slots).toEqual(lifted.flatMap(({ startOffset, stop }) => [startOffset, stop]));
        const types = lifted.map(({ image }) => `<${readLiteral(image).type}>`);
        expect(types).toEqual(lifted.map(({ tokenType }) => tokenType.name));
        const follows = ({ image }, index) => image !== ';' && tokens[index - 1]?.image === ';';
        expect(multiple).toBe(tokens.some(follows));
        const gaps = lifted.map((each, i) => sql.slice(lifted[i - 1]?.stop, each.startOffset));
        shape = JSON.stringify([types, gaps, sql.slice(lifted.at(-1)?.stop)]);
      }
      expect(shapes.get(key) ?? shape).toBe(shape);
      shapes.set(key, shape);
    });
    fc.assert(agrees, { seed: 1, numRuns: 20_000 });
    expect(accepted).toBeGreaterThan(5000);
  });
});
