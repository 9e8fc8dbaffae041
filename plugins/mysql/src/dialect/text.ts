import type { ResultColumn, TextDialect, Values } from '@shardloom/spi';
import { decimalText, required } from '@shardloom/spi';
import { rowCodec } from '../rows/index.ts';
import { columnType, factsOf } from '../schema/column-type.ts';
import { arrivesIntact } from '../schema/repertoire.ts';
import { isText, scalarReader } from '../schema/scalars.ts';
import { settingText } from '../setting-text.ts';
import { binaryCollation, charsetOfCollation, decodeText, encodeText } from '../wire/charsets.ts';
import { collationOfCharset } from '../wire/charsets.ts';
import { columnFlag, fieldType } from '../wire/codes.ts';
import { readColumn, writeColumn, type ColumnDefinition } from '../wire/columns.ts';
import { asName } from './syntax.ts';

const { varchar, varString, string, tinyBlob, blob, mediumBlob, longBlob } = fieldType;
const strings: readonly number[] = [
  varchar,
  varString,
  string,
  tinyBlob,
  blob,
  mediumBlob,
  longBlob,
];
const capacities: Readonly<Record<string, number>> = {
  tinytext: 255,
  text: 65_535,
  mediumtext: 2 ** 24 - 1,
};
const nextSize: Readonly<Record<string, string>> = { tinytext: 'text', text: 'mediumtext' };
const widths: Readonly<Record<string, number>> = { utf8mb4: 4, utf8mb3: 3, utf8: 3 };
const noTypes = new Map<never, never>();

function hasMode({ settings, server }: Values, mode: string): boolean {
  return (settingText(settings, 'sql_mode') ?? server.get('sql_mode') ?? '').includes(mode);
}

function definitionOf({ definition }: ResultColumn): ColumnDefinition {
  return readColumn(required(definition, "a column's definition"));
}

const charsets = new WeakMap<ResultColumn, string>();

function charsetOf(column: ResultColumn): string {
  const charset =
    charsets.get(column) ?? charsetOfCollation(definitionOf(column).collation) ?? 'utf8mb4';
  charsets.set(column, charset);
  return charset;
}

export const text: TextDialect = {
  reader(operand, use) {
    const read = scalarReader(operand);
    return (values) => {
      const scalar = read(values);
      if (!scalar || scalar.kind === 'null') return scalar && null;
      // Text that is compared with a number is made a number. Some drivers bind all as doubles.
      if (!isText(scalar)) {
        const digits = String(scalar.value);
        const plain = scalar.kind === 'integer' || (scalar.kind === 'double' && digits.length < 16);
        return use === 'assign' && plain ? digits : undefined;
      }
      if (scalar.value === '' && hasMode(values, 'EMPTY_STRING_IS_NULL')) return undefined;
      const charset = use === 'bytes' ? 'binary' : 'utf8mb4';
      return arrivesIntact(scalar, charset, values.settings) ? scalar.value : undefined;
    };
  },
  concatSkipsNull: false,
  escapesLike: (values) => (hasMode(values, 'NO_BACKSLASH_ESCAPES') ? undefined : true),
  bytewise: (literal) => `CAST(${literal} AS BINARY)`,
  decode(cell, column) {
    if (column.format === 'text' || strings.includes(column.type))
      return decodeText(cell, charsetOf(column), false);
    const number = rowCodec([column]).type(column, noTypes).exact?.decode(cell);
    return number === undefined ? undefined : decimalText(number);
  },
  encode(value, column) {
    const charset = charsetOf(column);
    const held = widths[charset] === 3 ? value.replace(/[\u{10000}-\u{10ffff}]/gu, '?') : value;
    return encodeText(held, charset);
  },
  shown(column, model) {
    const own = definitionOf(column);
    const isString = strings.includes(own.type);
    const collation =
      own.collation === binaryCollation && !isString
        ? required(collationOfCharset('utf8mb4'), 'a collation')
        : own.collation;
    const width = widths[charsetOfCollation(collation) ?? ''] ?? 1;
    const { binary, unsigned } = columnFlag;
    // A temporary table makes TEXT of a VARCHAR as long as a stored one.
    const isVarchar = !isString || model.type.name === 'varchar';
    const shown = {
      ...own,
      originalName: own.originalName.length > 0 ? Buffer.from(model.name) : own.originalName,
      collation,
      type: isVarchar ? varString : own.type,
      length:
        isString && model.type.length !== undefined
          ? model.type.length * width
          : Math.max(own.length, 128),
      flags: collation === binaryCollation ? own.flags : own.flags & ~(binary | unsigned),
      decimals: isString ? own.decimals : 0,
    };
    const { type, length: typeSize, decimals: typeModifier } = shown;
    return { ...column, type, typeSize, typeModifier, definition: writeColumn(shown) };
  },
  renamed(column, typed) {
    const name = asName(typed);
    return {
      ...column,
      name,
      definition: writeColumn({ ...definitionOf(column), name: Buffer.from(name) }),
    };
  },
  widened(type, length) {
    const { nullable = true, serverMode = '' } = factsOf(type) ?? {};
    const column = { type: type.name, collation: 'utf8mb4_bin', nullable, counter: false };
    return { ...columnType(column, { mariadb: false, sqlMode: serverMode }), length };
  },
  capacity: ({ name, length }) => length ?? capacities[name] ?? Infinity,
  fillsBlank: (type) => factsOf(type)?.nullable === false,
  spelling: ({ declaration, name }) =>
    /^`((?:[^`]|``)*)`/.exec(declaration)?.[1]?.replaceAll('``', '`') ?? name,
  isPlain: ({ name }) => /^(varchar|(tiny|medium|long)?text)$/.test(name),
  isPadded: ({ name }) => name === 'char',
  declare(size, ascii) {
    const type =
      'length' in size ? `varchar(${size.length})` : (nextSize[size.like.name] ?? 'longtext');
    const charset = ascii ? 'ascii' : 'utf8mb4';
    return `${type} CHARACTER SET ${charset} COLLATE ${charset}_bin`;
  },
};
