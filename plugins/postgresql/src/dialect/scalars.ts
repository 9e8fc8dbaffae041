import type { Operand, Parameter, Values } from '@shardloom/spi';
import { isUtf8 } from 'node:buffer';
import { decodeBinary } from '../rows/numeric.ts';

/** A value before it meets a column: of a type that may be compared with some, or of none yet. */
export type Scalar =
  | { readonly kind: 'null' }
  | { readonly kind: 'integer'; readonly value: bigint }
  /** An `untyped` string becomes whatever the column is. */
  | { readonly kind: 'untyped' | 'text' | 'bpchar' | 'uuid'; readonly value: string };

/** `numeric` takes part only with whole numbers. */
export type Target = 'integer' | 'numeric' | 'text' | 'bpchar' | 'uuid';

const types: readonly (readonly [name: string, id: number, target: Target])[] = [
  ['int2', 21, 'integer'],
  ['int4', 23, 'integer'],
  ['int8', 20, 'integer'],
  ['numeric', 1700, 'numeric'],
  ['text', 25, 'text'],
  ['varchar', 1043, 'text'],
  ['bpchar', 1042, 'bpchar'],
  ['uuid', 2950, 'uuid'],
];
export const targetByName: ReadonlyMap<string, Target> = new Map(
  types.map(([name, , target]) => [name, target]),
);
const targetById: ReadonlyMap<number, Target> = new Map(
  types.map(([, id, target]) => [id, target]),
);

/** Evaluates an operand, or gives nothing where the server's result is not certain. */
export function scalarReader(operand: Operand): (values: Values) => Scalar | undefined {
  switch (operand.kind) {
    case 'null':
      return () => ({ kind: 'null' });
    case 'slot':
      return (values) => {
        const { type, value } = values.literal(operand.index);
        if (type === 'integer' && value.length < 16)
          return { kind: 'integer', value: BigInt(Number(value)) };
        if (type === 'string') return { kind: 'untyped', value };
        if (type === 'national') return { kind: 'bpchar', value };
        return type === 'bits' ? undefined : parse(value, 'numeric');
      };
    case 'parameter':
      return ({ parameters }) => {
        const parameter = parameters[operand.index];
        return parameter && fromParameter(parameter);
      };
    case 'negate': {
      const read = scalarReader(operand.operand);
      return (values) => {
        const scalar = read(values);
        return scalar?.kind === 'integer' ? { kind: 'integer', value: -scalar.value } : undefined;
      };
    }
    case 'cast': {
      const { name, schema = 'pg_catalog', modifiers, arrayDimensions } = operand.type;
      const plain = schema === 'pg_catalog' && modifiers.length === 0 && arrayDimensions === 0;
      // A bare CHAR means CHAR(1), which cuts the value short.
      const target = plain && name !== 'bpchar' ? targetByName.get(name) : undefined;
      const read = scalarReader(operand.operand);
      return (values) => {
        const scalar = read(values);
        return scalar && target && convert(scalar, target);
      };
    }
  }
}

/** The conversions that lose nothing, and that `=`, assignment and casts all agree on. */
export function convert(scalar: Scalar, target: Target): Scalar | undefined {
  switch (scalar.kind) {
    case 'null':
      return scalar;
    case 'untyped':
      return parse(scalar.value, target);
    case 'integer':
      return target === 'integer' || target === 'numeric' ? scalar : undefined;
    case 'uuid':
      return target === 'uuid' ? scalar : undefined;
    case 'text':
      return target === 'text' || target === 'bpchar'
        ? { kind: target, value: scalar.value }
        : undefined;
    case 'bpchar':
      return target === 'text' || target === 'bpchar'
        ? { kind: target, value: unpadded(scalar.value) }
        : undefined;
  }
}

export function unpadded(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ') end--;
  return text.slice(0, end);
}

/** A double holds this many digits exactly, and is far quicker to read than a BigInt. */
function shortNumber(text: string): number | undefined {
  if (text === '' || text.length > 15) return undefined;
  let value = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 0x30;
    if (digit < 0 || digit > 9) return undefined;
    value = value * 10 + digit;
  }
  return value;
}

const wholeNumber = {
  integer: /^[ \t\r\n]*([+-]?\d{1,40})[ \t\r\n]*$/,
  numeric: /^[ \t\r\n]*([+-]?\d{1,40})(?:\.0*)?[ \t\r\n]*$/,
};

function parse(text: string, target: Target): Scalar | undefined {
  switch (target) {
    case 'integer':
    case 'numeric': {
      const short = shortNumber(text);
      if (short !== undefined) return { kind: 'integer', value: BigInt(short) };
      const digits = wholeNumber[target].exec(text)?.[1];
      return digits === undefined ? undefined : { kind: 'integer', value: BigInt(digits) };
    }
    case 'uuid':
      return uuidOf(text.replace(/^\{(.*)\}$/, '$1').replaceAll('-', ''));
    case 'text':
    case 'bpchar':
      return { kind: target, value: text };
  }
}

function uuidOf(hex: string): Scalar | undefined {
  if (!/^[0-9a-f]{32}$/i.test(hex)) return undefined;
  return {
    kind: 'uuid',
    value: hex.toLowerCase().replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
  };
}

function fromParameter({ type, format, bytes }: Parameter): Scalar | undefined {
  if (!bytes) return { kind: 'null' };
  const target = targetById.get(type);
  if (format === 'binary' && target !== 'text' && target !== 'bpchar')
    return fromBinary(bytes, target);
  const value = shortAscii(bytes) ?? (isUtf8(bytes) ? bytes.toString() : undefined);
  if (value === undefined) return undefined;
  return type === 0 ? { kind: 'untyped', value } : target && parse(value, target);
}

/** Most keys are this short, and two calls into Node would cost each row of a load more than its routing. */
function shortAscii(bytes: Buffer): string | undefined {
  if (bytes.length > 12) return undefined;
  let text = '';
  for (const byte of bytes) {
    if (byte > 0x7f) return undefined;
    text += String.fromCharCode(byte);
  }
  return text;
}

function fromBinary(bytes: Buffer, target: Target | undefined): Scalar | undefined {
  if (target === 'uuid') return uuidOf(bytes.toString('hex'));
  let value: bigint | undefined;
  if (target === 'numeric') value = wholeNumeric(bytes);
  else if (target === 'integer' && bytes.length === 8) value = bytes.readBigInt64BE();
  else if (target === 'integer' && (bytes.length === 2 || bytes.length === 4)) {
    value = BigInt(bytes.readIntBE(0, bytes.length));
  }
  return value === undefined ? undefined : { kind: 'integer', value };
}

/** These are a client's bytes, so the header is checked: a digit count, weight, sign and scale. */
function wholeNumeric(bytes: Buffer): bigint | undefined {
  if (bytes.length < 8 || bytes.length !== 8 + 2 * bytes.readUInt16BE(0)) return undefined;
  if (Math.abs(bytes.readInt16BE(2)) > 10 || bytes.readUInt16BE(6) > 1000) return undefined;
  const decimal = decodeBinary(bytes);
  if (typeof decimal === 'string') return undefined;
  const unit = 10n ** BigInt(decimal.scale);
  return decimal.digits % unit === 0n ? decimal.digits / unit : undefined;
}
