import type { InDoubt } from './admin.ts';
import type { Connection } from './backend.ts';
import type { Logger, Mistake } from './config.ts';
import type { Contender } from './deadlocks.ts';
import type { Dialect } from './dialect.ts';

/** A way to end transactions that span data sources. Its service type is a `defaultType`. */
export interface TransactionManager {
  /** Comes before the schema is read, so what a crash left behind can be finished first. */
  open(context: TransactionContext): Promise<Coordinator>;
}

export interface TransactionContext {
  readonly database: string;
  readonly home: string;
  readonly sources: readonly TransactionSource[];
  readonly dialect: Pick<Dialect, 'statements' | 'twoPhase' | 'locks'>;
  /** The clients that could be in a deadlock over several sources, as they come and go. */
  readonly contenders: ReadonlySet<Contender>;
  readonly logger: Logger;
  /** Set if the configuration names this manager, which must then work in full or throw. */
  readonly mistake: Mistake | undefined;
  /** Nothing may be changed on the sources. */
  readonly readOnly: boolean;
}

export interface TransactionSource {
  readonly name: string;
  readonly singleSession: boolean;
  /** Opens a connection outside the pools, which the caller closes. */
  connect(): Promise<Connection>;
}

/** Serves one logical database. */
export interface Coordinator {
  /** `anchor` is the branch that joins first, or else a connection that the client keeps. */
  begin(anchor: Branch): GlobalTransaction;
  /** Waits until these sources show every commit that was acknowledged. Mostly there is no need. */
  catchUp?(dataSources: readonly string[]): Promise<void> | undefined;
  inDoubt?(): Promise<InDoubt[]>;
  close(): Promise<void>;
}

/** One client's transaction, which gets exactly one of `commit` and `rollback`. */
export interface GlobalTransaction {
  /** Gives the statements that bring a source in, which go ahead of its first request. */
  join(branch: Branch, steps: readonly OpeningStep[]): readonly string[];
  /**
   * Ends every branch, even when it rejects. An error means that all were rolled back, unless it
   * says otherwise. `shield` is called once a client's request to cancel must be ignored.
   */
  commit(shield: () => void): Promise<void>;
  /** Never rejects: a connection that cannot roll back is closed. */
  rollback(): Promise<void>;
  /** The client is gone. Closes the connections that a pool could mistake for clean ones. */
  abandon(): void;
}

/** One data source's part in a transaction. */
export interface Branch {
  readonly dataSource: string;
  readonly connection: Connection;
  /** It has had a request that is not known to be a mere read. */
  readonly mayHaveWritten: boolean;
}

/** A statement that a source must run when it joins. */
export interface OpeningStep {
  readonly sql: string;
  /** Set on the one that begins the transaction. Under table locks there is none. */
  readonly begins?: Beginning;
}

export interface Beginning {
  readonly access?: 'readOnly' | 'readWrite' | undefined;
  /** Its snapshot is taken at once. */
  readonly snapshot?: boolean | undefined;
  /** The client sent no such statement, and its server would begin without one. */
  readonly implied?: boolean | undefined;
}
