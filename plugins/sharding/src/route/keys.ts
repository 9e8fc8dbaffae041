import type { BoundTable, TableColumn } from '@shardloom/spi';
import type { Level, ShardedTable } from '../rule/index.ts';

/** Positions in a table's node list. Unset means all of them. */
export type Positions = ReadonlySet<number> | undefined;

/** A reference to a sharded table, with its rule. */
export interface Sharded {
  readonly bound: BoundTable;
  readonly rule: ShardedTable;
}

export function keyColumn({ bound }: Sharded, level: Level): TableColumn | undefined {
  return bound.table.columns.find(({ name }) => name.toLowerCase() === level.column);
}

export function intersect(a: Positions, b: Positions): Positions {
  if (!a || !b) return a ?? b;
  const [small, large] = a.size <= b.size ? [a, b] : [b, a];
  const both = new Set<number>();
  for (const position of small) if (large.has(position)) both.add(position);
  return both;
}

/** The union of what `positions` gives for each item; it stops early at "all". */
export function union<Item>(
  items: readonly Item[],
  positions: (item: Item) => Positions,
): Positions {
  const only = items[0];
  if (items.length === 1 && only !== undefined) return positions(only);
  const found = new Set<number>();
  for (const item of items) {
    const some = positions(item);
    if (!some) return undefined;
    for (const position of some) found.add(position);
  }
  return found;
}
