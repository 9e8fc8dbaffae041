import type { Decimal, Format, ResultColumn, TypeCodec, UserType } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { bytesKey, enumKey, floatKey, intervalKey, paddedKey, signedKey } from './keys.ts';
import { decodeBinary, decodeText, encodeBinary, encodeText, numericKey } from './numeric.ts';

type Exact = NonNullable<TypeCodec['exact']>;

interface BuiltIn {
  readonly name: string;
  readonly key?: (cell: Buffer) => string;
  readonly collatable?: true;
  readonly exact?: Readonly<Record<Format, Exact>>;
}

function integer(name: string, size: 2 | 4 | 8): BuiltIn {
  function checked(value: Decimal): bigint {
    const whole = typeof value === 'object' && value.scale === 0;
    if (whole && BigInt.asIntN(size * 8, value.digits) === value.digits) return value.digits;
    throw new SqlError({ code: '22003', message: `${name} out of range` });
  }

  const binary: Exact = {
    decode: (cell) => ({
      digits: size === 8 ? cell.readBigInt64BE() : BigInt(cell.readIntBE(0, size)),
      scale: 0,
    }),
    encode(value) {
      const cell = Buffer.allocUnsafe(8);
      cell.writeBigInt64BE(checked(value));
      return cell.subarray(8 - size);
    },
  };
  const text: Exact = {
    decode: decodeText,
    encode: (value) => Buffer.from(String(checked(value))),
  };
  return { name, key: signedKey, exact: { text, binary } };
}

const numeric: BuiltIn = {
  name: 'numeric',
  key: numericKey,
  exact: {
    text: { decode: decodeText, encode: encodeText },
    binary: { decode: decodeBinary, encode: encodeBinary },
  },
};

const builtIns: ReadonlyMap<number, BuiltIn> = new Map([
  [16, { name: 'boolean', key: bytesKey }],
  [17, { name: 'bytea', key: bytesKey }],
  [18, { name: '"char"', key: bytesKey }],
  [19, { name: 'name', key: bytesKey, collatable: true }],
  [20, integer('bigint', 8)],
  [21, integer('smallint', 2)],
  [23, integer('integer', 4)],
  [25, { name: 'text', key: bytesKey, collatable: true }],
  [26, { name: 'oid', key: bytesKey }],
  [700, { name: 'real', key: floatKey }],
  [701, { name: 'double precision', key: floatKey }],
  [790, { name: 'money', key: signedKey }],
  [1042, { name: 'character', key: paddedKey, collatable: true }],
  [1043, { name: 'character varying', key: bytesKey, collatable: true }],
  [1082, { name: 'date', key: signedKey }],
  [1083, { name: 'time', key: signedKey }],
  [1114, { name: 'timestamp', key: signedKey }],
  [1184, { name: 'timestamp with time zone', key: signedKey }],
  [1186, { name: 'interval', key: intervalKey }],
  [1700, numeric],
  [2950, { name: 'uuid', key: bytesKey }],
  // Nothing can be done with these, but a refusal should name them.
  [114, { name: 'json' }],
  [650, { name: 'cidr' }],
  [829, { name: 'macaddr' }],
  [869, { name: 'inet' }],
  [1007, { name: 'integer[]' }],
  [1009, { name: 'text[]' }],
  [1016, { name: 'bigint[]' }],
  [1266, { name: 'time with time zone' }],
  [1560, { name: 'bit' }],
  [1562, { name: 'bit varying' }],
  [2249, { name: 'record' }],
  [3802, { name: 'jsonb' }],
]);

export function typeCodec(
  { type, format }: ResultColumn,
  userTypes: ReadonlyMap<number, UserType>,
): TypeCodec {
  const { name, key, collatable = false, exact } = builtIns.get(type) ?? userType(type, userTypes);
  return { name, collatable, key: format === 'binary' ? key : undefined, exact: exact?.[format] };
}

function userType(id: number, userTypes: ReadonlyMap<number, UserType>): BuiltIn {
  const type = userTypes.get(id);
  if (!type) return { name: `with oid ${id}` };
  return { name: type.name, key: type.labels && enumKey(type, type.labels) };
}
