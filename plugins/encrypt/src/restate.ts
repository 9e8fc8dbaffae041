import type { Diagnostic } from '@shardloom/spi';
import type { ColumnRule } from './rule.ts';

/** Puts the names that clients know in what a server says of stored columns. */
export function restater(rules: readonly ColumnRule[]): (diagnostic: Diagnostic) => Diagnostic {
  const logical = new Map(
    rules.flatMap(({ column, parts }) => parts.map(({ name }) => [name.toLowerCase(), column])),
  );
  const rename = (text: string): string =>
    text.replace(/[\p{L}\p{N}_$]+/gu, (word) => logical.get(word.toLowerCase()) ?? word);
  return (diagnostic) => {
    const { message, detail, column } = diagnostic;
    return {
      ...diagnostic,
      message: rename(message),
      detail: detail && rename(detail),
      column: column && rename(column),
    };
  };
}
