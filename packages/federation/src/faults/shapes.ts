import type { Expression, Node, Quantified, Query, QueryBody, Select, Span } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { outsideRefs, type Survey } from '../survey.ts';

/** The server merges no derived table that has a LIMIT into the query around it. */
export const allRows = ' LIMIT 18446744073709551615 ';

/** Those of derived and common tables. */
export function namedQueries(node: Node): Query[] {
  return [
    ...findAll(node, 'derived').map(({ query }) => query),
    ...findAll(node, 'commonTable').flatMap(({ statement }) =>
      statement.kind === 'query' ? statement : [],
    ),
  ];
}

/** The operands of a set operation, however nested, or else the one SELECT. */
export function selectsOf(body: QueryBody): Select[] {
  if (body.kind === 'query') return selectsOf(body.body);
  if (body.kind === 'setOperation') return [body.left, body.right].flatMap(selectsOf);
  return body.kind === 'select' ? [body] : [];
}

export function comparedBy({ right }: Quantified): Select[] {
  return right.kind === 'query' ? selectsOf(right) : [];
}

export function underExists(node: Node): Select[] {
  return findAll(node, 'subquery').flatMap(({ form, query }) =>
    form === 'exists' ? selectsOf(query) : [],
  );
}

/** The columns in a node that come from outside `within`, or may. */
export function outerColumns(survey: Survey, node: Node, within: Span = node): Node[] {
  return outsideRefs(survey, node, within).filter(({ kind }) => kind === 'column');
}

/** It has columns, and each is known to come from outside. */
export function isFromOutside(survey: Survey, expression: Expression, within: Node): boolean {
  const columns = findAll(expression, 'column');
  return (
    columns.length > 0 &&
    columns.every((it) => survey.statement.column(it) !== undefined) &&
    outerColumns(survey, expression, within).length === columns.length
  );
}

export function hasSubquery(node: Node): boolean {
  return findAll(node, 'query').length > 0;
}

export function rollsUp({ groupBy }: Select): boolean {
  return groupBy.some(({ kind }) => kind === 'groupingSet');
}
