import type { ResultColumn, TableColumn } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { quoteText } from '../dialect/quoting.ts';
import { readInteger } from '../rows/numbers.ts';
import { factsOf } from '../schema/column-type.ts';
import { columnFlag, fieldType } from '../wire/codes.ts';
import { readColumn, type ColumnDefinition } from '../wire/columns.ts';

type Spell = (cell: Buffer) => string;

const binaryCollation = 63;
/** A column with at least this many decimals has no fixed number. */
const floatingDecimals = 31;
const floatDigits = 6;

export function takesNumbers({ type }: TableColumn): boolean {
  return /integer|decimal|float|bit/.test(factsOf(type)?.kind ?? '') || type.name === 'year';
}

function takesStrings({ type }: TableColumn): boolean {
  return /text|bytes/.test(factsOf(type)?.kind ?? '');
}

/** The cells are binary, which alone has all of a FLOAT's digits, and their text is in UTF-8. */
export function constantOf(
  { definition }: ResultColumn,
  target: TableColumn,
  quote: (text: string) => string,
): Spell | undefined {
  const source = readColumn(required(definition, "a column's definition"));
  const { type, flags, decimals, collation } = source;
  const text: Spell = (cell) => quote(cell.toString());
  switch (type) {
    case fieldType.tiny:
    case fieldType.short:
    case fieldType.int24:
    case fieldType.long:
    case fieldType.longLong:
    case fieldType.year:
      return padded(source, target, (cell) =>
        String(readInteger(cell, (flags & columnFlag.unsigned) !== 0)),
      );
    case fieldType.oldDecimal:
    case fieldType.decimal:
      return padded(source, target, String);
    case fieldType.float:
    case fieldType.double:
      return floatOf(source, target);
    case fieldType.date:
      return temporal('DATE', target, (cell) => dateText(cell, 0).slice(0, 10));
    case fieldType.dateTime:
    case fieldType.timestamp:
      return temporal('TIMESTAMP', target, (cell) => dateText(cell, decimals));
    case fieldType.time:
      return temporal('TIME', target, (cell) => timeText(cell, decimals));
    case fieldType.bit:
      return target.type.name === 'bit' || !takesStrings(target)
        ? (cell) => String(BigInt(`0x0${cell.toString('hex')}`))
        : undefined;
    case fieldType.json:
      return target.type.name === 'json' || takesStrings(target) ? text : undefined;
    default:
      // A label is stored in a number as its position, which the result does not tell.
      if (flags & (columnFlag.enum | columnFlag.set) && takesNumbers(target)) return undefined;
      return collation === binaryCollation ? bytesOf(target) : text;
  }
}

/** The servers copy a number to a TEXT or BLOB as it shows, and to a shorter string as a number. */
function padded({ flags, length }: ColumnDefinition, target: TableColumn, digits: Spell): Spell {
  if (!(flags & columnFlag.zerofill) || !/text|blob/.test(target.type.name)) return digits;
  return (cell) => `'${digits(cell).padStart(length, '0')}'`;
}

function floatOf({ type, decimals }: ColumnDefinition, target: TableColumn): Spell {
  const single = type === fieldType.float;
  return (cell) => {
    const value = single ? cell.readFloatLE() : cell.readDoubleLE();
    const shown = takesStrings(target);
    if (shown && decimals < floatingDecimals) return `'${value.toFixed(decimals)}'`;
    return Object.is(value, -0)
      ? '-0e0'
      : value.toExponential(shown && single ? floatDigits - 1 : undefined);
  };
}

/** A typed literal cannot be a zero date, so a string is used wherever it converts alike. */
function temporal(keyword: string, target: TableColumn, text: Spell): Spell {
  const alike = keyword === 'TIME' ? /^time$/ : /^(date|datetime|timestamp)$/;
  const prefix = takesStrings(target) || alike.test(target.type.name) ? '' : keyword;
  return (cell) => `${prefix}'${text(cell)}'`;
}

function bytesOf(target: TableColumn): Spell {
  return (cell) =>
    factsOf(target.type)?.kind === 'bytes' && cell.every((byte) => byte >= 32 && byte < 127)
      ? quoteText(cell.toString())
      : `_binary X'${cell.toString('hex')}'`;
}

function digits(value: number | undefined, width = 2): string {
  return String(value ?? 0).padStart(width, '0');
}

function fraction(cell: Buffer, at: number, decimals: number): string {
  const microseconds = digits(cell.length > at ? cell.readUInt32LE(at) : 0, 6);
  return decimals > 0 ? `.${microseconds.slice(0, decimals)}` : '';
}

/** The server leaves out the fields at the end that are zero. */
function dateText(cell: Buffer, decimals: number): string {
  const year = digits(cell.length > 0 ? cell.readUInt16LE() : 0, 4);
  const [month, day, ...time] = [2, 3, 4, 5, 6].map((at) => digits(cell[at]));
  return `${[year, month, day].join('-')} ${time.join(':')}${fraction(cell, 7, decimals)}`;
}

function timeText(cell: Buffer, decimals: number): string {
  const hours = cell.length > 0 ? cell.readUInt32LE(1) * 24 + cell.readUInt8(5) : 0;
  const time = [hours, cell[6], cell[7]].map((part) => digits(part)).join(':');
  return `${cell[0] === 1 ? '-' : ''}${time}${fraction(cell, 8, decimals)}`;
}
