import type { Constant, Parameter } from '@shardloom/spi';
import { decimalText } from '@shardloom/spi';
import { decodeBinary } from '../rows/numeric.ts';
import { epoch, millisecondsPerDay, types } from './types.ts';

const numbers = [20, 21, 23, 700, 701, 1700];

function timestampOf(bytes: Buffer): string {
  const microseconds = bytes.readBigInt64BE();
  const fraction = ((microseconds % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const whole = new Date(epoch + Number((microseconds - fraction) / 1000n)).toISOString();
  return `${whole.slice(0, 19).replace('T', ' ')}.${String(fraction).padStart(6, '0')}`;
}

/** By type: the size that it must have, and its text. */
const binary = new Map<number, readonly [size: number | undefined, (bytes: Buffer) => unknown]>([
  [16, [1, (bytes) => bytes[0] === 1]],
  [20, [8, (bytes) => bytes.readBigInt64BE()]],
  [21, [2, (bytes) => bytes.readInt16BE()]],
  [23, [4, (bytes) => bytes.readInt32BE()]],
  [25, [undefined, String]],
  [700, [4, (bytes) => bytes.readFloatBE()]],
  [701, [8, (bytes) => bytes.readDoubleBE()]],
  [1043, [undefined, String]],
  [
    1082,
    [
      4,
      (bytes) =>
        new Date(epoch + bytes.readInt32BE() * millisecondsPerDay).toISOString().slice(0, 10),
    ],
  ],
  [1114, [8, timestampOf]],
  [1700, [undefined, (bytes) => decimalText(decodeBinary(bytes))]],
]);

export function constantOf({ type, format, bytes }: Parameter): Constant | undefined {
  if (!bytes) return { kind: 'null' };
  const [size = bytes.length, read] =
    format === 'text' ? [undefined, String] : (binary.get(type) ?? []);
  if (!read || size !== bytes.length) return undefined;
  const text = String(read(bytes));
  if (type === types.boolean.id)
    return { kind: 'boolean', text: String(/^\s*(t|y|on|1)/i.test(text)) };
  return { kind: numbers.includes(type) ? 'number' : 'text', text };
}
