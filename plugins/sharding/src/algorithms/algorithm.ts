import type { Key, Mistake } from '@shardloom/spi';

/** What a `type:` under `shardingAlgorithms` names. */
export interface ShardingAlgorithmType {
  /** The props that it understands; any other is a mistake. Unset allows all. */
  readonly props?: readonly string[];
  /** The paths of `mistake` start at `props`. */
  create(props: AlgorithmProps, mistake: Mistake): ShardingAlgorithm;
}

export type AlgorithmProps = Readonly<Record<string, string | undefined>>;

/** It has a method for each kind of strategy that it can serve. */
export interface ShardingAlgorithm {
  /** How many tables it spreads rows over. Only one that knows can lay out an auto table. */
  readonly tableCount?: number;
  /** Called once for each level of each table that uses it. */
  standard?(column: string, targets: ShardingTargets): StandardSharder;
}

/** What one level of one table chooses among. */
export interface ShardingTargets {
  /** Data sources or physical tables, each once, in the order of the nodes. */
  readonly names: readonly string[];
  /** The name for a number, by the pattern that `names` follow. It need not be among them. */
  numbered(digits: string): string;
}

export interface StandardSharder {
  /** The name of the key's target, or nothing if it cannot be computed. It must be pure. */
  exact(key: ShardingKey): string | undefined;
}

/** NULL has a fixed home, so no algorithm sees it. */
export type ShardingKey = Exclude<Key, { type: 'null' }>;
