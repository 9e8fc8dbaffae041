import type { SourceDialect, SourceType } from '@shardloom/spi';
import { settingText } from '../setting-text.ts';
import {
  binaryCollation,
  collationOfCharset,
  encodeText,
  isSupportedCharset,
} from '../wire/charsets.ts';
import { columnFlag, fieldType } from '../wire/codes.ts';
import { resultColumn } from '../wire/columns.ts';
import { noBytes } from '../wire/packet.ts';

interface WireType {
  readonly name: string;
  readonly id: number;
  readonly length: number;
  /** Where a cell is not the source's own text. */
  readonly text?: (cell: string) => string;
  readonly binary?: (cell: string) => Buffer;
}

function sized(size: number, write: (bytes: Buffer) => unknown): Buffer {
  const bytes = Buffer.alloc(size);
  write(bytes);
  return bytes;
}

/** A year in two bytes, five single ones, and microseconds in four. */
function moment(cell: string): Buffer {
  const [whole = '', fraction = ''] = cell.split('.');
  const [year = 0, ...rest] = whole.split(/[- :]/).map(Number);
  return sized(11, (bytes) => {
    bytes.set(rest, bytes.writeUInt16LE(year));
    bytes.writeUInt32LE(Number(fraction.padEnd(6, '0').slice(0, 6)), 7);
  });
}

const { varString, tiny, long, longLong, double, decimal, date, time, dateTime } = fieldType;
const anyDecimals = 31;

export const wireTypes: Readonly<Record<SourceType['name'], WireType>> = {
  text: { name: 'text', id: varString, length: 65_535 },
  json: { name: 'json', id: varString, length: 65_535 },
  boolean: {
    name: 'tinyint(1)',
    id: tiny,
    length: 1,
    text: (cell) => (cell === 'true' ? '1' : '0'),
    binary: (cell) => Buffer.from([Number(cell === 'true')]),
  },
  int: {
    name: 'int',
    id: long,
    length: 11,
    binary: (cell) => sized(4, (bytes) => bytes.writeInt32LE(Number(cell))),
  },
  bigint: {
    name: 'bigint',
    id: longLong,
    length: 20,
    binary: (cell) => sized(8, (bytes) => bytes.writeBigInt64LE(BigInt(cell))),
  },
  double: {
    name: 'double',
    id: double,
    length: 22,
    text: (cell) => cell.replace(/\.0$/, ''),
    binary: (cell) => sized(8, (bytes) => bytes.writeDoubleLE(Number(cell))),
  },
  decimal: { name: 'decimal', id: decimal, length: 40 },
  date: { name: 'date', id: date, length: 10, binary: (cell) => moment(cell).subarray(0, 4) },
  // A sign and a count of days come before the clock.
  time: {
    name: 'time',
    id: time,
    length: 17,
    binary: (cell) => Buffer.concat([Buffer.alloc(5), moment(`0-0-0 ${cell}`).subarray(4)]),
  },
  timestamp: { name: 'datetime', id: dateTime, length: 26, binary: moment },
};

export const output: SourceDialect['output'] = ({ name, type }, _, { settings }, options) => {
  const chosen = settingText(settings, 'character_set_results') ?? 'utf8mb4';
  const charset = isSupportedCharset(chosen) ? chosen : 'utf8mb4';
  const { id, length, text, binary } = wireTypes[type.name];
  const isText = id === varString;
  const format = options?.parameters ? 'binary' : 'text';
  const spelt = encodeText(name, charset);
  const definition = {
    schema: noBytes,
    table: noBytes,
    originalTable: noBytes,
    name: spelt,
    originalName: spelt,
    collation: (isText ? collationOfCharset(charset) : undefined) ?? binaryCollation,
    length,
    type: id,
    flags: isText ? 0 : columnFlag.binary,
    decimals:
      type.name === 'decimal'
        ? type.scale
        : id === double
          ? anyDecimals
          : /^time/.test(type.name)
            ? 6
            : 0,
  };
  const asText = (cell: string): Buffer => encodeText(text?.(cell) ?? cell, charset);
  return {
    column: resultColumn(definition, format, charset),
    encode: (format === 'binary' ? binary : undefined) ?? asText,
  };
};
