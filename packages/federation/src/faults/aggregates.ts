import { findAll } from '@shardloom/ast';
import { isAggregate, resultCalls } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import { contains, replace, wrap, type Edit } from '../text.ts';
import { comparedBy, isFromOutside, outerColumns, selectsOf } from './shapes.ts';

/** What a DISTINCT aggregate is over no rows. */
const overNothing: Readonly<Record<string, string>> = { sum: 'NULL', avg: 'NULL', count: '0' };

/** When a comparison or a HAVING leaves such an aggregate unread, the server keeps its values until more rows come. */
export function guardDistinctAggregates(survey: Survey, edits: readonly Edit[]): Edit[] {
  const { ast } = survey.statement;
  const scalars = findAll(ast, 'subquery').flatMap(({ query }) => selectsOf(query));
  return [...findAll(ast, 'quantified').flatMap(comparedBy), ...scalars.filter((it) => it.having)]
    .filter((select) => select.groupBy.length === 0 && outerColumns(survey, select).length > 0)
    .flatMap((select) =>
      findAll(select, 'call').flatMap((call) => {
        const empty = call.distinct && overNothing[call.name.name.name.toLowerCase()];
        const isOwn = findAll(select, 'query').every((inner) => !contains(inner, call));
        if (!empty || !isOwn || isFromOutside(survey, call, select)) return [];
        return edits.some((edit) => contains(edit, call))
          ? []
          : wrap(call, 'IF(COUNT(*), ', `, ${empty})`);
      }),
    );
}

/** The server compares with the copy that it has made for a temporary table, unless a function takes the value. */
export function shieldComparedAggregates(survey: Survey): Edit[] {
  return findAll(survey.statement.ast, 'quantified')
    .filter(({ right }) => right.kind === 'query')
    .flatMap(({ left }) => (left.kind === 'row' ? left.elements : [left]))
    .filter((value) => value.kind === 'call' && isAggregate(survey, value))
    .flatMap((call) => wrap(call, 'COALESCE(', ')'));
}

/** The server takes an item for a constant if its aggregates name no column, unless one of them is random. */
export function unsettleCounts(survey: Survey, edits: readonly Edit[]): Edit[] {
  return survey.blocks
    .filter(({ select }) => select?.distinct && select.groupBy.length > 0)
    .flatMap((block) => {
      const items = block.select?.items ?? [];
      return resultCalls(block).filter((call) =>
        items.some(({ expression }) => expression !== call && contains(expression, call)),
      );
    })
    .filter((call) => !call.over && isAggregate(survey, call))
    .filter((call) => findAll(call, 'column').length === 0)
    .filter((call) => !edits.some((edit) => contains(edit, call)))
    .map((call) =>
      replace(call, ` IF(COUNT(RAND()), ${survey.write(call)}, ${survey.write(call)}) `),
    );
}
