import { expect, test } from 'vitest';
import { untilNextRound } from '../src/deadlocks/rounds.ts';

test('however many detectors there are, they leave InnoDB its 100 ms between their rounds', () => {
  const finished = Array.from({ length: 1000 }, (_, n) => 1_700_000_000_000 + n);
  const rounds = [...new Set(finished.map((now) => now + untilNextRound(now)))];
  const pauses = [
    ...finished.map(untilNextRound),
    ...rounds.slice(1).map((at, n) => at - rounds[n]),
  ];
  expect(Math.min(...pauses)).toBeGreaterThan(100);
});
