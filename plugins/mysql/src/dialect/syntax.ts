import type { Syntax } from '@shardloom/spi';
import { hexText, quoteName } from './quoting.ts';

export const noLimit = 'LIMIT 18446744073709551615';

export const syntax: Syntax = {
  // No reserved word ends in a number after an underscore, and most physical names do.
  identifier: (name, always) =>
    !always && /^[a-z]\w*_\d+$/i.test(name) ? name : quoteName(asName(name)),
  placeholder: () => '?',
  numberedPlaceholders: false,
  maxIdentifierBytes: 64,
  truncatesLists: false,

  textTable(columns, rows) {
    // A UNION needs one collation for all the cells of a column.
    const select = (row: readonly string[]): string =>
      `SELECT ${columns.map((name, index) => `${hexText(row[index] ?? '')} AS ${quoteName(name)}`).join(', ')}`;
    return rows.length > 0
      ? `${rows.map(select).join(' UNION ALL ')} ${noLimit}`
      : `${select([])} LIMIT 0`;
  },
};

/** What the server makes of an expression's text when it names a column after it. */
export function asName(text: string): string {
  return text.replace(/[\0\p{Cs}\u{10000}-\u{10ffff}]/gu, '?').slice(0, 255);
}
