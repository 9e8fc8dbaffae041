import type { SqlMode } from '@shardloom/ast';
import type { RunQuery, Settings } from './backend.ts';

/** The value of a setting that a connection may have changed. It equals no real one. */
export const unknownValue = '\0';

/** A name that stands for all settings, and that no client has. */
export const everySetting = '*';

export interface SettingsDialect {
  /**
   * Starts the statements that take a connection from one set to another. `from` may have `unknownValue`s,
   * and with `blocks` transactions `everySetting`. The connection was opened with `defaults`.
   */
  change(run: RunQuery, from: Settings, to: Settings, defaults: Settings): Promise<unknown>[];
  /** The current values. Throws a `Refusal` for one that Shardloom cannot work under. */
  read(run: RunQuery, names: readonly string[]): Promise<Settings>;
  /** The home source's defaults that the other sources must share, to print values alike. */
  shared(server: Settings): Settings;
  /** Why another source cannot stand beside home, if it cannot. */
  mismatch?(home: Settings, other: Settings): string | undefined;
  /** A client's greeting as settings that can be replayed. */
  greet?(greeting: Settings, server: Settings): Settings;
  /** Those that only a login can give, as the same object whenever they are equal. */
  atLogin?(settings: Settings): Settings;
  /** How the server reads statements under them. */
  sqlMode?(settings: Settings, server: Settings): SqlMode;
  /** The setting that lists the schemas searched for an unqualified name. */
  readonly searchPathName: string | undefined;
  searchPath(value: string, user: string): string[];
  /** Settings that last for one transaction, and so are never replayed. */
  isTransient(name: string): boolean;
  /** Settings that give new transactions their isolation level or another mode. */
  isDefaultMode(name: string): boolean;
  /**
   * A statement that sets those modes for one transaction. With `blocks` transactions it has the
   * values of the connection's open one, and otherwise those of its session.
   */
  modesFrom(run: RunQuery, names: readonly string[]): Promise<string>;
  /** Settings that resetting all the others leaves alone. */
  outlastsReset(name: string): boolean;
  /** The settings that mean something to the kernel itself, where the dialect has them. */
  readonly roles: {
    /** At `0`, any statement on a table begins a transaction. */
    readonly autocommit?: string;
    /** Stops the clock at a number of seconds since 1970. */
    readonly clock?: string;
    /** The LIMIT of queries that have none. */
    readonly rowLimit?: string;
    /** It changes with every insert, so it is replayed only for statements that read it. */
    readonly lastDrawn?: string;
  };
}
