import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import type { Key, Plugin } from '@shardloom/spi';
import { messageOf, SqlError } from '@shardloom/spi';
import { create, type Configured } from './subject.ts';

export interface AlgorithmContract extends Configured {
  /** Unset means `t_0` to `t_3`, of the logical table `t`. */
  readonly targets?: readonly string[];
  /** Unset means `id`. A standard strategy gets the first. */
  readonly columns?: readonly string[];
  /** Each must get exactly one of the targets. Unset means whole numbers from 0 to a million. */
  readonly keys?: readonly Exclude<Key, { type: 'null' }>[];
}

type ShardingKey = NonNullable<AlgorithmContract['keys']>[number];
type Bound = ShardingKey | undefined;
/** The chosen names in order, or unset if it cannot tell or declines. */
type Answer = readonly string[] | undefined;

// The testkit imports no plugin, so this is as much of the sharding plugin's interface as it calls.
interface Standard {
  exact(key: ShardingKey): unknown;
  range?(range: { lower: Bound; upper: Bound }): unknown;
  edges?(): readonly ShardingKey[];
}
interface Complex {
  readonly columns: readonly string[];
  exact(keys: readonly Bound[]): unknown;
}
interface Algorithm {
  standard?(column: string, targets: object): Standard;
  complex?(columns: readonly string[], targets: object): Complex;
  hint?(targets: object): { exact(value: bigint | string): unknown };
}

const long = (value: number | bigint): ShardingKey => ({ type: 'long', value: BigInt(value) });
const usualKeys = [
  0, 1, 2, 3, 4, 5, 7, 9, 10, 11, 19, 20, 35, 99, 100, 101, 255, 256, 999, 1000, 1e6,
].map(long);
/** It need not place these, but a client may send them. */
const awkwardKeys: readonly ShardingKey[] = [
  ...[-1, -100, 2 ** 31, 2n ** 63n - 1n, -(2n ** 63n)].map(long),
  ...['', 'a', 'é😀'].map((value) => ({ type: 'text', value }) as const),
  { type: 'time', value: '2024-02-29 23:59:59.999999' },
];

/** Throws an `AssertionError` at the first answer by which a row could be stored and then missed. */
export function checkShardingAlgorithm(plugin: Plugin, contract: AlgorithmContract): void {
  const { targets: names = ['t_0', 't_1', 't_2', 't_3'], columns = ['id'] } = contract;
  const { keys = usualKeys } = contract;
  const [column = 'id'] = columns;
  const prefix = names[0]?.replace(/\d+$/, '') ?? '';
  const targets = { table: 't', names, numbered: (digits: string) => prefix + digits };
  const make = (): Algorithm => create(plugin, 'sharding algorithm', contract) as Algorithm;
  const [one, other] = [make(), make()];

  const standard = one.standard?.(column, targets);
  const complex = one.complex?.(columns, targets);
  const hint = one.hint?.(targets);
  assert(standard ?? complex ?? hint, 'it has none of the methods standard, complex and hint');

  function checkExact(exact: (key: ShardingKey) => unknown, twin: typeof exact): void {
    const all = [...keys, ...awkwardKeys];
    const answers = new Map(all.map((key) => [key, answerOf(() => exact(key), key)]));
    for (const key of all.toReversed()) {
      for (const ask of [exact, twin]) {
        const same = inspect(answerOf(() => ask(key), key)) === inspect(answers.get(key));
        assert(same, `it does not always give the same answer for ${inspect(key)}`);
      }
    }
    for (const key of keys) {
      const answer = answers.get(key);
      const isPlaced = answer?.length === 1 && names.includes(answer[0] ?? '');
      assert(isPlaced, `${inspect(key)} must get one of the targets, but gets ${inspect(answer)}`);
    }
  }

  if (standard) {
    const twin = other.standard?.(column, targets);
    checkExact(
      (key) => standard.exact(key),
      (key) => twin?.exact(key),
    );
    checkWidths(standard, keys);
    checkRanges(standard, [...keys, ...awkwardKeys, ...(standard.edges?.() ?? [])], names);
  }
  if (complex) {
    const twin = other.complex?.(columns, targets);
    const row = (key: ShardingKey): ShardingKey[] => complex.columns.map(() => key);
    checkExact(
      (key) => complex.exact(row(key)),
      (key) => twin?.exact(row(key)),
    );
    for (const key of keys) checkGaps(complex, row(key));
  }
  if (hint) {
    const twin = other.hint?.(targets);
    checkExact(
      ({ value }) => hint.exact(value),
      ({ value }) => twin?.exact(value),
    );
  }
}

function answerOf(ask: () => unknown, question: unknown): Answer {
  let choice: unknown;
  try {
    choice = ask();
  } catch (error) {
    if (error instanceof SqlError) return undefined;
    assert.fail(`it may throw only a SqlError, but for ${inspect(question)}: ${messageOf(error)}`);
  }
  if (choice === undefined) return undefined;
  const chosen: unknown[] = [choice].flat();
  assert(
    chosen.every((name) => typeof name === 'string'),
    `it must give a name, a list of names or undefined, but gives ${inspect(choice)} for ${inspect(question)}`,
  );
  return [...new Set(chosen)].sort();
}

/** A join of an INT with a BIGINT stays on one shard, and so does a column that is widened. */
function checkWidths(sharder: Standard, keys: readonly ShardingKey[]): void {
  for (const { value } of keys) {
    if (typeof value !== 'bigint' || value < 0n || value >= 2n ** 31n) continue;
    const [narrow, wide] = (['int', 'long'] as const).map((type) =>
      inspect(answerOf(() => sharder.exact({ type, value }), value)),
    );
    assert(narrow === wide, `${value} gets ${narrow} as an int, but ${wide} as a long`);
  }
}

function checkRanges(
  sharder: Standard,
  all: readonly ShardingKey[],
  names: readonly string[],
): void {
  for (const types of [['int', 'long'], ['time']]) {
    const keys = all.filter(({ type }) => types.includes(type));
    const homes = new Map(keys.map((key) => [key, answerOf(() => sharder.exact(key), key)]));
    const bounds = [undefined, ...keys];
    for (const range of bounds.flatMap((lower) => bounds.map((upper) => ({ lower, upper })))) {
      const { lower, upper } = range;
      const inside = keys.filter(
        ({ value }) => (!lower || lower.value <= value) && (!upper || value <= upper.value),
      );
      if (inside.length === 0 || !(lower ?? upper)) continue;
      const covered = answerOf(() => sharder.range?.(range), range) ?? names;
      for (const key of inside) {
        const missed = homes
          .get(key)
          ?.find((name) => names.includes(name) && !covered.includes(name));
        if (missed !== undefined)
          assert.fail(`${inspect(range)} leaves out ${missed}, which holds ${inspect(key)}`);
      }
    }
  }
}

/** A statement may fix only some of the columns. */
function checkGaps(sharder: Complex, row: readonly ShardingKey[]): void {
  const [home = ''] = answerOf(() => sharder.exact(row), row) ?? [];
  sharder.columns.forEach((column, at) => {
    const partial = row.map((key, place) => (place === at ? undefined : key));
    const covers = answerOf(() => sharder.exact(partial), partial)?.includes(home) ?? true;
    assert(covers, `without "${column}" it leaves out ${home}, which holds ${inspect(row)}`);
  });
}
