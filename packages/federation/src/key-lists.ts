import type { Inlet } from './fragment.ts';

/** A server plans a search of an index for every combination of the values listed for its columns. */
const mostCombinations = 2000;

export interface KeyList {
  readonly inlet: Inlet;
  readonly cells: readonly string[];
}

/** Conditions that keep a fragment to these keys. IS TRUE hides a list from the choice of an index. */
export function listTests(lists: readonly KeyList[]): string[] {
  const byPromise = lists.toSorted(
    (a, b) => Number(b.inlet.indexed) - Number(a.inlet.indexed) || a.cells.length - b.cells.length,
  );
  const tests = new Map<string, boolean>();
  let combinations = 1;
  for (const { inlet, cells } of byPromise) {
    if (cells.length === 0) return ['1 = 0'];
    const test = `${inlet.sql} IN (${cells.map((cell) => inlet.literal(cell)).join(', ')})`;
    if (tests.has(test)) continue;
    const searched = combinations === 1 || combinations * cells.length <= mostCombinations;
    if (searched) combinations *= cells.length;
    tests.set(test, searched);
  }
  return [...tests].map(([test, searched]) => (searched ? test : `(${test}) IS TRUE`));
}
