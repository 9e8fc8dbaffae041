import type { Description, Driver, Request, Settings, TextRows } from './backend.ts';
import type { DataSourceConfig } from './config.ts';
import type { Contender } from './deadlocks.ts';
import type { Dialect } from './dialect.ts';
import type { ExecutorUsage } from './observing.ts';
import type { LoadSink, ResultStream } from './results.ts';
import type { Coordinator, OpeningStep, TransactionSource } from './transactions.ts';

export interface ExecutorOptions {
  readonly sources: readonly {
    readonly config: DataSourceConfig;
    readonly driver: Driver;
    /** It is only read: it need not be there at start-up, and the coordinator never hears of it. */
    readonly replica?: boolean;
  }[];
  readonly home: string;
  readonly dialect: Pick<Dialect, 'settings' | 'transactions'>;
  /** Called once every source has been reached. The executor closes what it gives. */
  readonly coordinate: (
    sources: readonly TransactionSource[],
    contenders: ReadonlySet<Contender>,
  ) => Promise<Coordinator>;
}

/** Reaches every source once, and rejects with an error that names any that it cannot. */
export type OpenExecutor = (options: ExecutorOptions) => Promise<Executor>;

export interface Executor {
  /** What the home source announces to a new connection. */
  readonly serverSettings: Settings;
  lease(): Lease;
  /** One outside the pools, for brief work that a client waits for while it holds its own. Not for a single session. */
  readonly aside: () => Lease;
  usage?(): ExecutorUsage;
  close(): Promise<void>;
}

/** The connections that one client has borrowed: at most one for each data source. */
export interface Lease {
  /** `connect` replays these onto any connection that has others. */
  settings: Settings;
  /** Makes sources ready for the methods below. Returns nothing when there is no need to wait. */
  connect(dataSources: readonly string[]): Promise<void> | undefined;
  /** Inside a transaction, the first `run` or `load` on a source also enlists it. */
  run(dataSource: string, request: Request): ResultStream;
  load(dataSource: string, request: Request): LoadSink;
  describe(dataSource: string, request: Request, types: readonly number[]): Promise<Description>;
  query(dataSource: string, sql: string): Promise<TextRows>;
  /** A statement is about to change these settings on the connection. */
  unsettle(dataSource: string, names: readonly string[]): void;
  /** The connection now has these. */
  noteSettings(dataSource: string, settings: Settings): void;

  /** The statements that enlist a source, starting with BEGIN. Unset outside a transaction. */
  enlistment: readonly OpeningStep[] | undefined;
  /** The source that the transaction reached first. */
  readonly firstEnlisted: string | undefined;
  /** A source has left the transaction: its server ended it, or its connection is `lost`. */
  readonly dropout: 'ended' | 'lost' | undefined;
  readonly enlistedCount: number;
  /** Enlists any source whose server is in a transaction of its own, and says if there was one. */
  adopt(): boolean;
  /** Enlists a connected source now, rather than with its first statement. */
  enlist(dataSource: string): Promise<void>;
  /** Runs a savepoint or similar statement on the sources that are already enlisted. */
  runOnEnlisted(sql: string): Promise<void>;
  /** Either ends the transaction everywhere, even when it rejects. */
  commit(): Promise<void>;
  rollback(): Promise<void>;

  /** Closes the connection to a replica, which leaves the transaction without ending it. */
  dismiss(replica: string): void;

  /** Keeps the home connection, which has state that cannot be replayed. May refuse. */
  pin(): void;
  unpin(): void;
  /** Keeps these sources' connections too, for as long as they hold table locks. */
  locked: readonly string[];
  /** It keeps some connection for either reason. */
  readonly keeps: boolean;
  /** A kept connection is gone, and the client's state with it. */
  readonly lost: boolean;
  /** An object that stays the same for as long as the source's connection is held. */
  tenure(dataSource: string): object | undefined;
  /** Gives back the connections that are neither enlisted nor pinned. */
  release(): void;
  /**
   * Asks the servers to stop what is running, and gives up waiting for a connection. Once a commit
   * is past the point of no return, it does nothing until `release`.
   */
  cancel(): void;
  /** Resolves once nothing is running. */
  interrupt(): Promise<void>;
  /** Gives back or closes everything. Later calls fail. */
  close(): void;
}
