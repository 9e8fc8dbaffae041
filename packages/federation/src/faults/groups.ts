import type { Call, Node, Select, SelectItem } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { isAggregate, ownCalls, Refusal, resultCalls } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import { append, contains, withParentheses, type Edit } from '../text.ts';
import { hasSubquery, rollsUp, underExists } from './shapes.ts';

const oneRow = "JSON_TABLE('[0]', '$[*]' COLUMNS (shardloom_row FOR ORDINALITY)) AS shardloom_one";

/**
 * The server reads one row of a derived table whose own tables it finds constant. It never finds this one so.
 * It is joined last, or the groups would pass through a temporary table, and meet `requireNoMixedRollups`'s fault.
 */
export function guardRollups({ statement: { ast, root }, host }: Survey): Edit[] {
  return findAll(ast, 'select').flatMap((select) => {
    const last = select.from.at(-1);
    const hasStar = select.items.some(({ expression }) => expression.kind === 'star');
    const isInner = select !== root.select;
    return last && isInner && rollsUp(select) && !hasStar
      ? append(withParentheses(host.sql, last), ` STRAIGHT_JOIN ${oneRow} `)
      : [];
  });
}

/** A join that the shards have made is staged as one table, and is safe. */
export function requireNoMixedRollups(survey: Survey, edits: readonly Edit[]): Edit[] {
  const joins = ({ from }: Select): boolean => {
    const tables = from.flatMap((item) => findAll(item, 'table'));
    return new Set(tables.map((it) => edits.find((edit) => contains(edit, it)) ?? it)).size > 1;
  };
  const mixes = (item: SelectItem): boolean => {
    const calls = ownCalls([item]).filter((call) => isAggregate(survey, call));
    const isBare = (column: Node): boolean => !calls.some((call) => contains(call, column));
    return (
      calls.some(({ name }) => name.name.name.toLowerCase() !== 'grouping') &&
      findAll(item, 'column').some(isBare)
    );
  };
  const selects = findAll(survey.statement.ast, 'select');
  if (selects.some((select) => rollsUp(select) && select.items.some(mixes) && joins(select)))
    throw new Refusal(
      'ROLLUP over a join, with an item that has both an aggregate and a column',
      'Select the two apart, and combine them in a query around it.',
    );
  return [];
}

export function requireNoDistinctWindows(survey: Survey): void {
  if (windowedSelects(survey).some((select) => select.distinct && groupsBySorting(select)))
    throw new Refusal(
      'SELECT DISTINCT with a window, over groups that have ROLLUP, GROUP_CONCAT or a DISTINCT aggregate',
      'Apply DISTINCT in a query around it.',
    );
}

export function requireNoHavingWithWindows(survey: Survey): void {
  const tested = underExists(survey.statement.ast);
  const isMisjudged = (select: Select): boolean =>
    select.having !== undefined &&
    (groupsBySorting(select) || tested.includes(select) || hasSubquery(select.having));
  if (windowedSelects(survey).some(isMisjudged))
    throw new Refusal(
      'HAVING beside a window, under EXISTS or with a subquery, GROUP_CONCAT or a DISTINCT aggregate',
      'Group in a derived table, and apply the window to that.',
    );
}

function windowedSelects({ blocks }: Survey): Select[] {
  return blocks.flatMap((block) =>
    block.select?.groupBy.length && resultCalls(block).some(({ over }) => over) ? block.select : [],
  );
}

/** Otherwise the server groups in a temporary table, and gets it right. */
function groupsBySorting(select: Select): boolean {
  const sorts = ({ distinct, name }: Call): boolean =>
    distinct || /^(group_concat|json_\w+agg)$/i.test(name.name.name);
  return rollsUp(select) || findAll(select, 'call').some(sorts);
}
