import type { Configurable, Key } from '@shardloom/spi';

export type ShardingAlgorithmType = Configurable<ShardingAlgorithm>;

/**
 * It has a method for each kind of strategy that it can serve, which is called at start-up for each
 * list of targets that a table chooses among. Columns are named as the strategy writes them.
 */
export interface ShardingAlgorithm {
  /** How many tables it spreads rows over. Only one that knows can lay out an auto table. */
  readonly tableCount?: number;
  standard?(column: string, targets: ShardingTargets): StandardSharder;
  complex?(columns: readonly string[], targets: ShardingTargets): ComplexSharder;
  hint?(targets: ShardingTargets): HintSharder;
}

export interface ShardingTargets {
  /** The logical table. */
  readonly table: string;
  /**
   * Data sources or physical tables, each once, in the order of the nodes. Under a database
   * strategy, the tables are those of one data source.
   */
  readonly names: readonly string[];
  /** The name for a number, by the pattern that the nodes follow. It need not be among them. */
  numbered(digits: string): string;
}

/** The name of one target, or of several or none. Unset if it cannot be computed. */
export type Choice = string | readonly string[] | undefined;

/** Its methods must be pure. They may throw a `SqlError`, which reaches the client. */
export interface Sharder {
  /**
   * Proof that two sharders with equal targets choose alike, by which a join of unbound tables can
   * stay within each data source.
   */
  readonly signature?: string;
}

export interface StandardSharder extends Sharder {
  exact(key: ShardingKey): Choice;
  /** Every target of a key in the range. Without it, a range goes to all targets. */
  range?(range: KeyRange): Choice;
  /** Keys on both sides of where its choice changes, on which bound tables are compared. */
  edges?(): readonly ShardingKey[];
}

export interface ComplexSharder extends Sharder {
  /** Those of the columns that have a say, in the same order. */
  readonly columns: readonly string[];
  /** Takes a key for each of `columns`. Where one is unset, it must allow for any. */
  exact(keys: readonly (ShardingKey | undefined)[]): Choice;
}

export interface HintSharder extends Sharder {
  exact(value: HintValue): Choice;
}

/** NULL has a fixed home, so no algorithm sees it. */
export type ShardingKey = Exclude<Key, { type: 'null' }>;

/** It includes its ends, of which it has at least one. They are numbers or times, never text. */
export interface KeyRange {
  readonly lower: ShardingKey | undefined;
  readonly upper: ShardingKey | undefined;
}

/** A number if it is written like one. */
export type HintValue = bigint | string;
