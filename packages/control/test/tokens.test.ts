import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokensOf } from '../src/statements/tokens.ts';

const runs = { seed: 10, numRuns: 200 };
const signs = fc.constantFrom(...'\'"`\\$;-/*#().,= \naé😀', '--', '/*', '*/', '$$');
const awkward = fc.string({ unit: signs, maxLength: 20 });

const token = fc.oneof(
  fc.stringMatching(/^[a-z_]\w{0,5}(-\w)?$/).map((text) => [text, 'word', text]),
  fc.constantFrom(...'(),=;.').map((text) => [text, 'sign', text]),
  fc
    .tuple(fc.constantFrom(...'\'"`'), awkward)
    .map(([quote, text]) => [
      quote + text.replaceAll(quote, quote + quote) + quote,
      'quoted',
      text,
    ]),
);
const gap = fc.constantFrom(' ', '\r\n\t', " /* '; */", " -- ';\n", "\n # ';\n");

test('tokens are read as they were written, whatever is between them', () => {
  const written = fc.array(fc.tuple(token, gap));
  const isRead = fc.property(written, (pairs) => {
    const sql = pairs.map(([[source], after]) => source + after).join('');
    expect(
      [...tokensOf(sql)].map(({ kind, text, start, stop }) => [sql.slice(start, stop), kind, text]),
    ).toEqual(pairs.map(([each]) => each));
  });
  fc.assert(isRead, runs);
});

test('any text gives tokens in order, of which only the last can be broken', () => {
  const isOrdered = fc.property(awkward, (sql) => {
    let reached = 0;
    for (const { kind, start, stop } of tokensOf(sql)) {
      expect(start).toBeGreaterThanOrEqual(reached);
      expect(stop).toBeGreaterThan(start);
      expect(stop > sql.length).toBe(kind === 'broken');
      reached = stop;
    }
  });
  fc.assert(isOrdered, runs);
});
