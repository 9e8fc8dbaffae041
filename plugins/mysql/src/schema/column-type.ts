import type { Collation, ColumnType } from '@shardloom/spi';
import { fieldType } from '../wire/codes.ts';
import { collationNamed, isMarked, ownOrder } from './collations.ts';

/** Types whose values behave alike. `calendar` is the dates and times that no time zone affects. */
export type Kind =
  | 'integer'
  | 'decimal'
  | 'float'
  | 'bit'
  | 'calendar'
  | 'instant'
  | 'text'
  | 'bytes'
  | 'labels'
  | 'uuid'
  | 'address'
  | 'other';

/** What the dialect knows of a column, beyond what the stages do. */
export interface ColumnFacts {
  readonly kind: Kind;
  /** In full: `decimal(10,2) unsigned`. */
  readonly type: string;
  /** The name of its collation; `binary` for a binary string. */
  readonly collation: string | undefined;
  /** The whole numbers that it holds, if they can be keys. */
  readonly range: { readonly min: bigint; readonly max: bigint } | undefined;
  /** It has fractions so fine that a double cannot tell them from a whole number. */
  readonly finerThanDouble: boolean;
  /** Trailing spaces are dropped when it is stored, or ignored when it is compared. */
  readonly trims: boolean;
  /** The digits that a time keeps of its fraction of a second. */
  readonly precision: number;
  readonly nullable: boolean;
  readonly counter: boolean;
  /** The server's own `sql_mode`, for a session that has set none. */
  readonly serverMode: string;
}

interface MysqlColumnType extends ColumnType {
  readonly facts: ColumnFacts;
}

export function factsOf(type: ColumnType | MysqlColumnType): ColumnFacts | undefined {
  return 'facts' in type ? type.facts : undefined;
}

/** A column as `information_schema` describes it. */
export interface DescribedColumn {
  /** In full: `decimal(10,2) unsigned`. */
  readonly type: string;
  readonly collation: string | undefined;
  readonly nullable: boolean;
  readonly counter: boolean;
}

export interface ServerTraits {
  readonly mariadb: boolean;
  readonly sqlMode: string;
}

const { tiny, short, int24, long, longLong, string, varString, blob } = fieldType;

/** By kind, each type's code in the protocol. */
const codes: Readonly<Record<Kind, Readonly<Record<string, number>>>> = {
  integer: { tinyint: tiny, smallint: short, mediumint: int24, int: long, bigint: longLong },
  decimal: { decimal: fieldType.decimal },
  float: { float: fieldType.float, double: fieldType.double },
  bit: { bit: fieldType.bit },
  calendar: {
    date: fieldType.date,
    time: fieldType.time,
    datetime: fieldType.dateTime,
    year: fieldType.year,
  },
  instant: { timestamp: fieldType.timestamp },
  text: {
    char: string,
    varchar: varString,
    tinytext: blob,
    text: blob,
    mediumtext: blob,
    longtext: blob,
  },
  bytes: {
    binary: string,
    varbinary: varString,
    tinyblob: blob,
    blob,
    mediumblob: blob,
    longblob: blob,
  },
  labels: { enum: string, set: string },
  uuid: { uuid: string },
  address: { inet4: string, inet6: string },
  other: { json: fieldType.json },
};
const kinds = Object.keys(codes) as Kind[];

const integerBits: Readonly<Record<string, number>> = {
  tinyint: 8,
  smallint: 16,
  mediumint: 24,
  int: 32,
  bigint: 64,
};
const digitsInDouble = 15;

/** What routing and merging may assume of a column. These rules decide where stored rows are. */
export function columnType(column: DescribedColumn, server: ServerTraits): ColumnType {
  const [, name = '', size = '0', scale = '0'] =
    /^(\w+)(?:\((\d+)(?:,(\d+))?\))?/.exec(column.type) ?? [];
  const kind = kindOf(name, column.type);
  const unsigned = column.type.includes(' unsigned');
  const collationName = kind === 'bytes' ? 'binary' : column.collation;
  const pads = collationName !== undefined && !isMarked(collationName, 'unpadded');
  const facts: ColumnFacts = {
    kind,
    type: column.type,
    collation: collationName,
    range: rangeOf(name, Number(size) - Number(scale), unsigned),
    finerThanDouble: scale !== '0' && Number(size) > digitsInDouble,
    trims: pads || name === 'char',
    precision: Number(size),
    nullable: column.nullable,
    counter: column.counter,
    serverMode: server.sqlMode,
  };
  const collation = collationOf(facts, server.mariadb && name === 'char' && !pads);
  const common = { name, id: codes[kind][name] ?? fieldType.geometry, collation, facts };

  if (facts.range) {
    const narrow = kind === 'integer' && facts.range.max < 2n ** 31n;
    return { ...common, family: kind, keyType: narrow ? 'int' : 'long', length: undefined };
  }
  // Across precisions, a look-up in an index may round one side of `=`.
  if (name === 'date' || name === 'datetime' || name === 'timestamp')
    return { ...common, family: `${name}(${size})`, keyType: 'time', length: undefined };
  // BINARY fills its values up with zeros, and so stores other bytes than it is given.
  if (name !== 'char' && name !== 'varchar' && name !== 'varbinary')
    return { ...common, family: undefined, keyType: undefined, length: undefined };
  const family = collation?.deterministic ? (pads ? 'padded text' : name) : undefined;
  return { ...common, family, keyType: 'text', length: Number(size) };
}

function kindOf(name: string, type: string): Kind {
  // MySQL takes the last member of a full SET for a sign when it sorts, but not in an index.
  if (name === 'set' && type.match(/'(?:[^']|'')*'/g)?.length === 64) return 'other';
  return kinds.find((kind) => name in codes[kind]) ?? 'other';
}

function rangeOf(name: string, wholeDigits: number, unsigned: boolean): ColumnFacts['range'] {
  if (name === 'decimal') {
    const max = 10n ** BigInt(wholeDigits) - 1n;
    return { min: unsigned ? 0n : -max, max };
  }
  const bits = integerBits[name];
  if (bits === undefined) return undefined;
  const half = 1n << BigInt(bits - 1);
  return unsigned ? { min: 0n, max: 2n * half - 1n } : { min: -half, max: half - 1n };
}

/** MariaDB sorts a CHAR under a NO PAD collation with its padding, but compares it without. */
function collationOf(facts: ColumnFacts, sortsPadding: boolean): Collation | undefined {
  if (['labels', 'uuid', 'address', 'other'].includes(facts.kind)) return ownOrder;
  if (facts.collation === undefined) return undefined;
  const collation = collationNamed(facts.collation);
  return sortsPadding ? { ...collation, weighable: false } : collation;
}
