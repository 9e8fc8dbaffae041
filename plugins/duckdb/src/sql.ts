import type { DuckDBType } from '@duckdb/node-api';
import type { SourceType } from '@shardloom/spi';

export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;
export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export function typeName(type: SourceType): string {
  return type.name === 'decimal' ? `decimal(${type.precision}, ${type.scale})` : type.name;
}

const patterns: readonly (readonly [RegExp, SourceType])[] = [
  [/^BOOLEAN$/, { name: 'boolean' }],
  [/^(U?TINYINT|U?SMALLINT|INTEGER)$/, { name: 'int' }],
  [/^(UINTEGER|BIGINT)$/, { name: 'bigint' }],
  [/^(UBIGINT|U?HUGEINT)$/, { name: 'decimal', precision: 38, scale: 0 }],
  [/^(FLOAT|DOUBLE)$/, { name: 'double' }],
  [/^DATE$/, { name: 'date' }],
  [/^TIME$/, { name: 'time' }],
  [/^TIMESTAMP[\w ]*$/, { name: 'timestamp' }],
  [/^(STRUCT|MAP)\(|\]$/, { name: 'json' }],
];

export function sourceTypeOf(type: DuckDBType): SourceType {
  const name = type.alias === 'JSON' ? 'STRUCT(' : type.toString();
  const [, precision, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(name) ?? [];
  if (precision) return { name: 'decimal', precision: Number(precision), scale: Number(scale) };
  return patterns.find(([pattern]) => pattern.test(name))?.[1] ?? { name: 'text' };
}

/** A value as the text of a cell. */
export function asCell(value: string, { name }: SourceType): string {
  if (name === 'json') return `CAST(to_json(${value}) AS text)`;
  return `CAST(${name === 'timestamp' ? `CAST(${value} AS timestamp)` : value} AS text)`;
}
