import { findAll, type FromItem } from '@shardloom/ast';
import { ownCalls } from './analysis.ts';
import type { Block } from './bound.ts';

/** Ways in which a server goes wrong over a shard's rows or staged ones. Federation steers round each, or refuses its shape. */
export type ServerFault =
  /** A subquery that values are compared with finds matches that are not there. */
  | 'false matches'
  /** `=` and `<=>` on one column are taken for the same test. */
  | 'confused equalities'
  /** `a < outer.b` beside an equality keeps a table from being indexed. */
  | 'scanned ranges'
  /** BETWEEN is taken for an equality, though its bounds differ under the column's collation. */
  | 'equal bounds'
  /** DISTINCT comes before HAVING if an item computes with an aggregate, as a partial count does, or under ROLLUP. */
  | 'late having'
  /** In a correlated subquery, joins take a row from the time before. */
  | 'stale hash joins'
  /** A derived table keeps values from an earlier row of the query around it. */
  | 'stale derived tables'
  /** A derived table with ROLLUP loses its total. */
  | 'lost totals'
  /** Under ROLLUP over a join, a column that is in one item with an aggregate has the last group's value. */
  | 'mixed totals'
  /** DISTINCT after a window overlooks values that are computed from aggregates. */
  | 'distinct windows'
  /** A sorted operand of the outermost UNION ALL has lost its aggregates when it computes with them. */
  | 'sorted operands'
  /** In a derived table, INTERSECT and EXCEPT misread the NULLs of one side if the other can have none. */
  | 'lost nulls'
  /** HAVING drops the wrong groups beside a window. */
  | 'having with windows'
  /** ORDER BY looks in FROM for the alias of an item that is an outer column. */
  | 'lost aliases'
  /** Under IN or beside HAVING, a DISTINCT aggregate over no rows has the values of an earlier outer row. */
  | 'stale aggregates'
  /** A derived table of one row stays NULL once a correlated aggregate has met no rows, and under ROLLUP never is. */
  | 'nulled constants'
  /** A subquery in HAVING cannot select a column of the query around it twice. */
  | 'repeated outer items'
  /** LIMIT cuts the sorted first table short, though a LATERAL join goes on to drop some of its rows. */
  | 'early limits'
  /** DISTINCT takes `count(*) + 1` for the same in every group. */
  | 'constant counts'
  /** Over a join, an aggregate that is compared with a subquery's rows has another group's value. */
  | 'compared aggregates'
  /** Under `*` and a sort, a subquery is asked about a column of USING that has lost its value. */
  | 'starred joins'
  /** A scalar subquery's LIMIT cuts a DISTINCT operand of its set operation short. */
  | 'limited operands'
  /**
   * Once derived tables are merged, a subquery in HAVING reads their columns from another group, and
   * under a window they lose rows if they have subqueries, or are compared with one.
   */
  | 'merged tables'
  /** HAVING works out a merged derived table's computed column from some other row. */
  | 'merged values'
  /** A subquery in HAVING that selects a column of the query around it can crash the server. */
  | 'outer items in having';

/** The shape of 'starred joins', which the planner hands on for federation to reword. */
export function isStarredJoin({ select, subqueries }: Block): boolean {
  const joins = select?.from.flatMap((item) => findAll(item, 'join')) ?? [];
  return (
    subqueries.length > 0 &&
    joins.some(({ natural, using }) => natural || using.length > 0) &&
    select?.items.some(({ expression }) => expression.kind === 'star') === true
  );
}

/** The same for 'early limits'. A random condition is tested after the last table, and so keeps LIMIT there. */
export function isLimitedLateral({ select, query }: Block): boolean {
  if (!select || !query?.limit || query.orderBy.length === 0) return false;
  const dropsRows = (item: FromItem): boolean =>
    item.kind === 'join'
      ? dropsRows(item.left) || (item.type !== 'left' && dropsRows(item.right))
      : item.kind === 'derived' && item.lateral;
  const calls = select.where ? ownCalls([select.where]) : [];
  return select.from.some(dropsRows) && !calls.some(({ name }) => /^rand$/i.test(name.name.name));
}
