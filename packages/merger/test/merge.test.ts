import { Refusal } from '@shardloom/spi';
import { describe, expect, test } from 'vitest';
import {
  ascending,
  batchOf,
  collect,
  column,
  done,
  key,
  recipe,
  result,
  start,
  streamsOf,
} from './support.ts';

const int8 = column('int8');
const concatenate = { kind: 'concatenate' };
const numbers = (...values) =>
  result(
    [int8],
    values.map((value) => [value]),
  );
const aggregating = (...aggregates) => ({ group: { keys: [], aggregates } });
const failing = (code, message) => ({
  diagnostic: { code, message: expect.stringContaining(message) },
});

function* endless(columns, rowAt) {
  yield { kind: 'columns', columns };
  for (let index = 0; ; index++) yield batchOf([rowAt(index)]);
}

describe('concatenate', () => {
  test('relays the very batches of an export', async () => {
    const opening = { kind: 'export', shape: { format: 'text', columnCount: 1 } };
    const batches = [batchOf([[1]]), batchOf([[2]])];
    const { events } = await collect(
      start(streamsOf(batches.map((batch) => [opening, batch, done(1, 'COPY')])), concatenate),
    );
    expect(events).toEqual([opening, ...batches, done(2, 'COPY')]);
    expect(events[2]).toBe(batches[1]);
  });

  test.each([
    [[done(2, 'UPDATE'), done(3, 'UPDATE')], done(5, 'UPDATE')],
    [[done(undefined, 'LOCK TABLE'), done(undefined, 'LOCK TABLE')], done(undefined, 'LOCK TABLE')],
  ])('adds counts where there are any', async (completions, total) => {
    const { events } = await collect(
      start(streamsOf(completions.map((each) => [each])), concatenate),
    );
    expect(events).toEqual([total]);
  });
});

describe.each([
  ['concatenate', concatenate, true],
  ['order', recipe({ order: [ascending(0)] }), false],
  ['distinct', recipe({ distinct: [key(0)] }), true],
])('%s', (_, plan, shared) => {
  test('stops reading once the window is full', async () => {
    const streams = streamsOf(
      [0, 1].map(() => endless([int8], (index) => [index])),
      shared,
    );
    const { rows } = await collect(start(streams, plan, { window: { offset: 1, count: 2 } }));
    expect(rows).toHaveLength(2);
    expect(streams.every(({ over, reads }) => over && reads <= 4)).toBe(true);
  });

  test.each([0, 1])("misses no unit's error under LIMIT %i", async (count) => {
    const streams = streamsOf([numbers(1, 2), [new Error('denied')], numbers(3)], shared);
    await expect(collect(start(streams, plan, { window: { offset: 0, count } }))).rejects.toThrow(
      'denied',
    );
    expect(streams.every(({ over }) => over)).toBe(true);
  });

  test('closes every stream when it is closed', async () => {
    const streams = streamsOf([numbers(1), numbers(2)], shared);
    const merged = start(streams, plan);
    await merged.read();
    merged.close();
    expect(streams.every(({ over }) => over)).toBe(true);
  });

  test('fails when units disagree on a type', async () => {
    const streams = streamsOf([numbers(1), result([column('text')], [])], shared);
    await expect(collect(start(streams, plan))).rejects.toMatchObject(
      failing('42804', 'type of column "int8"'),
    );
  });
});

describe('aggregates', () => {
  const numeric = column('numeric', 'text');

  test.each([
    [['1.5', '2.250', null], '3.750'],
    [['-0.10', '0.1'], '0.00'],
    [[null, null], null],
    [['Infinity', '1', 'Infinity'], 'Infinity'],
    [['1', '-Infinity'], '-Infinity'],
    [['Infinity', '-Infinity'], 'NaN'],
    [['Infinity', 'NaN', '1'], 'NaN'],
  ])('the sum of %j is %s', async (partials, sum) => {
    const streams = streamsOf(partials.map((partial) => result([numeric], [[partial]])));
    const { rows } = await collect(start(streams, recipe(aggregating({ kind: 'sum', column: 0 }))));
    expect(rows).toEqual([[sum]]);
  });

  test.each([
    [
      [
        ['1', 1, 1],
        [null, null, 0],
        ['2', 4, 2],
      ],
      '1.6666666666666667',
    ],
    [
      [
        [null, null, 0],
        [null, null, 0],
      ],
      null,
    ],
  ])('the average of %j is %s', async (partials, average) => {
    const streams = streamsOf(partials.map((row) => result([numeric, int8, int8], [row])));
    const plan = recipe({
      hidden: 2,
      ...aggregating({ kind: 'avg', column: 0, sum: 1, count: 2 }),
    });
    expect((await collect(start(streams, plan))).rows).toEqual([[average]]);
  });
});

