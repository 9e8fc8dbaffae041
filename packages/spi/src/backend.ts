import type { DataSourceConfig } from './config.ts';
import type { Diagnostic } from './errors.ts';
import type { IdMap, LogicalNames } from './metadata.ts';
import type { LoadSink, ResultColumn, ResultStream } from './results.ts';
import type { Format, Parameter } from './values.ts';

/** Session settings by lower-case name. A map is never changed, so identity means equality. */
export type Settings = ReadonlyMap<string, string>;

export const noSettings: Settings = new Map();

/** A way to reach databases of one dialect. Its service type is the URL scheme that it serves. */
export interface BackEnd {
  readonly dialect: string;
  /** Checks the configuration and connects to nothing yet. */
  open(config: DataSourceConfig): Driver;
}

export interface Driver {
  /** Where it leads, with no secret in it: `127.0.0.1:5432/shop_0`. */
  readonly address: string;
  /** The database has one session, so there can be only one connection at a time. */
  readonly singleSession: boolean;
  /** `defaults` become the values that the connection's settings reset to, or are fixed at. */
  connect(defaults: Settings): Promise<Connection>;
  close(): Promise<void>;
}

export interface Request {
  /** One statement. */
  readonly sql: string;
  /** Unset when the client sent plain text, so that a placeholder is an error. */
  readonly parameters?: readonly Parameter[] | undefined;
  /**
   * One for all the result's columns, or one for each. Unset or empty means text. A protocol that
   * gives no choice ignores it, and says in each column which format that has.
   */
  readonly formats?: readonly Format[] | undefined;
  /** Statements sent ahead, if possible in the same round trip. `sql` runs only if they all succeed. */
  readonly prelude?: readonly string[] | undefined;
  /**
   * - `stream`, the default: the connection waits for the reader, and later requests wait too
   * - `buffer`: rows are taken as they come, for results that are known to be small
   * - `page`: rows are fetched as they are read, and the connection serves other requests in
   *   between; only for queries, inside a transaction, whose end also ends the stream, and only
   *   in a dialect that `pages`
   */
  readonly flow?: 'stream' | 'buffer' | 'page' | undefined;
  /** It cannot change any row, so there is nothing of it to commit. */
  readonly reads?: boolean | undefined;
  /** Keep the statement prepared on the server, for requests with the same text and number. */
  readonly reuse?: number | undefined;
  /** Translates ids in parameters and results, on sources whose own differ from home's. */
  readonly ids?: IdMap | undefined;
  /** Applied to the names in column descriptions, in a protocol that has names there. */
  readonly names?: LogicalNames | undefined;
  /** Applied to every error and notice that the server gives for it. */
  readonly restate?: ((diagnostic: Diagnostic) => Diagnostic) | undefined;
  readonly onNotice?: ((notice: Diagnostic) => void) | undefined;
}

export interface Description {
  readonly parameterTypes: readonly number[];
  /** In a protocol that describes them as it does columns. */
  readonly parameterDefinitions?: readonly Buffer[] | undefined;
  /** Unset for a statement that returns no rows. */
  readonly columns: readonly ResultColumn[] | undefined;
}

/**
 * Requests run in the order given, and any number may be outstanding. Those made in one turn of
 * the event loop should leave in one write, but none may run outside a transaction that it was made
 * in: where an error can end one, those behind it must fail too. Failures are `SqlError`s, with a SQLSTATE of class 08
 * when the connection is lost, and show only when a stream is read.
 */
export interface Connection {
  /** `done` comes once the server is ready for more, so it covers an automatic commit. */
  run(request: Request): ResultStream;
  /** Starts a statement that reads data from the client. */
  load(request: Request): LoadSink;
  /** Checks a statement without running it. A type of 0 is left to the server. */
  describe(request: Request, parameterTypes: readonly number[]): Promise<Description>;
  /** Runs one of Shardloom's own statements and gives its rows as text. */
  query(sql: string): Promise<TextRows>;
  /** Hears of the settings that it now has, as some may decide how text is sent and prepared. */
  assume?(settings: Settings): void;
  /** Asks the server to stop what is running. Resolves, never rejects, once the server has heard. */
  cancel(): Promise<void>;
  /**
   * Resolves, never rejects, when no request is outstanding. Unread streams fail, a load is
   * abandoned, and whatever does not end by itself within a moment is cancelled.
   */
  interrupt(): Promise<void>;
  /** No request is outstanding. */
  readonly idle: boolean;
  /** As of the last request that finished, or failed. */
  readonly inTransaction: boolean;
  readonly closed: boolean;
  /** The server's number for this session. */
  readonly session: number;
  /** What the server announced at login, such as its version and time zone. */
  readonly serverSettings: Settings;
  /** Also cancels whatever is running. */
  close(): void;
}

export type TextRow = readonly (string | null)[];

/** It has `columns` in a dialect whose own queries need to see types. */
export type TextRows = TextRow[] & { readonly columns?: readonly ResultColumn[] };

export type RunQuery = (sql: string) => Promise<TextRows>;
