import type { Expression } from './expressions.ts';
import type { Identifier, Span } from './names.ts';
import type { FromItem, Query, SelectItem, TableRef, With } from './queries.ts';

export type Write = Insert | Update | Delete | Merge;

interface WriteClauses extends Span {
  readonly with: With | undefined;
  readonly table: TableRef;
  readonly returning: readonly SelectItem[];
}

/** A column that is written to, or with `path` a part of it: `tags[1]`, `address.city`. */
export interface Target extends Span {
  readonly kind: 'target';
  readonly column: Identifier;
  /** The subscripts in the path, of which a path of fields has none. */
  readonly path: readonly Expression[] | undefined;
}

/** `a = x`, or `(a, b) = x`, which is `multiple` even with one target. */
export interface Assignment extends Span {
  readonly kind: 'assignment';
  readonly targets: readonly Target[];
  readonly multiple: boolean;
  readonly value: Expression;
}

export interface Insert extends WriteClauses {
  readonly kind: 'insert';
  readonly columns: readonly Target[];
  readonly overriding: 'system' | 'user' | undefined;
  /** None for DEFAULT VALUES. */
  readonly source: Query | undefined;
  readonly onConflict: OnConflict | undefined;
}

export interface OnConflict extends Span {
  readonly kind: 'onConflict';
  readonly keys: readonly Expression[];
  readonly keysWhere: Expression | undefined;
  readonly constraint: Identifier | undefined;
  /** Empty for DO NOTHING. */
  readonly assignments: readonly Assignment[];
  readonly where: Expression | undefined;
}

interface Filtered {
  /** UPDATE's FROM, or DELETE's USING. */
  readonly from: readonly FromItem[];
  readonly where: Expression | undefined;
  /** WHERE CURRENT OF. */
  readonly cursor: Identifier | undefined;
}

export interface Update extends WriteClauses, Filtered {
  readonly kind: 'update';
  readonly assignments: readonly Assignment[];
}

export interface Delete extends WriteClauses, Filtered {
  readonly kind: 'delete';
}

export interface Merge extends WriteClauses {
  readonly kind: 'merge';
  readonly source: FromItem;
  readonly on: Expression;
  readonly branches: readonly MergeBranch[];
}

export interface MergeBranch extends Span {
  readonly kind: 'mergeBranch';
  readonly action: 'insert' | 'update' | 'delete' | 'nothing';
  readonly condition: Expression | undefined;
  readonly assignments: readonly Assignment[];
  readonly columns: readonly Target[];
  readonly values: readonly Expression[];
}

export interface Copy extends Span {
  readonly kind: 'copy';
  readonly direction: 'from' | 'to';
  readonly subject: TableRef | Query | Write;
  readonly columns: readonly Identifier[];
  /** `client` is STDIN or STDOUT; `server` is a file or a program. */
  readonly endpoint: 'client' | 'server';
  readonly options: readonly CopyOption[];
  readonly where: Expression | undefined;
}

/** The old syntax is given in the new one's terms: `CSV` is `format` with the value `csv`. */
export interface CopyOption extends Span {
  readonly name: string;
  /** None for a bare option, one word, string or number, or a list of columns (`*` for all). */
  readonly values: readonly string[];
  readonly syntax: 'list' | 'legacy';
}
