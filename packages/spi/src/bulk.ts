import type { Copy } from '@shardloom/ast';
import type { Settings } from './backend.ts';
import type { Diagnostic } from './errors.ts';
import type { ColumnType } from './metadata.ts';
import type { BulkShape, RowBatch } from './results.ts';
import type { Parameter } from './values.ts';

export interface BulkDialect {
  /** A load that lists no columns leaves out the computed ones. */
  readonly skipsComputed?: boolean;
  shape(statement: Copy, columnCount: number): BulkShape;
  /**
   * Cuts a load's data into rows, decoding only the fields at `wanted`. `columns` are the loaded
   * columns in order, unset for a field that goes to a variable. Throws a `Refusal` for options under which it cannot.
   */
  splitter(
    statement: Copy,
    columns: readonly ({ readonly name: string; readonly type: ColumnType } | undefined)[],
    wanted: readonly number[],
    settings: Settings,
    server: Settings,
  ): LoadSplitter;
  /** Changes some fields, by position, of an export's rows. `names` are those of all its columns. */
  exportEditor?(
    statement: Copy,
    names: readonly string[],
    edits: ReadonlyMap<number, (text: string) => string>,
  ): (batch: RowBatch) => RowBatch;
}

export interface LoadSplitter {
  /** The rows that this chunk completes. Throws a `SqlError` on data that the server would reject. */
  push(chunk: Buffer): LoadRow[];
  /** The last row, if the data ended without a terminator. */
  end(): LoadRow[];
  /** Makes some rows a complete input for the same statement, with any header and trailer. */
  frame(rows: readonly LoadRow[]): Buffer;
  /** The row with more fields ahead of its own, which are for these columns. May throw a `Refusal`. */
  extend(row: LoadRow, fields: readonly (string | null)[], types: readonly ColumnType[]): LoadRow;
  /** The row with some of its fields, by position, each replaced by text fields. May throw a `SqlError`. */
  replace(row: LoadRow, fields: ReadonlyMap<number, readonly (string | null)[]>): LoadRow;
  /** Puts the client's line number in an error or warning, for an input that `frame` made. */
  relocate(diagnostic: Diagnostic, rows: readonly LoadRow[]): Diagnostic;
}

export interface LoadRow {
  readonly bytes: Buffer;
  /** As the server would count it in the client's data. */
  readonly line: number;
  /** By position in the row; only the wanted ones are there. */
  readonly fields: readonly Parameter[];
}
