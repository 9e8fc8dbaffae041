import { SqlError, type UserType } from '@shardloom/spi';

// Each function turns a value in binary format into a string of bytes that sorts as it does.

export function bytesKey(cell: Buffer): string {
  return cell.toString('latin1');
}

/** Two's complement sorts as bytes once its sign bit is flipped. */
export function signedKey(cell: Buffer): string {
  let key = String.fromCharCode(cell.readUInt8(0) ^ 0x80);
  for (let at = 1; at < cell.length; at++) key += String.fromCharCode(cell.readUInt8(at));
  return key;
}

export function paddedKey(cell: Buffer): string {
  let end = cell.length;
  while (cell[end - 1] === 0x20) end--;
  return cell.toString('latin1', 0, end);
}

/** The bits of a float sort as its magnitude does. The server has one zero, and one NaN, on top. */
export function floatKey(cell: Buffer): string {
  const value = cell.length === 4 ? cell.readFloatBE() : cell.readDoubleBE();
  if (Number.isNaN(value)) return '3';
  if (value === 0) return '1';
  return value > 0 ? `2${bytesKey(cell)}` : `0${String.fromCharCode(...cell.map((byte) => ~byte))}`;
}

const microsecondsInDay = 86_400_000_000n;

/** The server compares intervals by their length, with thirty days to a month. */
export function intervalKey(cell: Buffer): string {
  const days = BigInt(cell.readInt32BE(12) * 30 + cell.readInt32BE(8));
  const span = days * microsecondsInDay + cell.readBigInt64BE(0);
  return (span + (1n << 127n)).toString(16).padStart(32, '0');
}

export function enumKey({ name }: UserType, labels: readonly string[]): (cell: Buffer) => string {
  const width = String(labels.length).length;
  const keys = new Map(labels.map((label, index) => [label, String(index).padStart(width, '0')]));
  return (cell) => {
    const key = keys.get(cell.toString());
    if (key !== undefined) return key;
    throw new SqlError({
      code: '55000',
      message: `the enum ${name} has a label whose place in its order Shardloom does not know`,
      hint: 'Commit the change that added it. If it was made directly on a data source, restart Shardloom.',
    });
  };
}
