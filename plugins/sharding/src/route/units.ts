import type { DataNode, RouteUnit } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import type { Sharded } from './keys.ts';

/** A table's nodes as the catalog spells them, in the order of the rule's. */
export function nodesOf({ bound }: Sharded): readonly DataNode[] {
  const { placement } = bound.table;
  return placement.kind === 'partitioned' ? placement.nodes : [];
}

/** `chosen` has a node for each of `tables`, all on one data source. */
export function unitOf(tables: readonly Sharded[], chosen: readonly DataNode[]): RouteUnit {
  const nodes: (DataNode | undefined)[] = [];
  tables.forEach(({ bound }, index) => (nodes[bound.id] = chosen[index]));
  return { dataSource: required(chosen[0], 'a node').dataSource, nodes };
}

/** The unit that has every table's node at one position. Each is made once, when first needed. */
export function unitsByPosition(tables: readonly Sharded[]): (position: number) => RouteUnit {
  const made = new Map<number, RouteUnit>();
  return (position) => {
    let unit = made.get(position);
    if (!unit) {
      unit = unitOf(
        tables,
        tables.map((table) => required(nodesOf(table)[position], 'a node')),
      );
      made.set(position, unit);
    }
    return unit;
  };
}
