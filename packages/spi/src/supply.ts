import type { Settings } from './backend.ts';
import type { Lease } from './execution.ts';
import type { LogicalTable, TableColumn } from './metadata.ts';
import type { Operand, Values } from './values.ts';

/** How a value is worked out once, at home, and then written into a statement for every node. */
export interface Supply {
  /** Wraps an expression so that it gives text, which `restore` makes a literal for the column. */
  capture(expression: string, column: TableColumn): string;
  restore(captured: string, column: TableColumn): string;
  /** The same as a field of a load. */
  field(captured: string, column: TableColumn): string;
  literal(value: bigint | string): string;
  /** A FROM clause with this many rows. */
  series?(count: number): string;
  /** The words that let an insert give a value to a column that is `alwaysDrawn`. */
  readonly overriding?: string;
  /** Without a column list, a row may give just the first few columns. */
  readonly shortRows: boolean;
  /** A field of a load that is read and dropped, in a dialect that has one. */
  readonly skippedField?: string;
  /** Writes a call that reads what the session last drew, as `callEffect` names them. */
  recall?(call: string, sequence: string | undefined, drawn: Drawn): string;
  /** A query for what the connection last drew, from any sequence or from one and with its full name. */
  readDrawn?(sequence: string | undefined): string;
  /** Set where columns count by themselves. */
  counters?(aside: () => Lease, home: string): Counters;
  /** What a value means to a column that counts by itself; nothing where that is not certain. */
  countedAs?(operand: Operand, values: Values): bigint | 'next' | undefined;
}

/** What a session has drawn from sequences, whichever connections it had then. */
export interface Drawn {
  /** By the sequence's full name. */
  readonly values: ReadonlyMap<string, string>;
  readonly last: string | undefined;
  /** The sequences that it has used on its present connection, which knows better. */
  readonly onConnection: ReadonlySet<string>;
}

/** One count for each distributed table, in place of each node's own. It joins no transaction. */
export interface Counters {
  /** Numbers the rows that have no number in `given`, and moves past those that have one. */
  number(
    table: LogicalTable,
    given: readonly (bigint | undefined)[],
    settings: Settings,
    /** The rows came from a query, for which a server sets numbers aside in another way. */
    queried?: boolean,
  ): Promise<bigint[]>;
  /** Says that numbers are on their way to the nodes, until the function that it gives is called. */
  enter(table: LogicalTable): () => void;
  /** Moves past whatever the nodes have been given by other means. */
  follow(table: LogicalTable): Promise<void>;
  peek(table: LogicalTable): Promise<bigint>;
  /** The next use will start from the nodes' own counts. */
  restart(table: string): Promise<void>;
}
