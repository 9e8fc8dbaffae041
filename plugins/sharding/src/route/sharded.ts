import type { BoundColumn, BoundTable, DataNode, Key, TableColumn } from '@shardloom/spi';
import type { ShardedTable } from '../rule/index.ts';
import type { Facts } from '../tree/facts.ts';

/** A reference to a sharded table, with its rule. */
export interface Sharded {
  readonly bound: BoundTable;
  readonly rule: ShardedTable;
  /** The column in each of the rule's slots; unset for a hint, and for one that the table lacks. */
  readonly columns: readonly (TableColumn | undefined)[];
  /** What the statement's hints say, by slot. */
  readonly hints: Facts;
}

export function slotColumns({ table }: BoundTable, { slots }: ShardedTable): Sharded['columns'] {
  return slots.map((slot) =>
    table.columns.find(({ name, disguise }) => (disguise?.column ?? name).toLowerCase() === slot),
  );
}

/** The first slot that a column fills, or -1. */
export function slotOf({ bound, columns }: Sharded, column: BoundColumn | undefined): number {
  return column?.base?.table === bound ? columns.indexOf(column.base.column) : -1;
}

export function keyTypes({ columns }: Sharded): Key['type'][] {
  return columns.map((column) => column?.type.keyType ?? 'null');
}

/** A table's nodes as the catalog spells them, in the order of the rule's. */
export function nodesOf({ bound }: Sharded): readonly DataNode[] {
  const { placement } = bound.table;
  return placement.kind === 'partitioned' ? placement.nodes : [];
}
