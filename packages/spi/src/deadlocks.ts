import type { Connection } from './backend.ts';
import type { Diagnostic, SqlError } from './errors.ts';

/** A client that has connections to several sources, so that no one server sees all its waits. */
export interface Contender {
  /** When it came to have more than one. */
  readonly since: number;
  /** Grows with each request. */
  readonly progress: number;
  /** The connections that may hold locks or wait for them. */
  readonly stakes: readonly { readonly dataSource: string; readonly connection: Connection }[];
  /** Stops its statement, which then fails with this error. */
  abort(error: SqlError): void;
}

/** Between two sessions of one server. */
export interface LockWait {
  readonly waiter: number;
  /** Unset where the server does not tell. */
  readonly holder: number | undefined;
}

export interface LockDialect {
  /** What a server says to the victim of a deadlock. */
  readonly deadlock: Diagnostic;
  waits(connection: Connection): Promise<LockWait[]>;
}

/** Where the proxies of one deployment tell each other whose a source's sessions are. */
export interface NoticeBoard {
  /** Replaces a proxy's notice, or takes it down. */
  post(connection: Connection, proxy: string, notice: string | undefined): Promise<void>;
  /** Those that other proxies have posted in the last few seconds. */
  notices(connection: Connection, proxy: string): Promise<string[]>;
}
