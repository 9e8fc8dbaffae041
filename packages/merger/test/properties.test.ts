import { readsSideBySide } from '@shardloom/spi';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collect, column, done, key, recipe, result, start, streamsOf } from './support.ts';

const options = { seed: 4, numRuns: 400 };
const number = fc.option(fc.integer({ min: -3, max: 3 }));
const word = fc.option(fc.constantFrom('', '-', 'a', 'a1:', 'b'));
const shards = fc.array(fc.array(fc.tuple(number, word, number), { maxLength: 25, size: 'max' }), {
  minLength: 1,
  maxLength: 7,
});
const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
const windows = fc.option(
  fc.record({ offset: fc.nat(12), count: fc.oneof(fc.nat(30), fc.constant(Infinity)) }),
  { nil: undefined },
);
const ordersOver = (...columns) =>
  fc.uniqueArray(
    fc
      .record({
        at: fc.constantFrom(...columns),
        descending: fc.boolean(),
        nullsFirst: fc.boolean(),
      })
      .map(({ at, ...direction }) => ({ ...key(at), ...direction })),
    { selector: ({ column }) => column },
  );
const [int8, text] = [column('int8'), column('text')];

function sorted(rows, order) {
  return rows.toSorted((a, b) => {
    const deciding = order.find(({ column }) => a[column] !== b[column]);
    if (!deciding) return 0;
    const [x, y] = [a[deciding.column], b[deciding.column]];
    if (x === null) return deciding.nullsFirst ? -1 : 1;
    if (y === null) return deciding.nullsFirst ? 1 : -1;
    return (x < y ? -1 : 1) * (deciding.descending ? -1 : 1);
  });
}

function grouped(rows, columns) {
  const groups = new Map();
  for (const row of rows) {
    const name = JSON.stringify(columns.map((column) => row[column]));
    groups.set(name, [...(groups.get(name) ?? []), row]);
  }
  return [...groups.values()];
}

const unique = (rows, columns) => grouped(rows, columns).map(([first]) => first);

async function check({ plan, columns, units, sizes, window, expected }) {
  const streams = streamsOf(
    units.map((rows) => result(columns, rows, sizes)),
    !readsSideBySide(plan),
  );
  const merged = await collect(start(streams, plan, { window }));
  const rows = window ? expected.slice(window.offset, window.offset + window.count) : expected;
  expect(merged.rows).toEqual(rows.map((row) => row.slice(0, plan.width)));
  expect(merged.columns).toEqual(columns.slice(0, plan.width));
  expect(merged.batches.reduce((sum, { count }) => sum + count, 0)).toBe(rows.length);
  expect(merged.done).toEqual(done(rows.length));
  expect(streams.every(({ over, reads }) => over && reads > 0)).toBe(true);
}

test('concatenation', () =>
  fc.assert(
    fc.asyncProperty(shards, sizes, windows, (units, sizes, window) =>
      check({
        plan: { kind: 'concatenate' },
        columns: [int8, text, int8],
        units,
        sizes,
        window,
        expected: units.flat(),
      }),
    ),
    options,
  ));

test('ORDER BY and DISTINCT', () =>
  fc.assert(
    fc.asyncProperty(
      shards,
      sizes,
      windows,
      ordersOver(0, 1),
      fc.boolean(),
      (data, sizes, window, order, distinct) => {
        const all = sorted(data.flat(), order);
        return check({
          plan: recipe({
            width: 2,
            hidden: 1,
            order,
            distinct: distinct ? [key(0), key(1)] : undefined,
          }),
          columns: [int8, text, int8],
          units: data.map((rows) => sorted(rows, order)),
          sizes,
          window,
          expected: distinct ? unique(all, [0, 1]) : all,
        });
      },
    ),
    options,
  ));

test('GROUP BY', () => {
  const aggregate = (rows, keys) =>
    grouped(rows, keys).map((group) => {
      const values = group.map((row) => row[2]).filter((value) => value !== null);
      const of = (combine) => (values.length > 0 ? values.reduce((a, b) => combine(a, b)) : null);
      const [a, b] = [0, 1].map((column) => (keys.includes(column) ? group[0][column] : null));
      const least = of(Math.min);
      return [
        a,
        b,
        group.length,
        of((x, y) => x + y),
        least === null ? null : `is ${least}`,
        of(Math.max),
        least,
      ];
    });
  const aggregates = [
    { kind: 'sum', column: 2 },
    { kind: 'sum', column: 3 },
    { kind: 'min', column: 4, key: key(6) },
    { kind: 'max', column: 5, key: key(5) },
  ];
  const property = fc.asyncProperty(
    shards,
    sizes,
    windows,
    fc.subarray([0, 1]),
    ordersOver(0, 2, 3, 5),
    fc.boolean(),
    (data, sizes, window, keys, order, distinct) => {
      const all = sorted(aggregate(data.flat(), keys), order);
      const distinctOn = [2, ...order.map(({ column }) => column)];
      return check({
        plan: recipe({
          width: 6,
          hidden: 1,
          group: { keys: keys.map((column) => key(column)), aggregates },
          order,
          distinct: distinct ? distinctOn.map((column) => key(column)) : undefined,
        }),
        columns: [int8, text, int8, int8, text, int8, int8],
        units: data.map((rows) => aggregate(rows, keys)),
        sizes,
        window,
        expected: distinct ? unique(all, distinctOn) : all,
      });
    },
  );
  return fc.assert(property, options);
});

test('interleaving', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.nat(3)), sizes, async (homes, sizes) => {
      const route = [0, 1, 2, 3].map((unit) => ({
        rows: [...homes.keys()].filter((row) => homes[row] === unit),
      }));
      const streams = streamsOf(
        route.map(({ rows }) =>
          result(
            [int8],
            rows.map((row) => [row]),
            sizes,
            'INSERT',
          ),
        ),
      );
      const merged = await collect(start(streams, { kind: 'interleave' }, { route }));
      expect(merged.rows.flat()).toEqual([...homes.keys()]);
      expect(merged.done).toEqual(done(homes.length, 'INSERT'));
    }),
    options,
  ));
