import { parse, readLiteral } from '@shardloom/parser';
import { expect, test } from 'vitest';
import { columnType, keyReader } from '../src/dialect/keys.ts';

const dialect = { dialect: 'postgresql' };

function keyOf(type, operand, { literal, parameter }) {
  const values = { literal: () => readLiteral(literal, dialect), parameters: [parameter] };
  const key = keyReader(operand, columnType(type, 0, -1, undefined), 'assign')(values);
  return key && `${key.type} ${key.value}`;
}

const slot = { kind: 'slot', index: 0 };
const uuid = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';

// Stored rows were placed by these keys, so they must never change.
test.each([
  ['int4', '7', 'int 7'],
  ['int2', "' +007'", 'int 7'],
  ['int8', '7.00', 'long 7'],
  ['numeric', "'7.0'", 'long 7'],
  ['int8', '7.5', undefined],
  ['int8', "'7.0'", undefined],
  ['int8', '9223372036854775808', undefined],
  ['text', "'a '", 'text a '],
  ['text', "N'a '", 'text a'],
  ['text', '007', undefined],
  ['bpchar', "'a '", 'text a'],
  ['uuid', `'{${uuid.toUpperCase().replaceAll('-', '')}}'`, `text ${uuid}`],
  ['float8', '7', undefined],
])('as %s, the literal %s is the key %s', (type, literal, expected) => {
  expect(keyOf(type, slot, { literal })).toBe(expected);
});

test.each([
  ['int8', 21, 'fff9', 'long -7'],
  ['int4', 20, '0000000000000007', 'int 7'],
  ['int8', 1700, '000100014000000204d2', 'long -12340000'],
  ['int8', 1700, '000200000000000100071388', undefined],
  ['int8', 701, '401c000000000000', undefined],
  ['varchar', 25, 'c3a9', 'text é'],
  ['varchar', 25, 'c3', undefined],
  ['uuid', 2950, uuid.replaceAll('-', ''), `text ${uuid}`],
])('as %s, a binary parameter of type %i and bytes %s is the key %s', (type, id, hex, expected) => {
  const parameter = { type: id, format: 'binary', bytes: Buffer.from(hex, 'hex') };
  expect(keyOf(type, { kind: 'parameter', index: 0 }, { parameter })).toBe(expected);
});

test.each([
  ['varchar', 'text a '],
  ['varchar(1)', undefined],
  ['char', undefined],
  ['text[]', undefined],
  ['mine.text', undefined],
])('a cast to %s gives %s', (name, expected) => {
  const { type } = parse(`SELECT 1::${name}`, dialect).statements[0].body.items[0].expression;
  expect(keyOf('text', { kind: 'cast', operand: slot, type }, { literal: "'a '" })).toBe(expected);
});
