import type { Expression } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, BoundColumn, Term } from '@shardloom/spi';
import { isAggregate, resultCalls, routineOf } from '@shardloom/spi';
import type { Spell } from './filters.ts';
import { isRepeatable, type Survey } from './survey.ts';
import { clause, editing, replace } from './text.ts';

export interface Top {
  readonly sql: string;
  readonly rows: number;
}

/**
 * ORDER BY and LIMIT for a fragment, each of whose rows gives at least one of the block's. Any
 * unit might hold the whole page and all that comes before it.
 */
export function topOf(survey: Survey, block: Block, spell: Spell): Top | undefined {
  const { query, select } = block;
  const limit = query?.limit;
  if (!limit?.count || limit.withTies || query?.modifiers?.length || select?.distinctOn.length)
    return undefined;
  if (resultCalls(block).some((call) => call.over ?? routineOf(survey, call)?.returnsSet))
    return undefined;
  if (
    hasNestedAggregate(survey, block) ||
    !select?.items.every((it) => findAll(it, 'variable').length === 0)
  )
    return undefined;
  const count = limit.count === 'one' ? 1 : countOf(survey, limit.count);
  const rows = (count ?? NaN) + (limit.offset ? (countOf(survey, limit.offset) ?? NaN) : 0);
  if (!Number.isSafeInteger(rows)) return undefined;

  const order = orderOf(survey, block, spell);
  return order === undefined ? undefined : { sql: `${order} LIMIT ${rows}`, rows };
}

export function orderOf(survey: Survey, block: Block, spell: Spell): string | undefined {
  const keys: string[] = [];
  for (const { item, term } of block.orderBy) {
    const key = term && termText(survey, term, spell);
    if (key === undefined || item.direction === 'using') return undefined;
    const nulls = item.nulls ? ` NULLS ${item.nulls.toUpperCase()}` : '';
    keys.push(`${key}${item.direction === 'desc' ? ' DESC' : ''}${nulls}`);
  }
  return clause('ORDER BY', keys);
}

/** The value of a LIMIT or OFFSET, if it is known and valid. */
export function countOf(
  { statement, dialect, host }: Survey,
  expression: Expression,
): number | undefined {
  const { semantics } = dialect;
  const operand = statement.operand(expression);
  const key = operand && semantics.keyReader(operand, semantics.countType, 'assign')(host.values);
  return (key?.type === 'int' || key?.type === 'long') && key.value >= 0n
    ? Number(key.value)
    : undefined;
}

/** A term as a fragment can work it out, if it can. A constant would be taken for a position. */
function termText(survey: Survey, { column, expression }: Term, spell: Spell): string | undefined {
  if (column) return spell(column);
  const counts = expression && findAll(expression, 'call').some(({ star }) => star);
  return expression && (counts || findAll(expression, 'column').length > 0)
    ? expressionText(survey, expression, spell)
    : undefined;
}

export function expressionText(
  survey: Survey,
  expression: Expression,
  spell: Spell,
): string | undefined {
  if (findAll(expression, 'query').length + findAll(expression, 'star').length > 0)
    return undefined;
  if (!isRepeatable(survey, expression)) return undefined;
  const references = findAll(expression, 'column');
  const edits = references.flatMap((reference) => {
    const column = survey.statement.column(reference);
    const text = column && spell(column);
    return text === undefined ? [] : replace(reference, text);
  });
  return edits.length === references.length ? editing(survey.write, edits)(expression) : undefined;
}

/** An aggregate of a block's columns belongs to that block, even if it is written in a subquery. */
export function hasNestedAggregate(survey: Survey, block: Block): boolean {
  const isOwn = (column: BoundColumn | undefined): boolean =>
    column !== undefined && survey.owners.get(column) === block;
  return block.subqueries.some(({ node }) =>
    findAll(node, 'call').some(
      (call) =>
        isAggregate(survey, call) &&
        findAll(call, 'column').some((reference) => isOwn(survey.statement.column(reference))),
    ),
  );
}
