import { Refusal } from '@shardloom/spi';

/** Turns a fetched cell into what a statement can hold, or throws a `Refusal`. */
export type Checked = (cell: string) => string;

/** What a fragment gives in place of a value that would come back changed. */
const lostCell = '\ufffd';

/** A prepared statement would give the value in binary. */
export function asBytes(sql: string): string {
  return `CAST(${sql} AS BINARY)`;
}

/** Whatever character set the client wants its results in. */
export function inUnicode(sql: string): string {
  return asBytes(`CONVERT(${sql} USING utf8mb4)`);
}

/** The cell for a value, or a sign of its loss if `survives` does not hold. */
export function unlessLost(value: string, survives: string, cell: string): string {
  return `IF(${value} IS NULL OR ${survives}, ${cell}, X'${Buffer.from(lostCell).toString('hex')}')`;
}

export function unstageable(what: string, wayRound = 'Leave the column out.'): Refusal {
  return new Refusal(`a statement that would have to move ${what} between shards`, wayRound);
}

/** The other half of `unlessLost`. */
export function notLost(what: string, wayRound?: string): Checked {
  return (cell) => {
    if (cell === lostCell) throw unstageable(what, wayRound);
    return cell;
  };
}

/** A server stores no date that the session's mode forbids, though an earlier mode may have let it in. */
export function allowedDate(modes: readonly string[]): Checked {
  return (cell) => {
    const [year = 1, month = 1, day = 1] = cell.split(/[- ]/, 3).map(Number);
    const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) && year > 0;
    const days = month === 2 ? (leap ? 29 : 28) : [4, 6, 9, 11].includes(month) ? 30 : 31;
    if (day > days && !modes.includes('ALLOW_INVALID_DATES'))
      throw unstageable('a date that no calendar has', 'Add ALLOW_INVALID_DATES to sql_mode.');
    const mode = year + month + day === 0 ? 'NO_ZERO_DATE' : 'NO_ZERO_IN_DATE';
    if (month * day === 0 && modes.includes(mode))
      throw unstageable('a date with a zero month or day', `Leave ${mode} out of sql_mode.`);
    return cell;
  };
}
