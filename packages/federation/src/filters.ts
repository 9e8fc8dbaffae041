import type { ColumnRef, Expression } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundColumn } from '@shardloom/spi';
import { rejectsNulls, type Filter } from './facts.ts';
import { isPortable, outsideRefs, type Survey } from './survey.ts';
import { editing, replace } from './text.ts';

/** How a fragment writes a column, if it has that column. */
export type Spell = (column: BoundColumn) => string | undefined;

export interface Pushed {
  readonly sql: string;
  /** It says all that the filter does, and so the statement need not ask again. */
  readonly whole: boolean;
}

/** As much of a filter as speaks only of a fragment's own columns. */
export function pushed(
  survey: Survey,
  filter: Filter,
  spell: Spell,
  subqueries: boolean,
): Pushed | undefined {
  function spelled(reference: ColumnRef): string | undefined {
    const column = filter.resolve(reference);
    return column && spell(column);
  }

  function leaf(predicate: Expression): Pushed | undefined {
    if (filter.optional && !rejectsNulls(predicate)) return undefined;
    if (!subqueries && findAll(predicate, 'query').length > 0) return undefined;
    const references = outsideRefs(survey, predicate);
    const edits = references.flatMap((it) => {
      const text = it.kind === 'column' ? spelled(it) : undefined;
      return text === undefined ? [] : replace(it, text);
    });
    if (edits.length === 0 || edits.length < references.length || !isPortable(survey, predicate))
      return undefined;
    return { sql: `(${editing(survey.write, edits)(predicate)})`, whole: true };
  }

  function restrict(predicate: Expression): Pushed | undefined {
    if (predicate.kind !== 'logical') return leaf(predicate);
    const { operator, operands } = predicate;
    const parts = operands.flatMap((operand) => restrict(operand) ?? []);
    const all = parts.length === operands.length;
    if (parts.length === 0 || (operator === 'or' && !all)) return undefined;
    const sql = parts.map((part) => part.sql).join(` ${operator.toUpperCase()} `);
    return { sql: `(${sql})`, whole: all && parts.every(({ whole }) => whole) };
  }

  const found = restrict(filter.expression);
  return found && { ...found, whole: found.whole && !filter.optional && !filter.inherited };
}
