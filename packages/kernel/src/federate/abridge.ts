import type { SqlParser } from '@shardloom/spi';

/** Whatever its rows, a statement's own shape is seldom longer. */
const longest = 4000;
/** Longer lists, and longer literals, are taken for staged rows. */
const mostListed = 5;
const longestLiteral = 100;

/** A statement that federation has written, for a log: without the bulk of the rows in it. */
export function abridged(parser: SqlParser, sql: string): string {
  let listed = 0;
  return respelled(parser, sql, (before, literal) => {
    listed = isSeparator(before) ? listed + 1 : 0;
    if (listed < mostListed) return before + (literal.length > longestLiteral ? '...' : literal);
    return listed === mostListed ? ', ...' : '';
  });
}

/** The same with no value at all, for an error. */
export function withoutValues(parser: SqlParser, sql: string): string {
  return respelled(parser, sql, (before) => (isSeparator(before) ? '' : `${before}?`));
}

/** A sign or a character set's name is no part of the literal that follows it. */
function isSeparator(text: string): boolean {
  return /^, (-|_\w+ )?$/.test(text);
}

function respelled(
  parser: SqlParser,
  sql: string,
  write: (before: string, literal: string) => string,
): string {
  const { slots } = parser.fingerprint(sql);
  let [text, from] = ['', 0];
  for (let at = 0; at < slots.length && text.length <= longest; at += 2) {
    const [start = 0, stop = 0] = [slots[at], slots[at + 1]];
    text += write(sql.slice(from, start), sql.slice(start, stop));
    from = stop;
  }
  text += sql.slice(from, from + longest + 1);
  return text.length > longest ? `${text.slice(0, longest)}...` : text;
}
