import type { TextRow } from './backend.ts';
import type { Diagnostic } from './errors.ts';
import type { ColumnType } from './metadata.ts';
import type { Token } from './plan.ts';
import type { Values } from './values.ts';

/**
 * Turns a client's statement into the one that the pipeline takes, and that one's result into the
 * client's. It happens once, outside all three tiers, so no fill, fragment, log or server sees what
 * it has replaced, and none sees what it does to the result.
 */
export interface Translation {
  readonly tokens?: readonly Token[];
  /** Its tokens write the statement's values, so the text is not worth keeping prepared. */
  readonly varies?: boolean;
  /**
   * Runs before the tokens are rendered for the same `values`, except when the statement is only
   * described. `ask` takes a query in the terms of the translated statement.
   */
  readonly prepare?:
    ((values: Values, ask: (sql: string) => Promise<TextRow[]>) => Promise<void>) | undefined;
  /** By position in the result. */
  readonly cells?: ReadonlyMap<number, CellEdit>;
  /** By position in a load's rows: the fields that take one's place. */
  readonly fields?: ReadonlyMap<number, (text: string | null) => readonly (string | null)[]>;
  /** For what servers and stages say of the translated statement. */
  readonly restate?: ((diagnostic: Diagnostic) => Diagnostic) | undefined;
}

/** Makes a column of the result text. NULL stays as it is. */
export interface CellEdit {
  /** The table column that it is to pass for. */
  readonly column: { readonly name: string; readonly type: ColumnType };
  readonly edit: (text: string) => string;
}

/** A column that clients know, and that is stored as others. Its names match in any case. */
export interface Disguise {
  readonly table: string;
  readonly column: string;
  /** The stored column whose place it has. */
  readonly storedAs: string;
  /** Stored columns that serve it, and that clients do not see. */
  readonly helpers: readonly string[];
  /** The one of them that is equal where the values are. */
  readonly twin: string | undefined;
  /** How many characters it holds, going by the length of the stored column. */
  length(stored: number): number | undefined;
  /** The value that a stored one stands for, by which rows are placed. */
  reveal(stored: string): string | undefined;
}
