export interface Token {
  /** `broken` is a quote that is never closed. */
  readonly kind: 'word' | 'sign' | 'quoted' | 'broken';
  /** Without its quotes. */
  readonly text: string;
  readonly start: number;
  readonly stop: number;
}

const word = /(?:[^\s(),=;'"`./-]|-(?!-)|\/(?!\*))+/y;
/** MySQL's. Elsewhere in a line the sign may be a value. */
const hashComment = /#(?<=^[ \t]*#)/my;
/** SQL beside DistSQL may have such a string, with semicolons in it. */
const dollarQuote = /\$\w*\$/y;

/** A backslash stands for itself, since props hold patterns. A quote is written twice. */
export function* tokensOf(sql: string): Generator<Token, void> {
  const upTo = (end: string, from: number): number => {
    const at = sql.indexOf(end, from);
    return at < 0 ? Infinity : at + end.length;
  };
  const match = (pattern: RegExp, at: number): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(sql)?.[0];
  };

  for (let start = 0, stop = 0; start < sql.length; start = stop) {
    const first = sql.charAt(start);
    const quote = `'"\``.includes(first) ? first : match(dollarQuote, start);
    if (/\s/.test(first)) stop = start + 1;
    else if (sql.startsWith('--', start) || match(hashComment, start)) stop = upTo('\n', start);
    else if (sql.startsWith('/*', start)) stop = upTo('*/', start + 2);
    else if (quote) {
      do stop = upTo(quote, Math.max(stop, start) + quote.length);
      while (quote === first && sql.startsWith(quote, stop));
      const text = sql
        .slice(start + quote.length, stop - quote.length)
        .replaceAll(quote + quote, quote);
      yield { kind: stop === Infinity ? 'broken' : 'quoted', text, start, stop };
    } else {
      const text = match(word, start);
      stop = start + (text ?? first).length;
      yield { kind: text ? 'word' : 'sign', text: text ?? first, start, stop };
    }
  }
}
