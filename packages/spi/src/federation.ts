import type { Statement } from '@shardloom/ast';
import type { Settings, TextRow } from './backend.ts';
import type { BoundStatement } from './bound.ts';
import type { Diagnostic } from './errors.ts';
import type { TableColumn } from './metadata.ts';
import type { Completion, ResultColumn } from './results.ts';
import type { StatementContext } from './stages.ts';
import type { Values } from './values.ts';
import type { TypedRows, Writing } from './writing.ts';

/**
 * The third tier. It fetches what a statement needs from the shards, and writes that into another
 * logical statement with the same answer. Gives nothing if it has no way to make a simpler one.
 */
export type Federate = (
  statement: BoundStatement,
  context: StatementContext,
  host: FederationHost,
) => Promise<Federated | undefined>;

export interface Federated {
  /** What is left to run. */
  readonly sql: string;
  /** Those that it needs besides the client's. */
  readonly settings?: Settings;
  /** For a write in several steps: those before `sql`. The client gets the rows that any returns. */
  readonly before?: readonly string[] | undefined;
  /** No other writer can change which rows its steps find. */
  readonly held?: boolean;
  /** What was read has only found the rows, and is not stored in them. */
  readonly storesNoReading?: boolean;
  /** Makes the write's own completion of those of all its steps. */
  readonly report?: (steps: readonly Completion[]) => Completion;
}

/**
 * - `whole`: the answer of one database
 * - `partial`: FROM and WHERE are proven to give each row on one unit, every other clause applies
 *   to each unit by itself, and their rows are put end to end
 * - `rough`: the same with no proof, for estimates
 */
export type Fetching = 'whole' | 'partial' | 'rough';

/** Takes logical SQL through the whole pipeline as the client, with the statement's hints. */
export interface FederationHost {
  /** The statement's own text, to which its spans point. */
  readonly sql: string;
  readonly values: Values;
  /** The statement will be shown rather than run, so no fragment's rows are wanted. */
  readonly looking: boolean;
  /** Stands for one of the client's parameters in any SQL that is given to the host. */
  parameter(index: number): string;
  /** Whether it could be fetched as `partial`. */
  spreads(sql: string): Promise<boolean>;
  describe(sql: string): Promise<readonly ResultColumn[]>;
  /** Rejects once the statement's fragments together pass the cap. */
  fetch(sql: string, how: Fetching): Promise<TextRow[]>;
  /** As `fetch` of a `whole` answer, under further settings, for values that are to be stored. */
  read(sql: string, settings: Settings): Promise<TypedRows>;
  /** Runs a statement that is neither query nor write, in the statement's transaction. */
  command(sql: string): Promise<void>;
  /** While `looking`, in place of `fetch`. */
  show(sql: string): Promise<void>;
}

/** How a dialect writes fetched rows into a statement, for a client with these settings. */
export type StagingDialect = (settings: Settings, server: Settings, ast: Statement) => Staging;

export interface TimeLimit {
  readonly ms: number;
  /** What the server would say when it is up. */
  readonly error: Diagnostic;
}

export interface Staging {
  /** Unset for a type whose values would not survive. */
  carrier(column: TableColumn): Carrier | undefined;
  /** The same for a computed value, where its description tells all there is to its type. */
  computed(column: ResultColumn): Carrier | undefined;
  /** A query in parentheses that returns these rows, whose cells are as their carriers fetched them. */
  table(columns: readonly StagedColumn[], rows: readonly TextRow[], lookup?: Lookup): string;
  /** An aggregate that adds partial counts up, with the type of a count. */
  count(partial: string): string;
  /** What fragments need so that their cells are exact. Unset if the client's own will do. */
  readonly fetchSettings: Settings | undefined;
  /** What a query over staged tables needs. */
  settings(rows: number): Settings;
  /** How long the client lets the statement run. */
  timeLimit(): TimeLimit | undefined;
  readonly writing: Writing;
  /** The locking clause under which a write reads other rows, where it has one. */
  readonly writeInputLock?: string;
  /** Follows a table to have it read by its primary key, where a scan would lock all that it passes. */
  readonly byPrimaryKey?: string;
  /** Set where columns that follow from a primary key must be added to GROUP BY once that is gone. */
  readonly listsDependents?: boolean;
  /** Gives a staged whole row the type of its table. */
  wholeRow?(row: string, table: string): string;
  /** Makes a result column tell of the tables that the client named. May throw a `Refusal`. */
  dress(actual: ResultColumn, described: ResultColumn): ResultColumn;
}

export interface StagedColumn {
  readonly name: string;
  readonly carrier: Carrier;
}

/** Each use of the table wants only the rows in which one column equals an outer query's value. */
export interface Lookup {
  readonly column: number;
  readonly value: string;
  /** Those rows are then joined to other tables. */
  readonly joined: boolean;
}

/** How the values of one type get from a shard into a staged table. */
export interface Carrier {
  /** Wraps a value in a fragment's select list. */
  fetch(value: string): string;
  /** The type of the staged cells, and what turns one into the value again. */
  readonly stagedAs: string;
  restore(cell: string): string;
  /** `exact` if equal values cannot be told apart by any means. Unset if it has no equality. */
  readonly equality: 'exact' | 'loose' | undefined;
  /** MIN takes it, and gives a value that it can carry. */
  readonly hasMin: boolean;
  /** Between two columns of one `family`, `=` holds just if it does with a `literal` for either. */
  readonly keys?: { readonly family: string; literal(cell: string): string } | undefined;
  /** A constant that compares as a subquery with this value would. */
  readonly constant?: ((cell: string | null) => string) | undefined;
  /** Where set, a `constant` does so only beside a column whose carrier has the same. */
  readonly comparedAs?: string | undefined;
  /** For partial sums of this type: aggregates that give the whole sum, and the average. */
  readonly sum?: ((partial: string) => string) | undefined;
  readonly average?: ((partial: string, count: string) => string) | undefined;
}
