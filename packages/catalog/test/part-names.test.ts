import { expect, test } from 'vitest';
import { suffixed } from '../src/part-names.ts';

const on = (table) => ({ dataSource: 'ds_0', table });

// Databases store these names, so the values here must never change.
test.each([
  ['by_user', 't_order_1', 'by_user_t_order_1'],
  ['by_user', 't_order', 'by_user'],
  ['x'.repeat(53), 't_order_1', `${'x'.repeat(53)}_t_order_1`],
  ['x'.repeat(54), 't_order_1', `${'x'.repeat(54)}_2c16bdcc`],
  [`x${'é'.repeat(30)}`, 't_order_1', `x${'é'.repeat(26)}_88f96fa7`],
])('%s on %s is %s', (part, table, expected) => {
  expect(suffixed(part, 't_order', on(table), 63)).toBe(expected);
});
