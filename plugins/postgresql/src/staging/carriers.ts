import type { Carrier, ResultColumn, TableColumn } from '@shardloom/spi';
import type { ColumnRow } from '../dialect/catalog-queries.ts';
import { quoteText } from '../dialect/syntax.ts';

/** A column's type as SQL writes it. */
interface Spelling {
  readonly type: string;
  readonly collation: string | undefined;
  readonly isDomain: boolean;
}

export function spellingOf({ typeSql, collationSql, isDomain }: ColumnRow): Spelling {
  return { type: typeSql, collation: collationSql ?? undefined, isDomain };
}

const integers = ['int2', 'int4', 'int8'];
const texts = ['text', 'varchar'];
const times = ['date', 'time', 'timestamp', 'timestamptz'];
const exact = [...integers, ...times, 'bool', 'uuid', 'bytea'];
/** `1.0` equals `1.00`, zero has a sign, and 24 hours are a day. */
const loose = ['numeric', 'float4', 'float8', 'interval', 'timetz', 'money', 'inet', 'bpchar'];
const withoutMin = ['bool', 'uuid', 'bytea'];
const alsoComparable = ['jsonb', 'cidr', 'macaddr', 'bit', 'varbit'];

/** Every value has a text that reads back as itself, given the settings in `fetchSettings`. */
export function columnCarrier(
  column: TableColumn & { readonly spelling?: Spelling },
): Carrier | undefined {
  const { type, spelling } = column;
  if (!spelling) return undefined;
  const collate = spelling.collation === undefined ? '' : ` COLLATE ${spelling.collation}`;
  const bytewise = type.collation?.deterministic !== false;
  const common = carrierFor(type.name, spelling.type);
  // A cast would go by `xmloption`, which may have been another when the value was stored.
  const cast = (cell: string): string =>
    `CAST(${type.name === 'xml' ? `XMLPARSE(CONTENT ${cell})` : cell} AS ${spelling.type})`;
  return {
    ...common,
    // An outer join's NULL need not be a value of the domain.
    restore: (cell) =>
      spelling.isDomain
        ? `((SELECT ${cast(cell)} WHERE ${cell} IS NOT NULL)${collate})`
        : `(${cast(cell)}${collate})`,
    equality: common.equality === 'exact' && !bytewise ? 'loose' : common.equality,
    keys: bytewise ? common.keys : undefined,
    // A constant would give way to the collation of whatever it is compared with.
    constant: spelling.collation === undefined && !spelling.isDomain ? common.constant : undefined,
  };
}

/** Those with no collation, by their ids. */
const computedTypes = new Map([
  [16, 'bool'],
  [20, 'int8'],
  [21, 'int2'],
  [23, 'int4'],
  [700, 'float4'],
  [701, 'float8'],
  [1082, 'date'],
  [1114, 'timestamp'],
  [1184, 'timestamptz'],
  [1186, 'interval'],
  [1700, 'numeric'],
  [2950, 'uuid'],
]);

export function computedCarrier({ type }: ResultColumn): Carrier | undefined {
  const name = computedTypes.get(type);
  if (name === undefined) return undefined;
  const sum = (partial: string): string => `CAST(pg_catalog.sum(${partial}) AS ${name})`;
  // AVG of float4 adds up in float8, where SUM does not.
  const divisor =
    name === 'float8' ? 'float8' : ['int8', 'numeric'].includes(name) ? 'numeric' : undefined;
  return {
    ...carrierFor(name, name),
    sum,
    average:
      divisor &&
      ((partial, count) =>
        `pg_catalog.sum(${partial}) / CAST(pg_catalog.sum(${count}) AS ${divisor})`),
  };
}

function carrierFor(name: string, type: string): Carrier {
  const isExact = exact.includes(name) || texts.includes(name);
  const isOrdered = isExact || loose.includes(name);
  const family = integers.includes(name) ? 'integer' : texts.includes(name) ? 'text' : name;
  return {
    fetch: (value) => value,
    stagedAs: 'text',
    restore: (cell) => `CAST(${cell} AS ${type})`,
    equality: isExact ? 'exact' : isOrdered || alsoComparable.includes(name) ? 'loose' : undefined,
    hasMin: isOrdered && !withoutMin.includes(name),
    keys:
      isExact || ['numeric', 'float4', 'float8', 'bpchar', 'citext'].includes(name)
        ? { family, literal: family === 'integer' ? (cell) => cell : quoteText }
        : undefined,
    constant: isOrdered
      ? (cell) => `CAST(${cell === null ? 'NULL' : quoteText(cell)} AS ${type})`
      : undefined,
  };
}
