import type { MysqlServer, PostgresServer } from '@shardloom/testkit';
import type { Engine } from '../engines.ts';

export interface Target {
  readonly engine: Engine;
  readonly server: PostgresServer | MysqlServer;
}

/** How much of a long suite is run. */
export type Extent = 'sample' | 'all';

/** A corpus and the way to check Shardloom against it. */
export interface Suite {
  readonly name: string;
  run(corpora: string, targets: readonly Target[], extent: Extent): AsyncIterable<Tally>;
}

export interface Tally {
  readonly group: string;
  /** Its row in the suite's table. */
  readonly figures: Readonly<Record<string, number>>;
  /** What went wrong. A group that is held to a share may pass with a few. */
  readonly misses: readonly string[];
  readonly passed: boolean;
}
