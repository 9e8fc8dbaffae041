import type { Parameter, SqlParser, StatementText, Values } from '@shardloom/spi';
import { slotText } from '../compile/guards.ts';

export function scan(parser: SqlParser, sql: string, offset = 0): StatementText {
  return { sql, offset, fingerprint: parser.fingerprint(sql) };
}

/** Only the grammar can tell which semicolons end a statement, but most texts have just one. */
export function split(parser: SqlParser, sql: string): StatementText[] {
  const whole = scan(parser, sql);
  if (!whole.fingerprint.multiple) return [whole];
  const { statements } = parser.parse(sql);
  if (statements.length <= 1) return [whole];
  return statements.map(({ start, stop }) => scan(parser, sql.slice(start, stop), start));
}

export function valuesOf(
  parser: SqlParser,
  text: StatementText,
  parameters: readonly Parameter[],
  transactionTime: number,
): Values {
  return {
    text: (slot) => slotText(text, slot),
    literal: (slot) => parser.readLiteral(slotText(text, slot)),
    parameters,
    transactionTime,
  };
}
