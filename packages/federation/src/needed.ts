import type { ColumnRef, Span } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, BoundColumn, BoundTable } from '@shardloom/spi';
import { ownColumns } from '@shardloom/spi';
import { nameOf, type Survey } from './survey.ts';
import { contains } from './text.ts';

/** The columns of a table that the statement may use outside the spans that are `gone`. */
export function neededColumns(
  survey: Survey,
  table: BoundTable,
  block: Block,
  gone: readonly Span[],
): BoundColumn[] {
  const { statement, owners } = survey;
  const { node } = block;
  const joins = findAll(node, 'join').filter((join) => contains(join, table.node));
  const everything =
    joins.some(({ natural, alias }) => natural || alias) ||
    wholeRowsOf(survey, table, block).length > 0 ||
    isStarred(survey, table, block);

  const names = new Set(joins.flatMap(({ using }) => using.map(({ name }) => name)));
  const used = new Set<BoundColumn>();
  for (const reference of findAll(node, 'column')) {
    if (gone.some((span) => contains(span, reference))) continue;
    const column = statement.column(reference);
    if (column && owners.has(column)) used.add(column);
    // Whatever it is taken for, the server must find the same candidates.
    else names.add(reference.name.name);
  }
  return table.columns.filter(
    (column) =>
      used.has(column) || names.has(column.name) || (everything && !column.base?.column.invisible),
  );
}

export function wholeRowsOf(
  { statement, outputNames }: Survey,
  table: BoundTable,
  { node }: Block,
): ColumnRef[] {
  return findAll(node, 'column').filter(
    (reference) =>
      reference.qualifiers.length === 0 &&
      reference.name.name === nameOf(table) &&
      !statement.column(reference) &&
      !outputNames.has(reference),
  );
}

export function isStarred(survey: Survey, table: BoundTable, block: Block): boolean {
  const { node, select } = block;
  const items = select?.items ?? ('returning' in node ? node.returning : []);
  const bare = items.some(
    ({ expression }) => expression.kind === 'star' && expression.qualifiers.length === 0,
  );
  const owners = [
    ...findAll(node, 'star'),
    ...findAll(node, 'column').filter((it) => !survey.statement.column(it)),
  ];
  return (
    (bare && !ignoresOutputs(survey, block)) ||
    owners.some(({ qualifiers }) => qualifiers.at(-1)?.name === nameOf(table))
  );
}

/** It is under EXISTS, and nothing in it goes by its select list. */
export function ignoresOutputs({ statement }: Survey, block: Block): boolean {
  const { select, node, orderBy, groupBy } = block;
  const plain =
    select !== undefined &&
    !select.distinct &&
    !select.having &&
    orderBy.length + groupBy.length === 0;
  return (
    plain &&
    ownColumns(block).length > 0 &&
    findAll(statement.ast, 'subquery').some(
      ({ form, query }) => form === 'exists' && query === node,
    )
  );
}