describe('before emitting anything', () => {
  const linguistic = { binary: false, deterministic: true };
  const caseless = { binary: false, deterministic: false };
  const first = (type, parts) =>
    start(streamsOf([result([column(type)], [])]), recipe(parts)).read();

  test.each([
    ['jsonb', { order: [ascending(0)] }, 'ORDER BY on type jsonb', 'Cast'],
    ['text', { order: [ascending(0, linguistic)] }, 'ORDER BY on type text', 'COLLATE "C"'],
    [
      'text',
      aggregating({ kind: 'max', column: 0, key: key(0, linguistic) }),
      'MAX on',
      'COLLATE "C"',
    ],
    ['text', { distinct: [key(0, caseless)] }, 'DISTINCT on type text', 'COLLATE "C"'],
    ['text', { group: { keys: [key(0, caseless)], aggregates: [] } }, 'GROUP BY', 'COLLATE "C"'],
    ['float8', aggregating({ kind: 'sum', column: 0 }), 'SUM of type double precision', 'decimal'],
    ['float8', aggregating({ kind: 'avg', column: 0, sum: 0, count: 0 }), 'AVG of', 'decimal'],
  ])('it refuses case %#', async (type, parts, construct, wayRound) => {
    const error = await first(type, parts).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Refusal);
    expect(error.message).toContain(`Shardloom cannot run ${construct}`);
    expect(error.diagnostic.hint).toContain(wayRound);
  });

  test('it minds a collation only where that matters', async () => {
    expect((await first('text', { distinct: [key(0, linguistic)] })).kind).toBe('columns');
    expect((await first('int8', { order: [ascending(0, caseless)] })).kind).toBe('columns');
  });

  test('it counts the columns', async () => {
    await expect(first('int8', { hidden: 1 })).rejects.toMatchObject(
      failing('42804', '1 columns where 2'),
    );
  });
});

describe('memory', () => {
  function* large() {
    yield { kind: 'columns', columns: [int8, column('text')] };
    // The merger copies what it keeps, so one batch can be renumbered and sent again.
    const batch = batchOf([[0, Buffer.alloc(2 ** 22)]]);
    for (let index = 0; ; index++) {
      batch.bytes[18] = batch.bytes[23] = index;
      yield batch;
    }
  }
  const cut = { hidden: 1 };

  test.each([
    ['groups', recipe({ ...cut, group: { keys: [key(0)], aggregates: [] } })],
    ['distinct', recipe({ ...cut, distinct: [key(1)] })],
    ['interleave', { kind: 'interleave' }],
  ])('is capped for %s', async (_, plan) => {
    await expect(collect(start(streamsOf([large()]), plan))).rejects.toMatchObject(
      failing('53200', 'max-merge-bytes (268435456)'),
    );
  });

  test('is given back by an ordered DISTINCT', async () => {
    const plan = recipe({ ...cut, order: [ascending(0)], distinct: [key(0), key(1)] });
    const merged = await collect(
      start(streamsOf([large()]), plan, { window: { offset: 70, count: 1 } }),
    );
    expect(merged.rows).toEqual([[70]]);
  });

  test('leaves in batches of about 64 KB', async () => {
    const rows = Array.from({ length: 20_000 }, (_, index) => [index]);
    const plan = recipe({ group: { keys: [key(0)], aggregates: [] } });
    const { batches } = await collect(start(streamsOf([result([int8], rows, [20_000])]), plan));
    expect(batches.map(({ bytes }) => Math.round(bytes.length / 1024))).toEqual([
      64, 64, 64, 64, 64, 51,
    ]);
  });
});

test('interleave keeps unit order when rows were skipped', async () => {
  const route = [{ rows: [1, 2] }, { rows: [0] }];
  const { rows } = await collect(
    start(streamsOf([numbers(2), numbers(0)]), { kind: 'interleave' }, { route }),
  );
  expect(rows).toEqual([[2], [0]]);
});

describe('copies', () => {
  test('the first answers', async () => {
    const streams = streamsOf([numbers(1, 2, 3), numbers(4, 5, 6)]);
    expect(await collect(start(streams, { kind: 'copies' }))).toMatchObject({
      rows: [[1], [2], [3]],
      done: done(3),
    });
    expect(streams[1].reads).toBe(4);
  });

  test('their counts must agree', async () => {
    const streams = streamsOf([[done(1, 'DELETE')], [done(2, 'DELETE')]]);
    await expect(start(streams, { kind: 'copies' }).read()).rejects.toMatchObject({
      diagnostic: { code: '40001', detail: 'Rows affected: 1 on ds_0, 2 on ds_1.' },
    });
  });
});
