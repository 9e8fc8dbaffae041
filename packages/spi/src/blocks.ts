import type { Block, BoundColumn, Condition, Source } from './bound.ts';

/** A block's FROM items at every level of joins, the joins included. */
export function sourcesOf(block: Block): Source[] {
  const flatten = (source: Source): Source[] =>
    source.kind === 'join' ? [source, ...flatten(source.left), ...flatten(source.right)] : [source];
  return block.from.flatMap(flatten);
}

/** A block and all the blocks inside it. */
export function blocksOf(block: Block): Block[] {
  const derived = sourcesOf(block).flatMap((s) => (s.kind === 'derived' ? [s.block] : []));
  return [block, ...[...derived, ...block.subqueries, ...block.parts].flatMap(blocksOf)];
}

/** The table column that a column passes on unchanged, through any number of subqueries. */
export function originOf(column: BoundColumn | undefined): BoundColumn['base'] {
  return column && (column.base ?? originOf(column.output?.column));
}

/** The columns that the conditions, taken together, prove equal to one of `columns`. */
export function equalTo(
  columns: Iterable<BoundColumn>,
  conditions: readonly Condition[],
): Set<BoundColumn> {
  const equalities = conditions.filter((condition) => condition.kind === 'equal');
  const found = new Set(columns);
  // A set's iterator also visits what is added on the way, which makes this transitive.
  for (const column of found) {
    for (const { left, right } of equalities) {
      if (left === column) found.add(right);
      if (right === column) found.add(left);
    }
  }
  return found;
}
