import type { Expression, Subquery } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, Carrier } from '@shardloom/spi';
import { columnOf } from '@shardloom/spi';
import { claimRows } from './claim.ts';
import { exportAsQuery } from './export.ts';
import { conjunctsOf } from './facts.ts';
import { whereOf } from './flow.ts';
import { carrierOf } from './fragment.ts';
import { dropUnusedCommonTable, inlineCommonTable } from './inline.ts';
import { hasUncertainType } from './partial.ts';
import { isPortable, outsideRefs, type Survey } from './survey.ts';
import { contains, replace, type Edit } from './text.ts';
import { countOf } from './top.ts';

/** Changes after which an earlier tier may take the statement, or more of it can be pushed down. */
export async function simplify(survey: Survey): Promise<Edit[]> {
  const edits = survey.blocks.flatMap((block) => idleLimit(survey, block));
  if (edits.length === 0) edits.push(...exportAsQuery(survey));
  if (edits.length === 0) edits.push(...dropUnusedCommonTable(survey));
  if (edits.length === 0) edits.push(...inlineCommonTable(survey));
  if (edits.length > 0) return edits;
  for (const block of survey.blocks) {
    const claimed = await claimRows(survey, block);
    if (claimed.length > 0) return claimed;
  }
  for (const block of survey.blocks) {
    const compared = conjunctsOf(whereOf(block)).flatMap((it) => comparedWith(survey, it));
    for (const [subquery, beside] of compared) {
      if (edits.some((edit) => contains(edit, subquery))) continue;
      const inner = block.subqueries.find(({ node }) => node === subquery.query);
      const constant = inner && (await valueOf(survey, inner, beside));
      if (constant !== undefined) edits.push(replace(subquery, ` ${constant} `));
    }
  }
  return edits;
}

/** ORMs write `OFFSET 0` into the queries that they wrap. */
function idleLimit(survey: Survey, { query }: Block): Edit[] {
  const limit = query?.limit;
  if (!limit || limit.count !== undefined || query === survey.statement.root.query) return [];
  return !limit.offset || countOf(survey, limit.offset) === 0 ? [replace(limit, ' ')] : [];
}

const comparisons = new Set(['=', '<>', '<', '<=', '>', '>=']);

/** The subqueries with which a condition compares columns. */
function comparedWith(survey: Survey, predicate: Expression): [Subquery, Carrier][] {
  if (predicate.kind === 'logical')
    return predicate.operands.flatMap((it) => comparedWith(survey, it));
  if (predicate.kind !== 'binary' || !comparisons.has(predicate.operator)) return [];
  const sides = [predicate.left, predicate.right];
  const beside = sides.map((it) => carrierOf(survey, columnOf(survey, it))).find(Boolean);
  if (!beside?.constant) return [];
  return sides.flatMap((it) =>
    it.kind === 'subquery' && it.form === 'scalar' ? [[it, beside]] : [],
  );
}

/** Works out a subquery that depends on nothing around it. */
async function valueOf(
  survey: Survey,
  { node, select, outputs }: Block,
  beside: Carrier,
): Promise<string | undefined> {
  const { host, staging, statement } = survey;
  const [output] = outputs ?? [];
  const stages = [...survey.staged].some((table) => contains(node, table.node));
  // A write reads under locks, which a query by itself would not take.
  const locks =
    staging.writeInputLock !== undefined && statement.tables.some(({ written }) => written);
  if (!select || !output?.expression || !stages || locks || staging.fetchSettings) return undefined;
  if (outsideRefs(survey, node).length > 0 || !isPortable(survey, node)) return undefined;
  // MySQL cannot rename the column of a sorted ROLLUP.
  if (findAll(node, 'groupingSet').length > 0) return undefined;
  if (hasUncertainType(survey, output.expression) || findAll(node, 'locking').length > 0)
    return undefined;

  const sql = survey.write(node);
  const [described] = output.column ? [] : await host.describe(sql);
  const carrier = described ? staging.computed(described) : carrierOf(survey, output.column);
  if (!carrier?.constant || carrier.comparedAs !== beside.comparedAs) return undefined;
  const [table, name] = [`${survey.prefix}v0`, `${survey.prefix}c0`];
  const cell = carrier.fetch(name);
  const wrapped = `WITH ${table} (${name}) AS (${sql}) SELECT ${cell} FROM ${table}`;
  const rows = await host.fetch(cell === name ? sql : wrapped, 'whole');
  // More rows are an error, but only if the statement comes to ask for them.
  return rows.length > 1 ? undefined : carrier.constant(rows[0]?.[0] ?? null);
}
