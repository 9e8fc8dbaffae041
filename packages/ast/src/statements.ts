import type { Ddl } from './ddl.ts';
import type { Expression, Variable } from './expressions.ts';
import type { Identifier, QualifiedName, Span } from './names.ts';
import type { Limit, Query, TableRef } from './queries.ts';
import type { Copy, Write } from './writes.ts';

/** Statements between semicolons. Empty ones are left out, and no span includes a semicolon. */
export interface Script extends Span {
  readonly kind: 'script';
  readonly statements: readonly Statement[];
}

export type Statement =
  | Query
  | Write
  | Copy
  | Ddl
  | TransactionControl
  | SetVariable
  | SetStatement
  | DeclareCursor
  | CursorCommand
  | Explain
  | Preview
  | Show
  | Use
  | Kill
  | Opaque;

export type TransactionControl = Span & { readonly kind: 'transaction' } & (
    | {
        readonly action: 'begin';
        readonly form: 'begin' | 'start';
        /** WITH CONSISTENT SNAPSHOT. */ readonly snapshot?: boolean;
        /** In MySQL, where it is the only mode that this statement can set. */
        readonly access?: 'readOnly' | 'readWrite';
      }
    | {
        readonly action: 'commit' | 'rollback';
        readonly chain: boolean;
        readonly release?: boolean;
      }
    | { readonly action: 'savepoint' | 'release' | 'rollbackTo'; readonly name: Identifier }
    /** But not SET TRANSACTION SNAPSHOT, which is opaque. */
    | { readonly action: 'setTransaction' }
    | {
        readonly action: 'setConstraints';
        /** Unset for ALL. */ readonly names?: readonly QualifiedName[] | undefined;
        readonly deferred: boolean;
      }
  );

/** SET and RESET. */
export interface SetVariable extends Span {
  readonly kind: 'set';
  /**
   * The settings it changes, in lower case and by their own names: SET TIME ZONE is `timezone`,
   * SET SESSION CHARACTERISTICS the `default_transaction_*` that it lists. Empty for RESET ALL.
   * A user variable has its sign, `@total`; a global setting is left out.
   */
  readonly names: readonly string[];
  readonly local: boolean;
  /** RESET, or in PostgreSQL a value of DEFAULT. */
  readonly reset: boolean;
  /** Always there in MySQL. SET NAMES and SET SESSION TRANSACTION add `names` but none of these. */
  readonly assignments?: readonly VariableAssignment[];
}

/** A bare word for a value, such as ON, is a column. A bare name has the scope last written. */
export interface VariableAssignment {
  readonly variable: Variable;
  readonly value: Expression;
}

/** MariaDB's `SET STATEMENT a = 1 FOR statement`. */
export interface SetStatement extends Span {
  readonly kind: 'setStatement';
  readonly assignments: readonly VariableAssignment[];
  readonly statement: Statement;
}

/** MySQL's SHOW, and `DESCRIBE table`, whose subject is `columns`. */
export interface Show extends Span {
  readonly kind: 'show';
  /**
   * Its keywords in lower case, without FULL, EXTENDED or a scope, and with one spelling for
   * synonyms: `databases`, `tables`, `columns`, `index`, `create table`, `table status`,
   * `warnings`, `count warnings`, `variables`...
   */
  readonly subject: string;
  readonly full: boolean;
  /** The table, view, routine, trigger, event or sequence that it is about. */
  readonly object: TableRef | undefined;
  /** `FROM database`, which the span covers, or the name in SHOW CREATE DATABASE. */
  readonly database: (Span & { readonly name: Identifier }) | undefined;
  readonly like: Expression | undefined;
  readonly where: Expression | undefined;
  readonly limit: Limit | undefined;
}

export interface Use extends Span {
  readonly kind: 'use';
  readonly database: Identifier;
}

/** MariaDB's KILL USER and KILL QUERY ID are opaque. */
export interface Kill extends Span {
  readonly kind: 'kill';
  readonly scope: 'connection' | 'query';
  readonly id: Expression;
}

export interface DeclareCursor extends Span {
  readonly kind: 'declareCursor';
  readonly name: Identifier;
  readonly binary: boolean;
  /** Unset if it has neither SCROLL nor NO SCROLL. */
  readonly scroll: boolean | undefined;
  /** WITH HOLD. */
  readonly hold: boolean;
  readonly query: Query;
}

export interface CursorCommand extends Span {
  readonly kind: 'cursorCommand';
  readonly command: 'fetch' | 'move' | 'close';
  /** Unset in CLOSE ALL. */
  readonly name: Identifier | undefined;
  /** Unset in CLOSE. */
  readonly move: CursorMove | undefined;
}

export interface CursorMove {
  /** `forward` visits every row on its way, and the others only the one where they end. */
  readonly way: 'forward' | 'absolute' | 'relative';
  /** Negative for going back, or if `absolute` for counting from the end. ALL is infinite. */
  readonly count: number;
}

export interface Explain extends Span {
  readonly kind: 'explain';
  readonly statement: Statement;
}

/** `PREVIEW statement`: lists the physical statements without running them. */
export interface Preview extends Span {
  readonly kind: 'preview';
  readonly statement: Statement;
}

/** A statement known by its first keyword, whose tail is not parsed. */
export interface Opaque extends Span {
  readonly kind: 'opaque';
  /**
   * Its keywords and identifiers in order, folded as a column's name is. Variables are here with
   * their signs: `@total`, `@@time_zone`.
   */
  readonly words: readonly string[];
  /** In MySQL, the first name of each dotted name, as written: it may be a database's. */
  readonly qualifiers?: readonly Identifier[];
  /** The values of its strings, such as a routine's body. */
  readonly strings: readonly string[];
}
