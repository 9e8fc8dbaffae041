import { isUtf8 } from 'node:buffer';
import type { Operand, TextDialect, TextReader } from '@shardloom/spi';
import { decimalText } from '@shardloom/spi';
import { rowCodec } from '../rows/index.ts';
import { scalarReader, unpadded } from './scalars.ts';
import { binaryElements, textElements } from './text-arrays.ts';

const [textId, varcharId, bpcharId] = [25, 1043, 1042];
const textIds = [textId, varcharId, bpcharId];
const listIds = [0, 1009, 1015];
const noTypes = new Map<never, never>();

/** A modifier counts a four-byte header. */
const modifierOf = (length: number | undefined): number => (length === undefined ? -1 : length + 4);

const reader: TextDialect['reader'] = (operand, use) => {
  const read = scalarReader(operand);
  return (values) => {
    const scalar = read(values);
    if (scalar?.kind === 'null') return null;
    if (!scalar || (use === 'compare' && scalar.kind !== 'untyped' && scalar.kind !== 'text'))
      return undefined;
    // A whole number with a fraction of zeros would keep them.
    if (scalar.kind === 'integer')
      return hasFraction(operand, values) ? undefined : String(scalar.value);
    if (scalar.value.includes('\0')) return undefined;
    return scalar.kind === 'bpchar' ? unpadded(scalar.value) : scalar.value;
  };
};

function hasFraction(operand: Operand, values: Parameters<TextReader>[0]): boolean {
  if (operand.kind === 'null') return false;
  if (operand.kind === 'slot') return values.literal(operand.index).type !== 'integer';
  if (operand.kind === 'parameter') return values.parameters[operand.index]?.type === 1700;
  return hasFraction(operand.operand, values);
}

function listReader(operand: Operand): TextReader<readonly (string | null)[]> {
  if (operand.kind === 'cast') {
    const { name, modifiers, arrayDimensions } = operand.type;
    const plain = /^(text|varchar)$/.test(name) && modifiers.length === 0 && arrayDimensions === 1;
    return plain ? listReader(operand.operand) : () => undefined;
  }
  return (values) => {
    if (operand.kind === 'slot') return textElements(values.literal(operand.index).value);
    if (operand.kind !== 'parameter') return operand.kind === 'null' ? null : undefined;
    const { type = -1, format, bytes } = values.parameters[operand.index] ?? {};
    if (!listIds.includes(type)) return undefined;
    if (!bytes) return null;
    if (format === 'binary') return binaryElements(bytes);
    return isUtf8(bytes) ? textElements(bytes.toString()) : undefined;
  };
}

/** Clients speak UTF-8, and text has the same bytes in either format. */
export const text: TextDialect = {
  reader,
  listReader,
  concatSkipsNull: true,
  escapesLike: () => true,
  bytewise: (literal) => `${literal} COLLATE pg_catalog."C"`,
  decode(cell, column) {
    if (column.format === 'text' || textIds.includes(column.type)) return cell.toString();
    const number = rowCodec.type(column, noTypes).exact?.decode(cell);
    return number === undefined ? undefined : decimalText(number);
  },
  encode: (value) => Buffer.from(value),
  shown(column, { type }) {
    const id = textIds.includes(type.id) ? type.id : textId;
    return { ...column, type: id, typeSize: -1, typeModifier: modifierOf(type.length) };
  },
  widened: (type, length) => ({ ...type, length }),
  capacity: ({ length }) => length ?? Infinity,
  spelling: ({ name }) => name,
  isPlain: ({ name, arrayDimensions }) => /^(text|varchar)$/.test(name) && arrayDimensions === 0,
  isPadded: ({ name, arrayDimensions }) => name === 'bpchar' && arrayDimensions === 0,
  declare: (size) => ('length' in size ? `varchar(${size.length})` : size.like.name),
};
