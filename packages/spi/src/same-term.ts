import type { ColumnRef } from '@shardloom/ast';
import type { BoundStatement, Term } from './bound.ts';

/** Whether two terms are the same expression, however each is spaced, quoted or qualified. */
export function sameTerm(
  { statement }: { readonly statement: BoundStatement },
  a: Term,
  b: Term,
): boolean {
  if (a === b) return true;
  if (a.column || b.column) return a.column === b.column;

  function same(left: unknown, right: unknown): boolean {
    if (!isObject(left) || !isObject(right)) return left === right;
    const column = isColumn(left) && statement.column(left);
    if (column) return isColumn(right) && column === statement.column(right);
    const keys = new Set([...Object.keys(left), ...Object.keys(right)]);
    return [...keys].every((key) => spelling.has(key) || same(left[key], right[key]));
  }
  if (!a.expression || !b.expression || !same(a.expression, b.expression)) return false;
  // The tree leaves out keywords that only the server needs, such as the field of an EXTRACT.
  return statement.wording(a.expression) === statement.wording(b.expression);
}

const spelling = new Set(['start', 'stop', 'quoted']);

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function isColumn(value: object): value is ColumnRef {
  return 'kind' in value && value.kind === 'column';
}
