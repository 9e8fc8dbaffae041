import { quoteText } from '../dialect/quoting.ts';
import { asItIs, plain, type MysqlCarrier, type Session } from './carrier.ts';
import { allowedDate, asBytes, notLost, unlessLost } from './cells.ts';

/** DATE, TIME, DATETIME and YEAR. */
export function calendar(type: string, { modes }: Session): MysqlCarrier {
  const isYear = type.startsWith('year');
  // As a string, a lone zero is the year 2000.
  const year = (cell: string): string => (cell === '0' ? '0000' : cell);
  const checked = isYear ? year : type.startsWith('date') ? allowedDate(modes) : asItIs;
  const literal = (cell: string): string => quoteText(checked(cell));
  const family = type.replace('(0)', '');
  return plain(type, {
    fetch: asBytes,
    json: (cell) => JSON.stringify(checked(cell)),
    keys: { family, literal },
    constant: isYear ? undefined : (cell) => `CAST(${cell ? literal(cell) : 'NULL'} AS ${type})`,
    comparedAs: type.startsWith('date') ? 'date' : family,
  });
}

/**
 * When clocks go back, a local time stands for the first of two instants. MySQL can be told of the
 * second by an offset, but nothing in a MariaDB statement can make it.
 */
export function instant(type: string, { mariadb, modes }: Session): MysqlCarrier {
  const isFirst = (value: string): string =>
    `${value} + 0 = 0 OR UNIX_TIMESTAMP(${value}) = UNIX_TIMESTAMP(CONCAT(${value}))`;
  const withOffset = (value: string): string =>
    `CONCAT(TIMESTAMP '1970-01-01 00:00:00' + INTERVAL UNIX_TIMESTAMP(${value}) SECOND, '+00:00')`;
  const kept = notLost(
    'a TIMESTAMP from the hour that repeats when clocks go back',
    "SET time_zone to an offset, such as '+00:00'.",
  );
  const allowed = allowedDate(modes);
  return plain(type, {
    fetch: (value) =>
      mariadb
        ? unlessLost(value, isFirst(value), asBytes(value))
        : `IF(${isFirst(value)}, ${asBytes(value)}, ${asBytes(withOffset(value))})`,
    json: (cell) => JSON.stringify(allowed(kept(cell))),
  });
}
