import type { LiteralValue } from '@shardloom/ast';
import type { Parameter, SqlParser, StatementText, Values } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { slotText } from '../compile/guards.ts';

/** A syntax tree takes a few hundred bytes for each of these, and every client waits for it. */
const maxShapeLength = 8_000_000;

export function scan(parser: SqlParser, sql: string, offset = 0): StatementText {
  return { sql, offset, fingerprint: parser.fingerprint(sql) };
}

/** Only the grammar can tell which semicolons end a statement, but most texts have just one. */
export function split(parser: SqlParser, sql: string): StatementText[] {
  const whole = scan(parser, sql);
  if (whole.fingerprint.key.length > maxShapeLength) {
    throw new SqlError({
      code: '54000',
      message: `the statement has more than ${maxShapeLength} characters outside its literals`,
      hint: 'Send it in smaller parts, or load the rows with COPY.',
    });
  }
  if (!whole.fingerprint.multiple) return [whole];
  const { statements } = parser.parse(sql);
  if (statements.length <= 1) return [whole];
  return statements.map(({ start, stop }) => scan(parser, sql.slice(start, stop), start));
}

/** The values of one execution. */
export class StatementValues implements Values {
  transactionTime = NaN;

  constructor(
    private readonly parser: SqlParser,
    private readonly statement: StatementText,
    public parameters: readonly Parameter[] = [],
  ) {}

  text(slot: number): string {
    return slotText(this.statement, slot);
  }

  literal(slot: number): LiteralValue {
    return this.parser.readLiteral(this.text(slot));
  }
}
