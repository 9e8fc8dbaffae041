import type { RouteUnit, StatementText } from '@shardloom/spi';

/** Times are from `performance.now()`. */
export interface Timed {
  readonly start: number;
  stop: number | undefined;
  /** An SQLSTATE, or `abandoned`. An error's message may quote values, so it is never kept. */
  failure: string | undefined;
}

export interface Step extends Timed {
  readonly name:
    | 'parse'
    | 'route'
    | 'rewrite'
    | 'connect'
    | 'unit'
    | 'merge'
    | 'federate'
    | 'commit'
    | 'rollback';
  /** Unset for one that lies directly in its statement. */
  readonly parent: Step | undefined;
  readonly target: { readonly dataSource: string; readonly unit: RouteUnit } | undefined;
  rows: number;
}

export interface Caller {
  readonly user: string;
  readonly address: string | undefined;
  readonly id: number | undefined;
}

/** What became of one statement. Metrics, spans and the log are all made from this, once it has ended. */
export interface StatementRecord extends Timed {
  readonly caller: Caller;
  /** Unset for one that could not be prepared. */
  text: StatementText | undefined;
  /** It was only prepared. */
  readonly preparing: boolean;
  database: string;
  /** `other` is for all that is not routed as a query or write: DDL, BEGIN, a query of files. */
  tier: 'direct' | 'scatter' | 'federated' | 'other';
  /** Physical statements, of which `steps` may list only the first. */
  units: number;
  rows: number;
  /** Some plan that it needed was not in the cache. */
  planned: boolean;
  readonly steps: Step[];
}

export type Transactional = 'commit' | 'rollback' | 'failed';

/** Where sessions report. */
export interface Sink {
  statement?(record: StatementRecord, durationMs: number): void;
  lookedUp?(found: boolean): void;
  transaction?(outcome: Transactional, sources: number): void;
}
