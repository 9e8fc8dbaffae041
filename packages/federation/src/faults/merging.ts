import { findAll, type Node, type Query } from '@shardloom/ast';
import type { Survey } from '../survey.ts';
import { append, type Edit } from '../text.ts';
import { allRows, hasSubquery, namedQueries, outerColumns, selectsOf } from './shapes.ts';

export function keepUnmerged({ statement: { ast } }: Survey): Edit[] {
  const hasWindow = findAll(ast, 'call').some(({ over }) => over);
  const compares = findAll(ast, 'quantified').some(({ right }) => right.kind === 'query');
  const testsGroups = findAll(ast, 'select').some(({ having }) => having && hasSubquery(having));
  return mergeable(ast)
    .filter(({ body }) => testsGroups || (hasWindow && (compares || hasSubquery(body))))
    .map((query) => append(query, allRows));
}

export function keepValuesComputed(survey: Survey): Edit[] {
  const { ast } = survey.statement;
  if (!findAll(ast, 'select').some(({ having, groupBy }) => having && groupBy[0])) return [];
  const computes = ({ body }: Query): boolean =>
    body.kind === 'select' &&
    body.items.some(({ expression }) => !['column', 'star'].includes(expression.kind));
  return mergeable(ast)
    .filter((query) => computes(query) && outerColumns(survey, query).length === 0)
    .map((query) => append(query, allRows));
}

function mergeable(ast: Node): Query[] {
  return namedQueries(ast).filter(
    (query) => !query.limit && query.locking.length === 0 && selectsOf(query).length === 1,
  );
}
