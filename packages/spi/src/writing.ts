import type { Node } from '@shardloom/ast';
import type { Settings } from './backend.ts';
import type { Diagnostic, Refusal } from './errors.ts';
import type { TableColumn } from './metadata.ts';
import type { Cell, Completion, ResultColumn } from './results.ts';

/** A query's whole result, in the format that a prepared statement gets when it asks for none. */
export interface TypedRows {
  readonly columns: readonly ResultColumn[];
  readonly rows: readonly (readonly Cell[])[];
}

export interface Distortion {
  readonly test: string;
  readonly refusal: Refusal;
}

/** How a dialect turns what a query has read into what a write stores. */
export interface Writing {
  /** What a query needs, besides `Staging.fetchSettings`, so that `constant` can read its cells. */
  readonly readSettings: Settings;
  /**
   * Writes cells as constants that convert on assignment as the query's own values would. Unset if
   * that is not certain. `userType` names a type that is not built in.
   */
  constant(
    source: ResultColumn,
    target: TableColumn,
    userType: (id: number) => string | undefined,
  ): ((cell: Buffer) => string) | undefined;
  /** Selects the digits that a value has but does not show. May throw a `Refusal`. */
  unrounded?(value: string, source: ResultColumn, target: TableColumn): string | undefined;
  /** A condition that holds just if a value, of a column or computed, would be stored differently by its constant. */
  distorted?(
    value: string,
    source: TableColumn | undefined,
    target: TableColumn,
  ): Distortion | undefined;
  /** What an update gives a column that is `stamped`. */
  stamp?(column: TableColumn): string;
  /** What an update reports that has changed this many rows. */
  updated(rows: number): Completion;
  /** The error that a query's warning would have been as part of this write, if any. */
  escalate?(warning: Diagnostic, write: Node, storesNoReading: boolean): Diagnostic | undefined;
  /** The clause by which a query locks the rows of these tables, as a write to them would. */
  lockRows(names: readonly string[], keepsRows: boolean): string;
  /** Keeps other writers out of a table. Unset where row locks also cover the rows still to come. */
  lockTable?(name: string): string;
  /** The client wants an error for a write that has neither LIMIT nor a condition on a key. */
  readonly demandsKeys?: boolean;
  /** An insert takes all its VALUES as they stand, whatever ORDER BY or LIMIT follows them. */
  readonly takesAllValues?: boolean;
  /** An assignment sees the values that those before it have stored. */
  readonly assignsInTurn: boolean;
}
