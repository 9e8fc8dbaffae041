import type { Node } from '@shardloom/ast';
import type { Term } from '@shardloom/spi';
import type { Planning } from './planning.ts';

/** Whether two terms are the same expression, however each is spaced, quoted or qualified. */
export function sameTerm({ statement }: Planning, a: Term, b: Term): boolean {
  if (a === b) return true;
  if (a.column || b.column) return a.column === b.column;

  function same(left: unknown, right: unknown): boolean {
    if (!isObject(left) || !isObject(right)) return left === right;
    const [x, y] = [left as unknown as Node, right as unknown as Node];
    if (x.kind === 'column' && y.kind === 'column') {
      const column = statement.column(x);
      if (column) return column === statement.column(y);
    }
    const keys = new Set([...Object.keys(left), ...Object.keys(right)]);
    return [...keys].every((key) => spelling.has(key) || same(left[key], right[key]));
  }
  return a.expression !== undefined && same(a.expression, b.expression);
}

const spelling = new Set(['start', 'stop', 'quoted']);

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
