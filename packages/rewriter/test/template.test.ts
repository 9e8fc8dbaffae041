import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileTemplate } from '../src/index.ts';

const numbered = { placeholder: (index) => `$${index + 1}`, numberedPlaceholders: true };
const positional = { placeholder: () => '?', numberedPlaceholders: false };

function spanOf(sql, part) {
  const start = sql.indexOf(part);
  return { start, stop: start + part.length };
}

/** Digits are literals, which render doubled, and `$n` are parameters. */
function render(sql, tokens, syntax = numbered) {
  let slots = 0;
  const holes = [...sql.matchAll(/\$?\d/g)].map(({ 0: text, index: start }) => ({
    start,
    stop: start + text.length,
    ...(text.length > 1
      ? { kind: 'parameter', index: text[1] - 1 }
      : { kind: 'slot', index: slots++ }),
  }));
  const literals = sql.match(/(?<!\$)\d/g);
  const values = { text: (slot) => literals[slot].repeat(2) };
  return compileTemplate(sql, holes, tokens, syntax)({}, 0, values);
}

test('text that no token covers stays as typed, with the current literals', () => {
  const sql = 'a  /* t */ t = 1 AND $2 = $1';
  expect(render(sql, [{ ...spanOf(sql, 't ='), render: () => 'u =' }])).toEqual({
    sql: 'a  /* t */ u = 11 AND $2 = $1',
    parameters: undefined,
  });
});

test('an outer token renders its inner ones, and may ask for its own span', () => {
  const sql = '(a, 1), (b, 2)';
  const second = spanOf(sql, '(b, 2)');
  const tokens = [
    { ...spanOf(sql, 'b'), render: (context) => `[${context.text(spanOf(sql, 'b'))}]` },
    { start: second.stop - 1, stop: second.stop - 1, render: () => ', c' },
    { ...spanOf(sql, sql), render: (context) => context.text(second) },
  ];
  expect(render(sql, tokens).sql).toBe('([b], 22, c)');
});

test('an insertion at the edge of a span is not part of it', () => {
  const copy = {
    start: 1,
    stop: 1,
    render: (context) => `, ${context.text({ start: 0, stop: 1 })}`,
  };
  expect(render('a', [{ start: 1, stop: 1, render: () => ' AS x' }, copy]).sql).toBe('a AS x, a');
});

test('parameters close up when a token drops some', () => {
  const sql = '($1, $2), ($3, $3) $4';
  const keep = {
    ...spanOf(sql, '($1, $2), ($3, $3)'),
    render: (context) => context.text(spanOf(sql, '($3, $3)')),
  };
  expect(render(sql, [keep])).toEqual({ sql: '($1, $1) $2', parameters: [2, 3] });
  expect(render(sql, [keep], positional)).toEqual({ sql: '(?, ?) ?', parameters: [2, 2, 3] });
});

test('tokens that straddle each other are an error', () => {
  const token = (start, stop) => ({ start, stop, render: () => '' });
  expect(() => render('abcdef', [token(0, 3), token(2, 5)])).toThrow(/overlap/);
});

test('the order in which tokens are given does not matter', () => {
  const edits = fc.array(fc.tuple(fc.stringMatching(/^[a-c]{1,3}$/), fc.boolean()));
  const property = fc.property(edits, fc.infiniteStream(fc.nat()), (parts, order) => {
    let start = 0;
    const tokens = parts.flatMap(([text, edited]) => {
      const span = { start, stop: (start += text.length) };
      return edited ? [{ ...span, render: () => `<${text}>`, rank: order.next().value }] : [];
    });
    const { sql } = render(
      parts.map(([text]) => text).join(''),
      tokens.sort((a, b) => a.rank - b.rank),
    );
    expect(sql).toBe(parts.map(([text, edited]) => (edited ? `<${text}>` : text)).join(''));
  });
  fc.assert(property, { seed: 1 });
});
