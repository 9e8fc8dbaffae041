import type { ColumnRef, Expression } from '@shardloom/ast';
import type { BoundColumn } from '@shardloom/spi';
import { columnOf } from '@shardloom/spi';
import type { Survey } from './survey.ts';

/** What is true wherever a row can affect the statement. */
export type Fact = Filter | Link;

export interface Filter {
  readonly kind: 'filter';
  readonly expression: Expression;
  /** The column that a reference has come to mean, on its way into subqueries. */
  readonly resolve: (reference: ColumnRef) => BoundColumn | undefined;
  /** It has passed into a subquery, and so is written in another block than its rows. */
  readonly inherited: boolean;
  /**
   * It has passed into the optional side of an outer join. Dropping a row there makes a row of
   * NULLs appear, so only what is false for NULL may be applied early.
   */
  readonly optional: boolean;
}

/** `target` equals some value of `source`. */
export interface Link {
  readonly kind: 'link';
  readonly source: BoundColumn;
  readonly target: BoundColumn;
  /** The reference to `source`, as long as the link is in the block where it is written. */
  readonly reference?: ColumnRef | undefined;
}

export function conjunctsOf(predicate: Expression | undefined): Expression[] {
  if (!predicate) return [];
  const isAnd = predicate.kind === 'logical' && predicate.operator === 'and';
  return isAnd ? predicate.operands.flatMap(conjunctsOf) : [predicate];
}

export function factsOf(survey: Survey, predicate: Expression | undefined): Fact[] {
  const resolve: Filter['resolve'] = (reference) => survey.statement.column(reference);
  return conjunctsOf(predicate).flatMap((expression): Fact[] => [
    { kind: 'filter', expression, resolve, inherited: false, optional: false },
    ...linksOf(survey, expression),
  ]);
}

export function linksOf(survey: Survey, predicate: Expression): Link[] {
  if (predicate.kind === 'logical') {
    const [first = [], ...others] = predicate.operands.map((operand) => linksOf(survey, operand));
    if (predicate.operator === 'and') return [first, ...others].flat();
    const isSame = (a: Link, b: Link): boolean => a.source === b.source && a.target === b.target;
    return first.filter((link) => others.every((links) => links.some((it) => isSame(link, it))));
  }
  if (predicate.kind !== 'binary' || predicate.operator !== '=') return [];
  const { left, right } = predicate;
  const [a, b] = [columnOf(survey, left), columnOf(survey, right)];
  if (!a || !b || left.kind !== 'column' || right.kind !== 'column') return [];
  return [
    { kind: 'link', source: a, target: b, reference: left },
    { kind: 'link', source: b, target: a, reference: right },
  ];
}

const strictOperators = new Set(['=', '<>', '<', '<=', '>', '>=']);

/** Whether a predicate cannot be true of a row in which every column is NULL. */
export function rejectsNulls(predicate: Expression): boolean {
  switch (predicate.kind) {
    case 'binary':
      return (
        strictOperators.has(predicate.operator) &&
        [predicate.left, predicate.right].some(({ kind }) => kind === 'column')
      );
    case 'between':
    case 'like':
    case 'in':
      return predicate.operand.kind === 'column';
    case 'quantified':
      return (
        predicate.quantifier === 'any' &&
        predicate.operator === '=' &&
        predicate.left.kind === 'column'
      );
    default:
      return false;
  }
}
