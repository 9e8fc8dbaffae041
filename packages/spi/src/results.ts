import type { UserType } from './metadata.ts';
import type { Decimal, Format } from './values.ts';

export interface ResultColumn {
  readonly name: string;
  readonly type: number;
  readonly format: Format;
  readonly typeSize: number;
  readonly typeModifier: number;
  /** The table and column that it comes from, or zeros. */
  readonly table: number;
  readonly position: number;
  /** In a protocol that says more of a column: all of it, ready for the client. */
  readonly definition?: Buffer;
}

/** Whole rows in the protocol's own framing, ready to be written to a client. */
export interface RowBatch {
  readonly kind: 'rows';
  readonly bytes: Buffer;
  readonly count: number;
  /** The next may be long in coming, so this must not wait in a buffer. */
  readonly urgent?: boolean;
}

export interface Completion {
  readonly kind: 'done';
  /** `SELECT`, `INSERT`, `CREATE TABLE`...; empty for an empty statement. */
  readonly command: string;
  /** Rows returned or changed, for commands that count them. */
  readonly rows: number | undefined;
  /** The value that the statement gave to a column that counts by itself. */
  readonly insertId?: bigint | undefined;
  /** The server's own summary, whose numbers add up over units: `Records: 3  Duplicates: 0`. */
  readonly info?: string | undefined;
  /** The rows that a query would have had without its LIMIT, if it asked for that count. */
  readonly found?: number | undefined;
  readonly warnings?: number | undefined;
  /** Warnings past those that the server keeps, and so gave to `onNotice`. */
  readonly unlisted?: number | undefined;
}

/** How the data of a bulk load or export is framed. */
export interface BulkShape {
  readonly format: Format;
  readonly columnCount: number;
  /** The file to ask the client for, in a protocol that names one. */
  readonly file?: string;
}

/** Takes the data of a bulk load. A rejection from either method ends the statement. */
export interface LoadSink {
  /** Resolves when there is room for more. */
  write(chunk: Buffer): Promise<void>;
  end(): Promise<Completion>;
  /** Abandons the load. It never rejects. */
  abort(reason: string): Promise<void>;
}

/**
 * A result is `done`, or `columns` or `export` followed by any number of `rows` and `done`. A
 * procedure's result sets each end in `next` instead, and its own `done` follows the last.
 */
export type ResultEvent =
  | { readonly kind: 'columns'; readonly columns: readonly ResultColumn[] }
  | { readonly kind: 'export'; readonly shape: BulkShape }
  | { readonly kind: 'next'; readonly outParameters: boolean }
  | RowBatch
  | Completion;

/** Pulled one event at a time, which is what carries back-pressure from client to shard. */
export interface ResultStream {
  /** One call at a time, and none after `done` or a rejection. */
  read(): Promise<ResultEvent>;
  /** In place of `read`, the next event if it is here already, which spares a promise. */
  poll?(): ResultEvent | undefined;
  /** Says that nothing more will be read. The statement still runs to its end. */
  close(): void;
}

/** A value in a row; null is SQL's NULL. */
export type Cell = Buffer | null;

/** Opens one result's rows for the merger and for result decorators. A row is one framed message. */
export interface RowCodec {
  rows(batch: RowBatch): Buffer[];
  cell(row: Buffer, index: number): Cell;
  cells(row: Buffer): Cell[];
  row(cells: readonly Cell[]): Buffer;
  /** Frames rows again, keeping only the first `width` cells of each if that is given. */
  batch(rows: readonly Buffer[], width?: number): RowBatch;
  /** What can be done exactly with a column's values, in the column's format. */
  type(column: ResultColumn, userTypes: ReadonlyMap<number, UserType>): TypeCodec;
  /** AVG from a SUM and a COUNT, to the digit that the server would give in that column. */
  average(sum: Decimal, count: bigint, column: ResultColumn): Decimal;
  /** Whether two types hold the same kind of value, for servers whose types vary with the plan. */
  alike?(type: number, other: number): boolean;
  /** Makes rows of this result from those of one whose types are alike. */
  recode?(batch: RowBatch, theirs: readonly ResultColumn[]): RowBatch;
  /** As `TypeCodec.key`, for a cell of `SortKeySql.weights`. */
  weightKey?(cell: Buffer): string;
}

export interface TypeCodec {
  /** For messages. */
  readonly name: string;
  /** Whether `key` holds only under a collation that goes by bytes. */
  readonly collatable: boolean;
  /** Strings that are equal, and that order by `<`, exactly as the server's values do. */
  readonly key: ((cell: Buffer) => string) | undefined;
  /** For types whose sums do not depend on the order of adding. */
  readonly exact: { decode(cell: Buffer): Decimal; encode(value: Decimal): Buffer } | undefined;
}
