import type { Cell, ResultColumn } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { fieldType, unsignedType } from '../wire/codes.ts';
import { fixedWidth } from '../wire/statements.ts';
import { readInteger } from './numbers.ts';

// The server gives a computed column the type that its plan happens to use, so shards can differ.

const { tiny, short, int24, long, longLong, varString, string, blob, mediumBlob, longBlob } =
  fieldType;
const integers = [tiny, short, int24, long, longLong];
const strings = [varString, string, blob, mediumBlob, longBlob];

export function alike(type: number, other: number): boolean {
  const both = (types: readonly number[]): boolean =>
    [type, other].every((each) => types.includes(each & ~unsignedType));
  return both(strings) || (both(integers) && (type & unsignedType) === (other & unsignedType));
}

/** Whether a column's cells can pass for those of another type as they are. */
export function readsAs({ type, format }: ResultColumn, other: number): boolean {
  const fits = format === 'text' || fixedWidth(type) === fixedWidth(other);
  return type === other || (alike(type, other) && fits);
}

/** Gives a binary cell of a type that is alike the width of this column's. */
export function resized(cell: Cell, { name, type }: ResultColumn): Cell {
  const width = fixedWidth(type);
  if (!cell || width === undefined || width === cell.length) return cell;
  const unsigned = (type & unsignedType) !== 0;
  const value = readInteger(cell, unsigned);
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt.asUintN(64, value));
  const fitted = bytes.subarray(0, width);
  if (readInteger(fitted, unsigned) === value) return fitted;
  throw new SqlError({
    code: '42804',
    message: `the shards disagree on the type of column "${name}"`,
    hint: 'Give the table the same definition on every node.',
  });
}
