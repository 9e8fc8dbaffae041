import type { StatementContext, Substitution } from '@shardloom/spi';
import { substitutionsOf } from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/syntax.ts';
import type { SystemRelation } from './references.ts';

type Column = (name: string) => string;

const replacements: Readonly<Record<string, (each: Substitution) => string>> = {
  attname: ({ name }) => `CAST(${quoteText(name)} AS pg_catalog.name)`,
  atttypmod: ({ length }) => String(length === undefined ? -1 : length + 4),
  column_name: ({ name }) => `CAST(${quoteText(name)} AS information_schema.sql_identifier)`,
  character_maximum_length: ({ length }) =>
    `CAST(${length ?? 'NULL'} AS information_schema.cardinal_number)`,
};

/** Whether a row of the relation is about a stored column. Unset if none is about any column. */
function testOf(
  { name, columns }: SystemRelation,
  column: Column,
): ((each: Substitution) => string) | undefined {
  if (name === 'pg_attribute') {
    return ({ table, stored }) => {
      const id = `pg_catalog.to_regclass(${quoteText(`${quoteName(table.schema)}.${quoteName(table.name)}`)})`;
      return `(${column('attname')} = ${quoteText(stored.name)} AND ${column('attrelid')} = ${id})`;
    };
  }
  const keys = ['table_schema', 'table_name', 'column_name'];
  if (!keys.every((key) => columns.includes(key))) return undefined;
  return ({ table, stored }) =>
    `(${keys.map(column).join(', ')}) = (${[table.schema, table.name, stored.name].map(quoteText).join(', ')})`;
}

/** Leaves out the columns that only serve another. */
export function hidingHelpers(
  relation: SystemRelation,
  column: Column,
  { catalog, dialect }: StatementContext,
): string[] {
  const test = testOf(relation, column);
  const hidden = substitutionsOf(catalog.disguised, dialect).filter((each) => each.hidden);
  const ofKeys = /^(key|constraint)_column_usage$/.test(relation.name);
  return !test || ofKeys || hidden.length === 0
    ? []
    : [`(${hidden.map(test).join(' OR ')}) IS NOT TRUE`];
}

/** The value to show for a column's name or length, if some are in disguise. */
export function disguised(
  relation: SystemRelation,
  name: string,
  column: Column,
  { catalog, dialect }: StatementContext,
): string | undefined {
  const [test, replacement] = [testOf(relation, column), replacements[name]];
  if (!test || !replacement) return undefined;
  const branches = substitutionsOf(catalog.disguised, dialect).map(
    (each) => `WHEN ${test(each)} THEN ${replacement(each)}`,
  );
  return branches.length > 0 ? `CASE ${branches.join(' ')} ELSE ${column(name)} END` : undefined;
}
