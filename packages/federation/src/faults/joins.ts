import { findAll } from '@shardloom/ast';
import type { Block, Output } from '@shardloom/spi';
import { isLimitedLateral, isStarredJoin, Refusal } from '@shardloom/spi';
import { expandStar, starsOf } from '../outputs.ts';
import type { Survey } from '../survey.ts';
import { append, insert, withParentheses, wrap, type Edit } from '../text.ts';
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

export function delayLimits({ blocks, host }: Survey): Edit[] {
  return blocks.filter(isLimitedLateral).flatMap(({ select }) => {
    if (select?.where) return wrap(select.where, '(', ') AND RAND() < 2');
    const last = select?.from.at(-1);
    return last ? append(withParentheses(host.sql, last), ' WHERE RAND() < 2 ') : [];
  });
}

/** A subquery shares the star's own column, which a sort moves to a temporary table. It shares no listed one. */
export function listJoinedColumns(survey: Survey): Edit[] {
  return survey.blocks.filter(isStarredJoin).flatMap((block) =>
    [...(starsOf(block) ?? [])].flatMap(([star, outputs]) => {
      if (outputs.every((output) => canBeNamed(output, outputs)))
        return expandStar(survey, star, outputs, () => undefined);
      if (namesJoinedColumn(block, outputs))
        throw new Refusal(
          '* over USING or NATURAL, beside a subquery, with columns that share a name or have none',
          'List the columns.',
        );
      return [];
    }),
  );
}

/** Only under a table's name is it the star's own column. */
function namesJoinedColumn({ node }: Block, outputs: readonly Output[]): boolean {
  const joined = outputs.flatMap(({ name, owner }) => (owner ? [] : name.toLowerCase()));
  return findAll(node, 'column').some(
    ({ name, qualifiers }) => qualifiers.length > 0 && joined.includes(name.name.toLowerCase()),
  );
}

/** A column of USING has no table to tell it from a namesake. */
function canBeNamed({ name, owner }: Output, all: readonly Output[]): boolean {
  const namesakes = all.filter((other) => other.name.toLowerCase() === name.toLowerCase());
  return name !== '' && (owner !== undefined || namesakes.length === 1);
}
