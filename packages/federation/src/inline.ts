import type { CommonTable } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { isRepeatable, type Survey } from './survey.ts';
import { contains, replace, type Edit } from './text.ts';

/**
 * Writes the last common table where it is read, if that is in one place, since the shards can
 * join and group a subquery. With no other WITH, every name in it still means the same there.
 */
export function inlineCommonTable(survey: Survey): Edit[] {
  const { ast, root, tables } = survey.statement;
  const clause = root.query?.with;
  const last = clause?.tables.at(-1);
  if (!clause || !last || clause.recursive || last.columns.length > 0) return [];
  if (findAll(ast, 'commonTable').length > clause.tables.length) return [];
  // A lock reaches into a subquery, and not into a common table.
  if (tables.some(({ written }) => written) || findAll(ast, 'locking').length > 0) return [];
  const { name } = last.name;
  const [use, another] = findAll(ast, 'table').filter((it) => it.name.name.name === name);
  if (!use || another || survey.tablesByNode.has(use) || use.alias?.columns.length) return [];

  const isInFrom = survey.blocks.every(
    ({ select, subqueries }) =>
      !subqueries.some(({ node }) => contains(node, use)) &&
      !(select?.form === 'table' && contains(select, use)),
  );
  const stages = [...survey.staged].some(({ node }) => contains(last, node));
  if (!isInFrom || !stages || !isRepeatable(survey, last.statement)) return [];
  const start = clause.tables.at(-2)?.stop ?? clause.start;
  const alias = survey.write((use.alias ?? use.name).name);
  return [
    replace({ start, stop: last.stop }, ' '),
    replace(use, ` (${survey.write(last.statement)}) AS ${alias} `),
  ];
}

/** A server never runs a common table that nothing reads, so its fragments must not run either. */
export function dropUnusedCommonTable(survey: Survey): Edit[] {
  const { ast, tables } = survey.statement;
  if (tables.some(({ written }) => written)) return [];
  const uses = findAll(ast, 'table');
  const isUnused = (common: CommonTable): boolean =>
    [...survey.staged].some(({ node }) => contains(common, node)) &&
    uses.every((it) => it.name.name.name.toLowerCase() !== common.name.name.toLowerCase());
  for (const clause of findAll(ast, 'with')) {
    const at = clause.tables.findIndex(isUnused);
    const [before, unused, after] = [at - 1, at, at + 1].map((it) => clause.tables[it]);
    if (!unused) continue;
    if (after) return [replace({ start: unused.start, stop: after.start }, ' ')];
    return [replace({ start: before?.stop ?? clause.start, stop: unused.stop }, ' ')];
  }
  return [];
}
