import { findAll, type Join } from '@shardloom/ast';
import type { Output } from '@shardloom/spi';
import { expandStar, starsOf } from '../outputs.ts';
import type { Survey } from '../survey.ts';
import { insert, type Edit } from '../text.ts';
import { hasSubquery, outerColumns } from './shapes.ts';

/**
 * When it is run again, a hash join overwrites the first row of an outer or anti join below it with its own last.
 * Nested loops find staged rows by an index instead.
 */
export function avoidRepeatedHashJoins(survey: Survey): Edit[] {
  const { ast } = survey.statement;
  // The outer join may come from a common table.
  const joinsOuter = findAll(ast, 'join').some(({ type }) => type === 'left' || type === 'right');
  const repeated = findAll(ast, 'query').filter(
    (query) =>
      query !== ast &&
      (joinsOuter || hasSubquery(query.body)) &&
      outerColumns(survey, query).length > 0,
  );
  return [...new Set(repeated.flatMap((query) => findAll(query, 'select')))]
    .filter(({ form }) => form === 'select')
    .map(({ start }) => insert(start + 'SELECT'.length, ' /*+ NO_BNL() */ '));
}

/** A subquery shares the star's own column, which a sort moves to a temporary table. It shares no listed one. */
export function listJoinedColumns(survey: Survey): Edit[] {
  const joinsByName = ({ natural, using }: Join): boolean => natural || using.length > 0;
  return survey.blocks
    .filter(({ subqueries }) => subqueries.length > 0)
    .filter(({ select }) => select?.from.some((it) => findAll(it, 'join').some(joinsByName)))
    .flatMap((block) => [...(starsOf(block) ?? [])])
    .filter(([, outputs]) => outputs.every((output) => canBeNamed(output, outputs)))
    .flatMap(([star, outputs]) => expandStar(survey, star, outputs, () => undefined));
}

/** A column of USING has no table to tell it from a namesake. */
function canBeNamed({ name, owner }: Output, all: readonly Output[]): boolean {
  const namesakes = all.filter((other) => other.name.toLowerCase() === name.toLowerCase());
  return name !== '' && (owner !== undefined || namesakes.length === 1);
}
