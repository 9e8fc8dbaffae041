import type { DataNode, Key } from '@shardloom/spi';

export interface ShardedTable {
  readonly name: string;
  readonly nodes: DataNode[];
  /** Shared by bound tables; any other table has its own. */
  readonly group: string;
  /** The database strategy, then the table strategy. A row's node is the one that all allow. */
  readonly levels: Level[];
}

export interface Level {
  /** The part of a node that it picks. */
  readonly picks: keyof DataNode;
  /** In lower case. */
  readonly column: string;
  /**
   * The indexes in `nodes` that a key allows: none if the algorithm names a target that no node
   * has, and unset if it cannot evaluate the key.
   */
  positions(key: Key): ReadonlySet<number> | undefined;
  /** The name that the algorithm computes, for messages. */
  target(key: Key): string | undefined;
}
