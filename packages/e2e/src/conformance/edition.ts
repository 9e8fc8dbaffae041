import { fourShards } from '../rules.ts';
import type { Group } from './groups.ts';

/** Chinook in one dialect. Each spells the names in its own way. */
export interface Edition {
  readonly script: string;
  /** Bound to each other, on four shards. */
  readonly shardedTables: readonly string[];
  readonly shardingColumn: string;
  readonly broadcastTables: readonly string[];
  readonly groups: readonly Group[];
}

export function rulesOf({ shardedTables, shardingColumn, broadcastTables }: Edition): string {
  return fourShards(
    shardedTables.map((name) => ({ name, column: shardingColumn })),
    { bound: [shardedTables.join(', ')], broadcast: broadcastTables },
  );
}
