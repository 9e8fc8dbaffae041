import { expect, it } from 'vitest';
import { z } from 'zod';
import { complaint, parse, shop } from './fixtures.ts';

const table = z.strictObject({
  actualDataNodes: z.string().transform((text) => text.split(',')),
  weight: z.number().optional(),
  kind: z.enum(['column', 'sequence']).optional(),
  strategy: z
    .union([z.strictObject({ none: z.null() }), z.strictObject({ standard: z.string() })])
    .optional(),
});
const schema = z.strictObject({
  tables: z.record(z.string(), table).default({}),
  algorithm: z.strictObject({ props: z.record(z.string(), z.unknown()) }).optional(),
});

const rulesOf = (text) => parse({ database: `${shop}rules:\n${text}` }).databases[0].rules;
const withOrders = (line) => rulesOf(`- !MINE\n  tables:\n    t_order:\n      ${line}`)[0];

it('hands a rule to its schema, with props as they were written', () => {
  const [mine, empty] = rulesOf(`- !MINE
  tables:
    props: {actualDataNodes: 01, weight: 2, strategy: {none: }}
  algorithm:
    props: {max: 9223372036854775807, key: 0123, on: True, day: 2020-01-01, list: [1.50], blank: }
- !EMPTY`);
  const props = { max: '9223372036854775807', key: '0123', on: 'True', day: '2020-01-01' };
  expect([mine.tag, empty.tag]).toEqual(['MINE', 'EMPTY']);
  expect(mine.read(schema)).toEqual({
    tables: { props: { actualDataNodes: ['01'], weight: 2, strategy: { none: null } } },
    algorithm: { props: { ...props, list: ['1.50'], blank: '' } },
  });
  expect(empty.read(schema)).toEqual({ tables: {} });
});

it.each([
  ['actualDataNode: a', 'actualDataNode: unknown key; did you mean "actualDataNodes"?'],
  ['colour: a', 'colour: unknown key; expected one of actualDataNodes, weight, kind, strategy'],
  ['actualDataNodes: [a]', 'actualDataNodes: expected text'],
  ['{actualDataNodes: a, kind: colum}', 'kind: unknown value; did you mean "column"?'],
  ['{actualDataNodes: a, strategy: 1}', 'strategy: expected a map of keys'],
  ['strategy: {standrad: a}', 'strategy.standrad: unknown key; did you mean "standard"?'],
])('locates the mistake in %j', (line, message) => {
  expect(complaint(() => withOrders(line).read(schema))).toBe(
    `database-shop.yaml:9: rules[0].tables.t_order.${message}`,
  );
});

it("locates a plugin's own complaints, at the nearest parent if need be", () => {
  const { mistake } = withOrders('actualDataNodes: a');
  const unknown = { word: 'ds0', known: new Set(['other', 'ds_0']) };
  expect(mistake([], 'bad').message).toBe('database-shop.yaml:6: rules[0]: bad');
  expect(mistake(['tables', 't_order', 'gone', 1], 'no such source', unknown).message).toBe(
    'database-shop.yaml:8: rules[0].tables.t_order.gone[1]: no such source; did you mean "ds_0"?',
  );
});

it('wants each rule tagged, and each tag once', () => {
  expect(complaint(() => rulesOf('- tables: {}'))).toContain(':6: rules[0]: a rule starts with');
  expect(complaint(() => rulesOf('- !A\n- !A'))).toContain(':7: rules[1]: a second !A rule');
});
