import type { AdminStatement, DatabaseFacts, InDoubt } from './admin.ts';
import type { DatabaseConfig, KernelProps } from './config.ts';
import type { Dialect } from './dialect.ts';
import type { Session, SessionOptions } from './session.ts';

/** A kernel whose configuration can change while it serves. */
export interface LiveKernel {
  /** The one that clients speak. */
  readonly dialect: Dialect;
  readonly statements: readonly AdminStatement[];
  openSession(options: SessionOptions): Promise<Session>;
  factsOf(database: string): Promise<DatabaseFacts>;
  /** Opens what differs beside what is serving, and changes nothing. An unchanged database is the same object. */
  propose(databases: readonly DatabaseConfig[], props: KernelProps): Promise<Proposal>;
  /** No statement is planned by what is now known of the tables, of one database or of all. */
  distrust(database?: string): void;
  /** Reads a database's tables anew. */
  refresh(database: string): Promise<void>;
  inDoubt(): Promise<(InDoubt & { readonly database: string })[]>;
  close(): Promise<void>;
}

/** It gets one of `apply` and `discard`. */
export interface Proposal {
  /** It concerns tables that exist, so `verify` is conclusive only while nobody writes. */
  readonly disturbs: boolean;
  /** Throws a `Refusal` if some row could no longer be found or read. */
  verify(): Promise<void>;
  /** Makes the shells that it needs. One proxy does this for all. */
  adopt(): Promise<void>;
  /** Statements that begin after this follow it. `adopted` says that this very one made the shells. */
  apply(adopted: boolean): void;
  discard(): Promise<void>;
}

/** The other processes that serve the same databases. */
export interface Peers extends Identity {
  /**
   * Resolves when DDL may begin, or throws a `SqlError`. What it gives is called when the DDL has been
   * committed or undone, and resolves once no peer relies on the tables as they were.
   */
  beforeDdl(database: string, isCancelled: () => boolean): Promise<() => Promise<void>>;
}

export interface Identity {
  /** A number that no peer has, for keys that must be unique. It may change from one call to the next. */
  workerId(configured: number): number;
}
