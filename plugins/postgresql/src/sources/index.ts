import type { Carrier, SourceDialect, SourceType } from '@shardloom/spi';
import { formatAt } from '@shardloom/spi';
import { stagedTable } from '../staging/table.ts';
import { constantOf } from './parameters.ts';
import { types } from './types.ts';

function typeName(type: SourceType): string {
  return type.name === 'decimal'
    ? `numeric(${type.precision}, ${type.scale})`
    : types[type.name].name;
}

function carrierOf(type: SourceType): Carrier {
  const restore = (cell: string): string => `CAST(${cell} AS ${typeName(type)})`;
  return { fetch: String, stagedAs: 'text', restore, equality: undefined, hasMin: false };
}

const others = new Map<number, SourceType['name']>([
  [21, 'int'],
  [700, 'double'],
  [3802, 'json'],
]);

export const sources: SourceDialect = {
  dividesIntegers: true,
  unlike:
    /^(to_char|to_date|to_timestamp|date_trunc|age|regexp_\w+|~|!~|json\w*|->>?|current_\w+|now)$/,
  announced: new Map([
    ['server_version', '15.0'],
    ['server_encoding', 'UTF8'],
    ['client_encoding', 'UTF8'],
    ['datestyle', 'ISO, MDY'],
    ['timezone', 'UTC'],
    ['integer_datetimes', 'on'],
    ['standard_conforming_strings', 'on'],
  ]),
  output({ name, type }, position, _, options) {
    const { id, size, text, binary } = types[type.name];
    const format = formatAt(options?.formats ?? [], position);
    const column = {
      name,
      type: id,
      format,
      typeSize: size,
      typeModifier: -1,
      table: 0,
      position: 0,
    };
    return {
      column,
      encode: format === 'binary' ? binary : (cell) => Buffer.from(text?.(cell) ?? cell),
    };
  },
  typeOf: ({ type }) =>
    (Object.keys(types) as SourceType['name'][]).find((name) => types[name].id === type) ??
    others.get(type) ??
    'text',
  parameterType: (type) => types[type?.name ?? 'text'].id,
  parameter: constantOf,
  typeName,
  // As if its table had been created with no name in quotes.
  table: (columns, rows) =>
    stagedTable(
      columns.map(({ name, type }) => ({ name: name.toLowerCase(), carrier: carrierOf(type) })),
      rows,
    ),
  reading: {
    prelude: ["SET TIME ZONE 'UTC'", "SET DateStyle = 'ISO'", 'SET extra_float_digits = 1'],
    currentSchema: 'current_schema',
    select(column, dataType) {
      if (dataType === 'timestamp with time zone') return `${column} AT TIME ZONE 'UTC'`;
      return dataType === 'boolean' ? `CAST(${column} AS text)` : column;
    },
  },
};
