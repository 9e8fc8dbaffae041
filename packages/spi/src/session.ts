import type { Duplex } from 'node:stream';
import type { SecureContext } from 'node:tls';
import type { Fingerprint, Kill, Show, Use } from '@shardloom/ast';
import type { Description, Settings } from './backend.ts';
import type { Logger, User } from './config.ts';
import type { Diagnostic } from './errors.ts';
import type { Fetching } from './federation.ts';
import type { Activity, Breach, Limits } from './limits.ts';
import type { Probe } from './observing.ts';
import type { BulkShape, LoadSink, ResultStream } from './results.ts';
import type { SqlParser } from './stages.ts';
import type { Format, Parameter } from './values.ts';

/** One statement, scanned. */
export interface StatementText {
  readonly sql: string;
  /** Where it starts in the text that the client sent. */
  readonly offset: number;
  readonly fingerprint: Fingerprint;
  /** For a statement that a fill has made: the client's own text, and `Filled.fresh`. */
  readonly filled?: { readonly from: string; readonly fresh: readonly string[] | undefined };
  /** Shardloom has written it, in terms of what is stored. */
  readonly translated?: boolean;
  /** Set for a fragment of a federated statement. */
  readonly fetching?: Fetching | undefined;
  /** Federation has written it, so it may hold any amount of rows. */
  readonly federated?: boolean | undefined;
  /** As in `Federated`. */
  readonly held?: boolean | undefined;
  /** For a prepared statement, which keeps the meaning that it had then. */
  readonly preparedWith?: { readonly database: string | undefined; readonly parser: SqlParser };
}

export interface Prepared extends Description {
  readonly statement: StatementText;
}

export interface ExecuteOptions {
  /** Each with its type from `Prepared.parameterTypes`. Unset for a statement sent as plain text. */
  readonly parameters?: readonly Parameter[] | undefined;
  /** As in `Request.formats`. */
  readonly formats?: readonly Format[] | undefined;
  /**
   * More may follow before `endBatch`. Outside a transaction, the statements of a batch succeed or
   * fail together; one that is alone in its batch commits by itself, with no extra round trip.
   */
  readonly more: boolean;
  /** To the client it is one statement with the last, so the first id that either generates counts. */
  readonly continues?: boolean | undefined;
  /** The client may stop reading part of the way, and run other statements before it goes on. */
  readonly suspendable?: boolean | undefined;
  /** The client keeps this statement prepared, so it is likely to come again. */
  readonly recurring?: boolean | undefined;
  readonly facts?: ClientFacts | undefined;
  /** Hears what share of a source has been read, from 0 to 1. */
  readonly onProgress?: ((share: number) => void) | undefined;
}

/** What statements can ask about their client, and no pooled connection could answer. */
export interface ClientFacts {
  readonly connectionId: number;
  /** As `name@address`. */
  readonly user: string;
  /** Rows that the last statement changed, or -1 if it returned rows or failed. */
  readonly rowCount: number;
  readonly foundRows: number;
  readonly warningCount: number;
  readonly errorCount: number;
  readonly database: string | undefined;
  readonly databases: readonly string[];
  readonly inTransaction: boolean;
}

export type Outcome =
  | {
      readonly kind: 'result';
      readonly stream: ResultStream;
      /** It used no table. */
      readonly tableless?: boolean;
      /** The client asked to be disconnected after it. */
      readonly last?: boolean;
    }
  /** Only the front end can answer it. A `Show` is of warnings, errors, or the count of either. */
  | { readonly kind: 'connection'; readonly statement: Use | Kill | Show }
  | { readonly kind: 'load'; readonly shape: BulkShape; readonly sink: LoadSink };

/**
 * One client's conversation with a logical database, whatever the protocol. Calls are made one at
 * a time, apart from `cancel` and `close`. After any error, its own included, the front end calls
 * `fail`; after each batch, failed or not, `endBatch`.
 */
