import { Deferral, type Decimal } from '@shardloom/spi';

const minus = 0x2d;
const zero = 0x30;

/** For an integer or DECIMAL as text, which ZEROFILL may have given zeros in front. */
export function decimalKey(cell: Buffer): string {
  const text = cell.toString('latin1');
  const negative = cell[0] === minus;
  const dot = text.indexOf('.');
  const point = dot < 0 ? text.length : dot;
  let start = Number(negative);
  while (cell[start] === zero) start++;
  let end = text.length;
  while (end > point && cell[end - 1] === zero) end--;
  const digits = text.slice(start, point) + text.slice(point + 1, end);
  if (!negative || !digits) return String.fromCharCode(0x80 + point - start) + digits;

  let key = String.fromCharCode(0x7f - (point - start));
  for (let at = 0; at < digits.length; at++)
    key += String.fromCharCode(0x7f - digits.charCodeAt(at));
  // Among negative numbers the one whose digits stop first is the greater.
  return `${key}\x7f`;
}

/** Little-endian two's complement sorts as bytes once it is reversed and its sign bit flipped. */
export function integerKey(cell: Buffer, unsigned: boolean): string {
  let key = String.fromCharCode(cell.readUInt8(cell.length - 1) ^ (unsigned ? 0 : 0x80));
  for (let at = cell.length - 2; at >= 0; at--) key += String.fromCharCode(cell.readUInt8(at));
  return key;
}

/** An integer of any of the binary protocol's widths. */
export function readInteger(bytes: Buffer, unsigned: boolean): bigint {
  const { length } = bytes;
  if (length === 8) return unsigned ? bytes.readBigUInt64LE() : bytes.readBigInt64LE();
  return BigInt(unsigned ? bytes.readUIntLE(0, length) : bytes.readIntLE(0, length));
}

const bits = Buffer.alloc(8);

/** The bits of a double sort as its magnitude does. The server has no NaN, and -0 equals 0. */
export function doubleKey(value: number): string {
  bits.writeDoubleBE(Math.abs(value));
  if (value >= 0) return `1${bits.toString('latin1')}`;
  bits.writeBigInt64BE(~bits.readBigInt64BE());
  return `0${bits.toString('latin1')}`;
}

export function decodeDecimal(cell: Buffer): Decimal {
  const text = cell.toString('latin1');
  const point = text.indexOf('.');
  return { digits: BigInt(text.replace('.', '')), scale: point < 0 ? 0 : text.length - point - 1 };
}

export function encodeDecimal(value: Decimal): Buffer {
  const { digits, scale } = finite(value);
  const text = String(magnitude(digits)).padStart(scale + 1, '0');
  const point = text.length - scale;
  const fraction = scale > 0 ? `.${text.slice(point)}` : '';
  return Buffer.from(`${digits < 0n ? '-' : ''}${text.slice(0, point)}${fraction}`);
}

export function finite(value: Decimal): Exclude<Decimal, string> {
  if (typeof value === 'string') throw new Error(`internal error: MySQL has no ${value}`);
  return value;
}

const digitsInWord = 9;
const maxWords = 9;

/**
 * The server divides to a whole number of nine-digit words, dropping the rest, and then rounds to
 * the column's `scale`. So a scale that fills its last word is cut off, and any other is rounded.
 */
export function average(total: Decimal, count: bigint, scale: number): Decimal {
  const sum = finite(total);
  const words = (digits: number): number => Math.ceil(digits / digitsInWord);
  const wholeDigits = String(magnitude(sum.digits)).length - sum.scale;
  if (words(wholeDigits) + words(scale) >= maxWords) {
    throw new Deferral(
      'AVG over several shards with so many digits that the server may drop some',
      'Cast the argument to a narrower DECIMAL.',
    );
  }
  const dividend = magnitude(sum.digits) * 10n ** BigInt(scale);
  const divisor = count * 10n ** BigInt(sum.scale);
  const half = scale % digitsInWord === 0 ? 0n : divisor;
  const quotient = (2n * dividend + half) / (2n * divisor);
  return { digits: sum.digits < 0n ? -quotient : quotient, scale };
}

function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}
