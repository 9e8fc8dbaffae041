import fc from 'fast-check';
import { expect, test } from 'vitest';
import { victimsOf } from '../src/deadlocks/victims.ts';

const candidates = ['a', 'b', 'c', 'd', 'e'];
const party = fc.constantFrom(...candidates, 'session 1', 'session 2');
const graphs = fc.array(fc.tuple(party, party), { maxLength: 14 });

/** By transitive closure, which shares nothing with the search under test. */
function inCycles(edges, gone) {
  let paths = edges.filter(([from, to]) => from !== to && !gone.has(from) && !gone.has(to));
  for (const via of new Set(edges.flat())) {
    const [into, out] = [
      paths.filter(([, to]) => to === via),
      paths.filter(([from]) => from === via),
    ];
    const joined = [...paths, ...into.flatMap(([from]) => out.map(([, to]) => [from, to]))];
    paths = [...new Map(joined.map((path) => [path.join(), path])).values()];
  }
  return candidates.filter((name) => paths.some(([from, to]) => from === name && to === name));
}

test('the victims break every cycle, and none could be spared', () => {
  fc.assert(
    fc.property(graphs, (edges) => {
      const victims = victimsOf(edges, candidates);
      expect(inCycles(edges, victims)).toEqual([]);
      for (const spared of victims) {
        expect(inCycles(edges, new Set([...victims].filter((it) => it !== spared)))).toContain(
          spared,
        );
      }
      expect(victimsOf(edges.toReversed(), candidates.toReversed())).toEqual(victims);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('the youngest of a cycle is chosen, not one that only waits for it', () => {
  const edges = [
    ['a', 'b'],
    ['b', 'a'],
    ['c', 'a'],
  ];
  expect([...victimsOf(edges, candidates)]).toEqual(['b']);
});