export interface Session {
  readonly transaction: 'none' | 'open' | 'failed';
  /** Counts the transactions that have ended. Suspended streams do not outlive theirs. */
  readonly transactionsEnded: number;
  /** State that the client relies on has been lost, so its connection must be ended. */
  readonly broken: boolean;
  /** What the home source announces to a new connection. */
  readonly serverSettings: Settings;
  /** The settings that this client has changed, as the server spells their values. */
  readonly settings: Settings;
  /** Always at least one statement, which may be empty. Throws on a syntax error among several. */
  split(sql: string): StatementText[];
  /**
   * In place of `split`, where each statement runs before the next is read. `rest` is unset when
   * no statement follows.
   */
  first(sql: string): { readonly statement: StatementText; readonly rest: string | undefined };
  /** The one that unqualified names mean, and all that the user may use. */
  readonly database: string | undefined;
  readonly databases: readonly string[];
  /** Throws a `SqlError` for an unknown or forbidden database. */
  use(database: string): void;
  prepare(sql: string, parameterTypes: readonly number[]): Promise<Prepared>;
  execute(statement: StatementText, options: ExecuteOptions): Promise<Outcome>;
  /** Stops what is running, and rolls back the batch or marks the transaction failed. */
  fail(): Promise<void>;
  /** Commits a batch's own transaction. Returns nothing when there is nothing to wait for. */
  endBatch(): Promise<void> | undefined;
  /** Makes the running statement, if there is one, fail. */
  cancel(): void;
  /** May be called at any time, even with a call pending. Rolls back, and never rejects. */
  close(): Promise<void>;
}

export interface SessionOptions {
  /** Unset in a protocol that lets a client choose later. */
  readonly database: string | undefined;
  readonly user: User;
  /** From the client's greeting. RESET returns to these. */
  readonly settings: Settings;
  readonly onNotice: (notice: Diagnostic) => void;
  /** For the process list: the number that the client was told, and where it comes from. */
  readonly client?: { readonly id: number; readonly address: string } | undefined;
  readonly probe?: Probe | undefined;
}

/** A wire protocol. Its service type is its dialect's name. */
export interface FrontEnd {
  /** Called once; the function that it returns is called for each connection. */
  start(host: FrontEndHost): (socket: Duplex, address: string, activity: Activity) => Client;
}

/** The other processes that share a port. A request to cancel may reach any of them. */
export interface Siblings {
  /** This one's, from 0. */
  readonly index: number;
  readonly count: number;
  /** Gives the first answer that any of the others has. It never rejects. */
  ask(request: string): Promise<string | undefined>;
  answerWith(answer: (request: string) => string | undefined): void;
}

export interface FrontEndHost {
  readonly siblings?: Siblings | undefined;
  readonly logger: Logger;
  /** Set when clients may ask for TLS. */
  readonly tls: SecureContext | undefined;
  /** No client may log in without it. */
  readonly tlsRequired: boolean;
  /** The front end keeps to the sizes, and the proxy sees to the rest. */
  readonly limits: Limits;
  /** Every user, so that a front end can reject an authenticator that it lacks at start-up. */
  readonly users: readonly User[];
  /** What the first database's home source announces, for a protocol whose server speaks first. */
  readonly serverSettings: Settings;
  findUser(name: string, address: string): User | undefined;
  /** Rejects with a `SqlError` for an unknown or forbidden database, or a bad setting. */
  openSession(options: SessionOptions): Promise<Session>;
}

export interface Client {
  /** Resolves, never rejects, once the socket and the session are closed. */
  readonly closed: Promise<void>;
  /** Says goodbye and closes as soon as the client is idle and outside a transaction. */
  drain(): void;
  /** Closes at once, with the protocol's error for that cause. */
  expel(breach: Breach): void;
  /** Makes the running statement fail. */
  cancel(): void;
  /** Nothing can go on until the client reads or sends more. */
  readonly stalling: boolean;
}
