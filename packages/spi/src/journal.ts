import type { ColumnDefinition } from '@shardloom/ast';
import type { RunQuery, Settings } from './backend.ts';
import type { Diagnostic } from './errors.ts';
import type { Lease } from './execution.ts';
import type { TableColumn } from './metadata.ts';

/** What one step of DDL does. The journal stores it. */
export interface StepChange {
  /** A `swap` is a rename after which the same names exist as before. */
  readonly kind: 'create' | 'alter' | 'rename' | 'swap' | 'truncate' | 'drop' | 'routine';
  readonly tables: readonly { readonly logical: string; readonly physical: string }[];
  /** Statements that change nothing, and fail if the step must not run. */
  readonly guards?: readonly string[];
  /** A `drop` of what does no harm if it stays, should a server reject the step. */
  readonly optional?: boolean;
  /** In case a node rejects it: it can be taken back, or has to be tried on a copy first. */
  readonly safeguard?: 'undo' | 'rehearse' | undefined;
}

export interface JournalStep {
  readonly dataSource: string;
  readonly sql: string;
  readonly prelude?: readonly string[] | undefined;
  readonly change: StepChange;
  /** The definition that undoing it goes back to. Unset where there was no table. */
  readonly original?: string | undefined;
}

export interface JournalWork {
  readonly settings: readonly (readonly [string, string])[];
  readonly steps: readonly JournalStep[];
  /** As in `CommandPlan`. */
  readonly restarts: readonly string[];
  /** Set when the steps are those that undo the statement, which a node rejected with this. */
  readonly rejection?: Diagnostic;
}

export interface JournalEntry {
  readonly id: string;
  /** As the client sent it. */
  readonly statement: string;
  /** The logical tables, in lower case. */
  readonly tables: readonly string[];
}

export interface Progress {
  /** All the steps before this one have taken effect, and none after it. */
  readonly step: number;
  /** What the step's tables were like just before it was sent. Unset if it surely has had no effect. */
  readonly witness: string | undefined;
}

/** The right to carry an entry on. Its methods fail once someone else has claimed it. */
export interface Claim {
  readonly work: JournalWork;
  readonly progress: Progress;
  advance(progress: Progress): Promise<void>;
  /** Starts again with other steps. */
  replace(work: JournalWork): Promise<Claim>;
  remove(): Promise<void>;
}

export interface JournalStore {
  /** The name of its table at home. */
  readonly table: string;
  list(): Promise<JournalEntry[]>;
  /** It starts at the first step, with this witness. */
  add(entry: JournalEntry, work: JournalWork, witness: string): Promise<Claim>;
  /** Nothing, if the entry is gone. */
  claim(id: string): Promise<Claim | undefined>;
}

/** What it takes to finish or undo DDL, in a dialect where each statement of it commits by itself. */
export interface JournalDialect {
  store(aside: () => Lease, home: string): JournalStore;
  /** Takes locks that last as long as the connection. `seconds` is unset for as long as DDL would wait. */
  lock(run: RunQuery, tables: readonly string[], seconds: number | undefined): Promise<void>;
  /** Never rejects. If the locks cannot be released, the connection is ended. */
  unlock(run: RunQuery, tables: readonly string[]): Promise<void>;
  /** A client's settings as they are stored, for steps that run without the client. */
  settingsToKeep(client: Settings, server: Settings, statement: string): Settings;
  /** Those under which `definition` is read for `undo`, and its statement is run. */
  settingsToUndo(server: Settings): Settings;
  /** Unset if there is no such table. */
  definition(run: RunQuery, table: string): Promise<string | undefined>;
  /** Gives a text for each of a step's tables, which the step changes if repeating it would matter. */
  observer(
    run: RunQuery,
    server: Settings,
  ): (change: StepChange) => Promise<(string | undefined)[]>;
  /** Drops those of the tables that exist. */
  drop(tables: readonly string[]): string;
  /**
   * The statement that takes a step back: empty if it changed nothing, and unset if none is exact.
   * One that `discards` drops a table or column, with whatever has been written to it since.
   */
  undo(
    step: JournalStep,
    table: string,
    current: string | undefined,
  ): { readonly sql: string; readonly discards: boolean } | undefined;
  /** Whether a stored value could fail to fit a column's new definition. */
  narrows(column: TableColumn, definition: ColumnDefinition): boolean;
  /** Calls `alter` while a copy stands in for the table on this connection. */
  onCopy(run: RunQuery, table: string, alter: () => Promise<unknown>): Promise<void>;
  /** `data`: the rows do not allow it. `missing`: no such table. `passing`: it may work next time. */
  cause(diagnostic: Diagnostic): 'data' | 'missing' | 'passing' | 'other';
}
