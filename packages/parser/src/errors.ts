const QUOTED_LENGTH = 80;

export class ParseError extends Error {
  override readonly name = 'ParseError';
  /** Where the offending token starts, in UTF-16 units from zero. */
  readonly offset: number;
  /** From one. */
  readonly line: number;
  /** From one, in UTF-16 units. */
  readonly column: number;
  /** `limit` is text that may be valid but is nested too deeply. */
  readonly reason: 'syntax' | 'limit';

  constructor(message: string, sql: string, offset: number, reason: 'syntax' | 'limit' = 'syntax') {
    super(message);
    let line = 1;
    let lineStart = 0;
    for (let at = sql.indexOf('\n'); at >= 0 && at < offset; at = sql.indexOf('\n', at + 1)) {
      line++;
      lineStart = at + 1;
    }
    this.offset = offset;
    this.line = line;
    this.column = offset - lineStart + 1;
    this.reason = reason;
  }
}

/** An error that quotes the offending text, as far as is useful. */
export function errorNear(problem: string, sql: string, start: number, stop: number): ParseError {
  if (start >= sql.length) return new ParseError(`${problem} at end of input`, sql, sql.length);
  const long = stop - start > QUOTED_LENGTH;
  const text = long ? `${sql.slice(start, start + QUOTED_LENGTH)}...` : sql.slice(start, stop);
  return new ParseError(`${problem} at or near "${text}"`, sql, start);
}
