import { SqlError, type Decimal } from '@shardloom/spi';

// In binary a numeric is four int16s (digit count, weight, sign, scale), then digits in base 10000,
// of which the first is worth 10000 to the power of the weight.
const firstDigit = 8;
const negative = 0x4000;
const maxWholeDigits = 131_072;

type Special = Extract<Decimal, string>;

/** `scale` is what the server happens to send there, and `rank` the start of the value's key. */
const specials: Readonly<Record<Special, { sign: number; scale: number; rank: string }>> = {
  '-Infinity': { sign: 0xf000, scale: 32, rank: '0' },
  Infinity: { sign: 0xd000, scale: 32, rank: '4' },
  NaN: { sign: 0xc000, scale: 0, rank: '5' },
};
const specialNames: readonly Special[] = ['-Infinity', 'Infinity', 'NaN'];

function specialIn(cell: Buffer): Special | undefined {
  const sign = cell.readUInt16BE(4);
  return sign > negative ? specialNames.find((name) => specials[name].sign === sign) : undefined;
}

/** The server sends no zero digit at either end, so the scale alone tells 1.0 from 1.00. */
export function numericKey(cell: Buffer): string {
  const special = specialIn(cell);
  if (special) return specials[special].rank;
  if (cell.length === firstDigit) return '2';
  const below = cell.readUInt16BE(4) === negative;
  const weight = cell.readInt16BE(2) + 0x8000;
  const pair = (value: number): string => String.fromCharCode(value >> 8, value & 0xff);
  if (!below) return `3${pair(weight)}${cell.toString('latin1', firstDigit)}`;

  let key = `1${pair(0xffff - weight)}`;
  for (let at = firstDigit; at < cell.length; at += 2) key += pair(9999 - cell.readUInt16BE(at));
  // Among negative numbers the one whose digits stop first is the greater.
  return `${key}\xff`;
}

export function decodeBinary(cell: Buffer): Decimal {
  const special = specialIn(cell);
  if (special) return special;
  let text = '0';
  for (let at = firstDigit; at < cell.length; at += 2)
    text += String(cell.readUInt16BE(at)).padStart(4, '0');
  const scale = cell.readUInt16BE(6);
  const zeros = 4 * (cell.readInt16BE(2) + 1 - cell.readUInt16BE(0)) + scale;
  const digits = BigInt(zeros < 0 ? text.slice(0, zeros) : text + '0'.repeat(zeros));
  return { digits: cell.readUInt16BE(4) === negative ? -digits : digits, scale };
}

export function encodeBinary(value: Decimal): Buffer {
  if (typeof value === 'string') return frame([], 0, specials[value].sign, specials[value].scale);
  const { groups, weight } = inBase10000(value.digits, value.scale);
  if (weight * 4 >= maxWholeDigits) throw overflow();
  return frame(groups, weight, value.digits < 0n ? negative : 0, value.scale);
}

/** A magnitude as the server stores it, with no zero at either end. Zero itself has weight 0. */
export function inBase10000(digits: bigint, scale: number): { groups: number[]; weight: number } {
  if (digits === 0n) return { groups: [], weight: 0 };
  const fractionGroups = Math.ceil(scale / 4);
  const text = String(digits < 0n ? -digits : digits) + '0'.repeat(fractionGroups * 4 - scale);
  const groups: number[] = [];
  for (let end = text.length % 4 || 4; end <= text.length; end += 4) {
    groups.push(Number(text.slice(Math.max(0, end - 4), end)));
  }
  const weight = groups.length - fractionGroups - 1;
  while (groups.at(-1) === 0) groups.pop();
  return { groups, weight };
}

function frame(groups: readonly number[], weight: number, sign: number, scale: number): Buffer {
  const cell = Buffer.allocUnsafe(firstDigit + 2 * groups.length);
  [groups.length, weight & 0xffff, sign, scale, ...groups].forEach((word, index) =>
    cell.writeUInt16BE(word, 2 * index),
  );
  return cell;
}

export function decodeText(cell: Buffer): Decimal {
  const text = cell.toString('latin1');
  const special = specialNames.find((name) => name === text);
  if (special) return special;
  const point = text.indexOf('.');
  return { digits: BigInt(text.replace('.', '')), scale: point < 0 ? 0 : text.length - point - 1 };
}

export function encodeText(value: Decimal): Buffer {
  if (typeof value === 'string') return Buffer.from(value);
  const { digits, scale } = value;
  const text = String(digits < 0n ? -digits : digits).padStart(scale + 1, '0');
  const point = text.length - scale;
  if (point > maxWholeDigits) throw overflow();
  const fraction = scale > 0 ? `.${text.slice(point)}` : '';
  return Buffer.from(`${digits < 0n ? '-' : ''}${text.slice(0, point)}${fraction}`);
}

function overflow(): SqlError {
  return new SqlError({ code: '22003', message: 'value overflows numeric format' });
}
