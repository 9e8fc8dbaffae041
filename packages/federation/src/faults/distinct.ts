import { findAll, type Select, type SelectItem } from '@shardloom/ast';
import type { Block } from '@shardloom/spi';
import { isAggregate, Refusal, resultCalls, sameTerm } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import { append, contains, insert, replace, type Edit } from '../text.ts';
import { comparedBy, outerColumns, rollsUp, selectsOf } from './shapes.ts';

/** Leaves the groups and their HAVING to a derived table, and DISTINCT to a query around it. */
export function encloseDistinctGroups(survey: Survey): Edit[] {
  const block = survey.blocks.find((it) => filtersLate(survey, it));
  if (!block?.select) return [];
  const { select, node, outputs = [] } = block;
  const { items } = select;
  if (items.some(({ expression }) => expression.kind === 'star')) throw refusal('with *');
  if (outerColumns(survey, select, node).length > 0) throw refusal('in a correlated subquery');
  // Outside a derived table, a string would no longer take the collation of what it meets.
  if (items.some(hasString) && isCompared(survey, select))
    throw refusal('that selects a string for a subquery or set operation');

  const names = outputs.map(({ name }) => name);
  const edits: Edit[] = [];
  const list = items.map((item, at) => {
    const name = names[at] ?? '';
    const isFirst = names.findIndex((it) => it.toLowerCase() === name.toLowerCase()) === at;
    if (isFirst && (item.alias || item.expression.kind === 'column')) return survey.quote(name);
    const own = `${survey.prefix}g${at}`;
    edits.push(item.alias ? replace(item.alias, ` ${own} `) : append(item, ` AS ${own} `));
    return `${own} AS ${survey.quote(name)}`;
  });
  return [
    insert(items[0]?.start ?? select.start, ` ${list.join(', ')} FROM (SELECT `),
    ...edits,
    append(select, ') AS shardloom_groups '),
    ...sortByPositions(survey, block),
  ];
}

/** Beside a window the server keeps to the right order. */
function filtersLate(survey: Survey, block: Block): boolean {
  const { select } = block;
  if (!select?.distinct || !select.having || select.groupBy.length === 0) return false;
  const calls = resultCalls(block);
  const selected = calls.filter((call) => select.items.some((item) => contains(item, call)));
  return (
    calls.every(({ over }) => !over) &&
    (rollsUp(select) || selected.some((call) => isAggregate(survey, call)))
  );
}

function hasString(item: SelectItem): boolean {
  return findAll(item, 'literal').some(({ type }) => type === 'string');
}

function isCompared({ statement: { ast } }: Survey, select: Select): boolean {
  return [
    ...findAll(ast, 'setOperation').flatMap(selectsOf),
    ...findAll(ast, 'subquery').flatMap(({ query }) => selectsOf(query)),
    ...findAll(ast, 'quantified').flatMap(comparedBy),
  ].includes(select);
}

function sortByPositions(survey: Survey, { orderBy, outputs = [] }: Block): Edit[] {
  return orderBy.map(({ item, term }) => {
    const at = outputs.findIndex((output) => term && sameTerm(survey, output, term));
    if (at < 0) throw refusal('sorted by something that it does not select');
    return replace(item.expression, ` ${at + 1} `);
  });
}

function refusal(circumstance: string): Refusal {
  return new Refusal(
    `SELECT DISTINCT over groups with HAVING, ${circumstance}`,
    'Apply DISTINCT in a query around it.',
  );
}
