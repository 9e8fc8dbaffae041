import type { DataSourceConfig } from './config.ts';
import { defineServiceKind } from './plugin.ts';

/** Tables that are not shards: files, a service, a database of another dialect. They are only read. */
export interface SourceSchema {
  tables(): Promise<readonly string[]>;
  /** `name` is one of `tables`. It is asked for anew by each statement. */
  table(name: string): Promise<SourceTable>;
  /** The folders that its tables' `translate` may have the engine read. */
  readonly folders?: readonly string[];
}

/** Its service type is the URL scheme that it serves. It should check, but not yet read, its source. */
export type OpenSource = (config: DataSourceConfig, context: SourceContext) => SourceSchema;

export const sourceTypes = defineServiceKind<OpenSource>('source');

export interface SourceContext {
  /** Where the configuration is, for the paths in it. */
  readonly folder: string;
  /** The columns of a query in the engine's own SQL. */
  describe(sql: string): Promise<readonly SourceColumn[]>;
}

/** A table is scannable, filterable, translatable, or several. The last of these that it is gets used. */
export interface SourceTable {
  readonly columns: readonly SourceColumn[];
  /** All its rows. */
  scan?(reading: Reading): Batches;
  /**
   * The rows with only `columns`, which are positions. It may decline any filter, wholly or for some
   * rows, since all are applied again.
   */
  filter?(reading: Reading & Pushdown): Batches;
  /**
   * Queries for all its rows and columns in this engine's SQL, of which `used` will be read.
   * The next, and after the last
   * a scan, takes the place of one that fails with `unreadable`.
   */
  translate?(engine: string, used: readonly number[]): readonly string[];
  /** Its rows, and then those that are added, until it is cancelled. */
  follow?(reading: Reading): Batches;
}

export interface Reading {
  /** Aborts when the statement is cancelled or its client has gone. */
  readonly signal: AbortSignal;
  /** Takes the share that is done, from 0 to 1. */
  readonly onProgress?: ((share: number) => void) | undefined;
}

export interface Pushdown {
  readonly columns: readonly number[];
  readonly filters: readonly Filter[];
}

/** The column compares so with one of `values`, which are written as its cells are. */
export interface Filter {
  readonly column: number;
  readonly operator: '=' | '<>' | '<' | '<=' | '>' | '>=';
  readonly values: readonly string[];
}

export interface SourceColumn {
  readonly name: string;
  readonly type: SourceType;
}

export type SourceType =
  | { readonly name: 'text' | 'json' | 'boolean' | 'int' | 'bigint' | 'double' }
  | { readonly name: 'date' | 'time' | 'timestamp' }
  | { readonly name: 'decimal'; readonly precision: number; readonly scale: number };

/** Cells are text, as SQL writes it: `-1.50`, `true`, `2024-01-31`, `2024-01-31 23:59:59.5`. */
export type SourceRow = readonly (string | null)[];
export type Batches = AsyncIterable<readonly SourceRow[]>;

/** The SQLSTATE of a translated table that has met what it cannot be sure to read aright. */
export const unreadable = '58030';
/** The SQLSTATE of a table whose columns have turned out to be others. Its statement starts again. */
export const redefined = '55006';

export function isNumeric({ name }: SourceType): boolean {
  return name === 'int' || name === 'bigint' || name === 'double' || name === 'decimal';
}

/** Runs queries over sources. Its service type is the name that `translate` is given. */
export interface QueryEngine {
  readonly name: string;
  /** The parameters are `$1` and so on. Nothing is read. */
  parameterTypes(query: EngineQuery): Promise<readonly (SourceType | undefined)[]>;
  describe(query: EngineQuery): Promise<readonly SourceColumn[]>;
  /** Gives the columns, and then batches of rows. Whoever stops early must call `return`. */
  run(query: EngineQuery, reading: Reading): AsyncGenerator<EngineEvent, void>;
  close(): Promise<void>;
}

export type EngineEvent =
  { readonly columns: readonly SourceColumn[] } | { readonly rows: readonly SourceRow[] };

export interface EngineQuery {
  /** One query in standard SQL, which names its inputs as tables. */
  readonly sql: string;
  readonly inputs: readonly EngineInput[];
}

export interface EngineInput {
  readonly name: string;
  readonly columns: readonly SourceColumn[];
  /** A query from `translate`, or rows. Unset for none. */
  readonly content?: string | Batches | undefined;
}

/** Where an engine can follow a dialect, it does. */
export interface EngineTraits {
  readonly dividesIntegers: boolean;
  readonly nullsSortFirst: boolean;
}

/** It should load nothing until it is first used, and read nothing outside `folders`. */
export type OpenEngine = (folders: () => readonly string[], traits: EngineTraits) => QueryEngine;

export const queryEngines = defineServiceKind<OpenEngine>('query engine');
