import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shardingAlgorithms } from '../src/algorithms/index.ts';
import { by, inline, int, long, mod, read, text } from './rule-support.ts';

function levelOf(algorithm, { nodes = 'ds_0.t_${0..15}', name = 't', provided = undefined } = {}) {
  const tables = { [name]: { actualDataNodes: nodes, tableStrategy: by('id', 'a') } };
  return read({ tables, shardingAlgorithms: { a: algorithm } }, { provided })[0].levels[0];
}

const offsets = { 'start-offset': '1', 'stop-offset': '1', 'zero-padding': 'true' };

test.each([
  [mod(16), int(17), 't_1'],
  [mod(16), int(-1), 't_15'],
  [mod(16), text('-17'), 't_15'],
  [mod(16), text('12345678910111213141516'), 't_12'],
  [mod(16, offsets), text('12345678910111213141516'), 't_07'],
  [mod(16, offsets), long(9179), 't_01'],
  [mod(16, offsets), text('12'), undefined],
  [mod(16), text('seven'), undefined],
  [mod(3), long(2n ** 64n + 1n), 't_1'],
  [inline('t_${id % 4}'), long(787694822390497280n), 't_0'],
  [inline('t_${id % 4}'), long(787694822390497280787694822390497280n), 't_0'],
  [inline('t_${id % 4}'), int(-1), 't_-1'],
  [inline('t_${id % 4}'), text('1'), undefined],
  [inline('t_$->{(id % 4).abs()}'), int(-1), 't_1'],
  [inline('t_$->{(id % 4).abs()}'), int(-4), 't_0'],
])('vector %#', (algorithm, key, target) => {
  expect(levelOf(algorithm).target(key)).toBe(target);
});

test.each([
  ['t', 'ds_0.t_0${0..9}, ds_0.t_${10..15}', 't_03'],
  ['t2', 'ds_0.t2${0..15}', 't23'],
  ['orders', 'ds_0.part${0..15}', 'part3'],
])('MOD follows the names of %s in %s', (name, nodes, target) => {
  expect(levelOf(mod(16), { name, nodes }).target(int(3))).toBe(target);
});

test('MOD sends a number and its text to one table, as floorMod does', () => {
  const [modulus, floor] = [levelOf(mod(13)), levelOf(inline('t_${Math.floorMod(id, 13)}'))];
  const property = fc.property(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), (value) => {
    expect(modulus.target(long(value))).toBe(floor.target(long(value)));
    expect(modulus.target(text(String(value)))).toBe(floor.target(long(value)));
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test.each([
  [{ type: 'MOD' }, 'a.props: the prop "sharding-count" is required'],
  [mod(0), 'sharding-count: expected a whole number from 1'],
  [mod(2, { 'zero-padding': 'yes' }), 'expected true or false'],
  [mod(2, { 'zero-pading': 'true' }), /no prop "zero-pading" \[.*zero-padding/],
  [inline('t_${ID % 2}'), '"ID" is not defined; it can use "id"'],
  [inline('t_0'), 'it does not use the sharding column "id"'],
  [inline('t_${id %}'), 'algorithm-expression: invalid inline expression'],
  [{ type: 'HASH_MOD' }, 'a.type: the sharding algorithm type "HASH_MOD" is not supported'],
])('mistake %#', (algorithm, problem) => {
  expect(() => levelOf(algorithm)).toThrow(problem);
});

test("a plugin's algorithm is found by its type", () => {
  const last = { create: () => ({ standard: (_, { names }) => ({ exact: () => names.at(-1) }) }) };
  const provided = [shardingAlgorithms.provide('LAST', last)];
  const level = levelOf({ type: 'last', props: { any: 'thing' } }, { provided });
  expect(level.positions(int(1))).toEqual(new Set([15]));
});
