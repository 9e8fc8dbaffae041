import type { Node } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';

/** Every order of this many tables is soon tried. */
const fewTables = 7;
const mostOrders = 250_000;

/**
 * Staged tables have no keys by which the optimiser could rule out orders of a join, and it would
 * try those of sixteen for hours. Unset where it needs no bound.
 */
export function searchDepth(ast: Node): number | undefined {
  const tables = findAll(ast, 'table').length;
  if (tables <= fewTables) return undefined;
  return Math.max(1, Math.floor(Math.log(mostOrders) / Math.log(tables)) - 1);
}
