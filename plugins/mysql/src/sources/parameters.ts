import type { SourceDialect } from '@shardloom/spi';
import { readInteger } from '../rows/numbers.ts';
import { clientCharset } from '../schema/scalars.ts';
import { decodeText } from '../wire/charsets.ts';
import { fieldType, unsignedType } from '../wire/codes.ts';

const {
  tiny,
  short,
  long,
  longLong,
  float,
  double,
  decimal,
  oldDecimal,
  date,
  dateTime,
  timestamp,
  time,
} = fieldType;

/** The client leaves out the fields that end in zeros. */
function momentOf(given: Buffer): string {
  const bytes = Buffer.concat([given], 11);
  const digits = (value: number, count = 2): string => String(value).padStart(count, '0');
  const [month, day, hour, minute, second] = Array.from(bytes.subarray(2, 7), (byte) =>
    digits(byte),
  );
  return `${[digits(bytes.readUInt16LE(), 4), month, day].join('-')} ${[hour, minute, second].join(':')}.${digits(bytes.readUInt32LE(7), 6)}`;
}

export const constantOf: SourceDialect['parameter'] = ({ type, bytes }, { settings }) => {
  if (!bytes) return { kind: 'null' };
  const number = (value: number | bigint | string): { kind: 'number'; text: string } => ({
    kind: 'number',
    text: String(value),
  });
  switch (type & 0xff) {
    case tiny:
    case short:
    case long:
    case longLong:
      return number(readInteger(bytes, (type & unsignedType) !== 0));
    case float:
      return number(bytes.readFloatLE());
    case double:
      return number(bytes.readDoubleLE());
    case decimal:
    case oldDecimal:
      return number(bytes.toString('latin1'));
    case date:
      return { kind: 'text', text: momentOf(bytes).slice(0, 10) };
    case dateTime:
    case timestamp:
      return { kind: 'text', text: momentOf(bytes) };
    case time:
      return undefined;
    default:
      return { kind: 'text', text: decodeText(bytes, clientCharset(settings), false) };
  }
};
