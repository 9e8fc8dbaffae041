import type { DerivedTable, Expression, SelectItem } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { Refusal } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import { replace, wrap, type Edit } from '../text.ts';
import { isFromOutside, outerColumns, selectsOf } from './shapes.ts';

export function requireSteadyTables(survey: Survey): void {
  for (const having of havingsOf(survey)) {
    // The server fills such a table with the values of another group.
    if (findAll(having, 'derived').some((it) => outerColumns(survey, it, having).length > 0))
      throw new Refusal(
        'a derived table in HAVING that uses a column of the query around it',
        'Group in a derived table, and test its rows in WHERE.',
      );
  }
  // It indexes the table by that item once, and keeps the index for the next outer row.
  if (findAll(survey.statement.ast, 'derived').some((it) => selectsOuterValue(survey, it)))
    throw new Refusal(
      'a derived table that selects a column of the query around it',
      'Select that column outside.',
    );
}

export function requireNoOuterItemInHaving(survey: Survey): void {
  for (const having of havingsOf(survey)) {
    const isOuter = ({ expression }: SelectItem): boolean =>
      expression.kind === 'column' && isFromOutside(survey, expression, having);
    if (findAll(having, 'selectItem').some(isOuter))
      throw new Refusal(
        'a subquery in HAVING that selects a column of the query around it',
        'Group in a derived table, and test its rows in WHERE.',
      );
  }
}

export function sortByPosition(survey: Survey): Edit[] {
  return survey.blocks.flatMap(({ node, query, outputs = [] }) =>
    (query?.orderBy ?? []).flatMap(({ expression: key }) => {
      if (key.kind !== 'column' || key.qualifiers.length > 0) return [];
      const at = outputs.findIndex(({ name }) => name === key.name.name);
      const item = outputs[at]?.expression;
      const isOuter = item?.kind === 'column' && isFromOutside(survey, item, node);
      return isOuter ? replace(key, ` ${at + 1} `) : [];
    }),
  );
}

/** The server takes a bare one for a reference to the item before it, and fails. */
export function shieldRepeatedItems(survey: Survey): Edit[] {
  const repeated = havingsOf(survey).flatMap((having) =>
    findAll(having, 'select').flatMap(({ items }) => {
      const outer = items
        .flatMap(({ expression }) => (expression.kind === 'column' ? expression : []))
        .filter((column) => isFromOutside(survey, column, having));
      const columns = outer.map((column) => survey.statement.column(column));
      return outer.filter((_, at) => columns.indexOf(columns[at]) < at);
    }),
  );
  return [...new Set(repeated)].flatMap((column) => wrap(column, 'COALESCE(', ')'));
}

function havingsOf({ statement }: Survey): Expression[] {
  return findAll(statement.ast, 'select').flatMap(({ having }) => having ?? []);
}

function selectsOuterValue(survey: Survey, table: DerivedTable): boolean {
  const items = selectsOf(table.query).flatMap((select) => select.items);
  return items.some(({ expression }) => isFromOutside(survey, expression, table));
}
