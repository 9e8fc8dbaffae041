import { asItIs, plain, type MysqlCarrier, type Session } from './carrier.ts';
import { asBytes, unstageable } from './cells.ts';
import type { Model } from './models.ts';

/** ZEROFILL pads its text, which a number in a statement may have too. */
export function number(type: string): MysqlCarrier {
  return plain(type, {
    keys: { family: 'number', literal: asItIs },
    constant: (cell) => `(${cell ?? 'NULL'})`,
    comparedAs: 'number',
  });
}

/** A FLOAT's own text has only six digits. */
export function float(type: string): MysqlCarrier {
  return plain(type, { fetch: (value) => asBytes(`CAST(${value} AS DOUBLE)`), equality: 'loose' });
}

/** For where ZEROFILL is dropped, which matters only to a value that it pads. */
export function unpadded(cell: string): string {
  if (/^0\d/.test(cell))
    throw unstageable('a number with its ZEROFILL', 'Drop ZEROFILL, and use LPAD.');
  return JSON.stringify(cell);
}

/**
 * JSON_TABLE garbles a BIT that is not whole bytes. MariaDB's also fills it from a string, and so
 * only with ASCII.
 */
export function bits(width: number, model: Model, session: Session): MysqlCarrier {
  const type = `bit(${8 * Math.ceil(width / 8)})`;
  const fetch = (value: string): string => asBytes(`${value} + 0`);
  const common = { fetch, hasMin: false, json: asItIs };
  if (!session.mariadb) return plain(type, common);
  return width < 8
    ? plain(type, { ...common, json: (cell) => JSON.stringify(String.fromCharCode(Number(cell))) })
    : plain('bigint unsigned', { ...common, model });
}
