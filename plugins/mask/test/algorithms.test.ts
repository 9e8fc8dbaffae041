import { expect, test } from 'vitest';
import { builtInMasks } from '../src/algorithms.ts';

const mistake = (path, problem) => new Error(`${path.join('.')}: ${problem}`);
const make = (type, props) =>
  builtInMasks
    .find((each) => each.type === type)
    .service.create({ 'replace-char': '*', ...props }, mistake, '.');

const ends = { 'first-n': '2', 'last-m': '1' };
const range = { 'from-x': '1', 'to-y': '3' };
const at = { 'special-chars': '@' };

test.each([
  ['MD5', {}, 'test', '098f6bcd4621d373cade4e832627b4f6'],
  ['MD5', { salt: '202cb962ac5907' }, 'test', '0c243d2934937738f36514035d95344a'],
  ['MD5', {}, '', 'd41d8cd98f00b204e9800998ecf8427e'],
  ['KEEP_FIRST_N_LAST_M', ends, 'abcdef', 'ab***f'],
  ['KEEP_FIRST_N_LAST_M', ends, 'abc', 'abc'],
  ['KEEP_FIRST_N_LAST_M', ends, 'a😀bc', 'a***c'],
  ['MASK_FIRST_N_LAST_M', ends, 'abcdef', '**cde*'],
  ['MASK_FIRST_N_LAST_M', ends, '', ''],
  ['KEEP_FROM_X_TO_Y', range, 'abcdef', '*bcd**'],
  ['MASK_FROM_X_TO_Y', range, 'abcdef', 'a***ef'],
  ['MASK_BEFORE_SPECIAL_CHARS', at, 'ab@cd', '**@cd'],
  ['MASK_BEFORE_SPECIAL_CHARS', at, 'abcd', 'abcd'],
  ['MASK_AFTER_SPECIAL_CHARS', at, 'ab@cd', 'ab@**'],
  ['MASK_AFTER_SPECIAL_CHARS', { 'special-chars': '::' }, 'a::b::c', 'a::****'],
  [
    'GENERIC_TABLE_RANDOM_REPLACE',
    {},
    'Ab1 中',
    expect.stringMatching(/^[A-Z][a-z]\d[~!@#$%^&*:<>|]{2}$/),
  ],
  ['GENERIC_TABLE_RANDOM_REPLACE', { 'digital-codes': '7, 7', 'special-codes': '?' }, '1-2', '7?7'],
])('%s %j shows %j as %j', (type, props, value, shown) => {
  expect(make(type, props)(value)).toEqual(shown);
});

test.each([
  ['MASK_FROM_X_TO_Y', { 'from-x': '3', 'to-y': '1' }, /to-y/],
  ['KEEP_FIRST_N_LAST_M', { 'first-n': '1' }, /last-m/],
  ['KEEP_FIRST_N_LAST_M', { ...ends, 'replace-char': '**' }, /one character/],
])('%s refuses %j', (type, props, reason) => {
  expect(() => make(type, props)).toThrow(reason);
});
