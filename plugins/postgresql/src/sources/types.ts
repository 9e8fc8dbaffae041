import type { SourceType } from '@shardloom/spi';
import { decodeText, encodeBinary } from '../rows/numeric.ts';

interface WireType {
  readonly name: string;
  readonly id: number;
  readonly size: number;
  /** Where the server's text is not the source's. */
  readonly text?: (cell: string) => string;
  readonly binary: (cell: string) => Buffer;
}

export const epoch = Date.UTC(2000, 0, 1);
export const millisecondsPerDay = 86_400_000;

function sized(size: number, write: (bytes: Buffer) => unknown): Buffer {
  const bytes = Buffer.alloc(size);
  write(bytes);
  return bytes;
}

const int8 = (value: bigint): Buffer => sized(8, (bytes) => bytes.writeBigInt64BE(value));
const int4 = (value: number): Buffer => sized(4, (bytes) => bytes.writeInt32BE(value));

function microseconds(timestamp: string): bigint {
  const [whole = '', fraction = ''] = timestamp.split('.');
  const milliseconds = Date.parse(`${whole.replace(' ', 'T')}Z`) - epoch;
  return BigInt(milliseconds) * 1000n + BigInt(fraction.padEnd(6, '0').slice(0, 6));
}

const specials: Readonly<Record<string, string>> = {
  inf: 'Infinity',
  '-inf': '-Infinity',
  nan: 'NaN',
};
const floatText = (cell: string): string => specials[cell] ?? cell.replace(/\.0$/, '');
const utf8 = (cell: string): Buffer => Buffer.from(cell);

export const types: Readonly<Record<SourceType['name'], WireType>> = {
  text: { name: 'text', id: 25, size: -1, binary: utf8 },
  json: { name: 'json', id: 114, size: -1, binary: utf8 },
  boolean: {
    name: 'boolean',
    id: 16,
    size: 1,
    text: (cell) => cell.charAt(0),
    binary: (cell) => Buffer.from([Number(cell === 'true')]),
  },
  int: { name: 'integer', id: 23, size: 4, binary: (cell) => int4(Number(cell)) },
  bigint: { name: 'bigint', id: 20, size: 8, binary: (cell) => int8(BigInt(cell)) },
  double: {
    name: 'double precision',
    id: 701,
    size: 8,
    text: floatText,
    binary: (cell) => sized(8, (bytes) => bytes.writeDoubleBE(Number(floatText(cell)))),
  },
  decimal: {
    name: 'numeric',
    id: 1700,
    size: -1,
    binary: (cell) => encodeBinary(decodeText(utf8(cell))),
  },
  date: {
    name: 'date',
    id: 1082,
    size: 4,
    binary: (cell) => int4((Date.parse(cell) - epoch) / millisecondsPerDay),
  },
  time: {
    name: 'time without time zone',
    id: 1083,
    size: 8,
    binary: (cell) => int8(microseconds(`2000-01-01 ${cell}`)),
  },
  timestamp: {
    name: 'timestamp without time zone',
    id: 1114,
    size: 8,
    binary: (cell) => int8(microseconds(cell)),
  },
};
