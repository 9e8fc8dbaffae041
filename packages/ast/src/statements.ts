import type { Ddl } from './ddl.ts';
import type { Identifier, Span } from './names.ts';
import type { Query } from './queries.ts';
import type { Copy, Write } from './writes.ts';

/** Statements between semicolons. Empty ones are left out, and no span includes a semicolon. */
export interface Script extends Span {
  readonly kind: 'script';
  readonly statements: readonly Statement[];
}

export type Statement =
  Query | Write | Copy | Ddl | TransactionControl | SetVariable | Explain | Preview | Opaque;

export type TransactionControl = Span & { readonly kind: 'transaction' } & (
    | { readonly action: 'begin'; readonly form: 'begin' | 'start' }
    | { readonly action: 'commit' | 'rollback'; readonly chain: boolean }
    | { readonly action: 'savepoint' | 'release' | 'rollbackTo'; readonly name: Identifier }
    /** But not SET TRANSACTION SNAPSHOT, which is opaque. */
    | { readonly action: 'setTransaction' }
    | { readonly action: 'setConstraints'; readonly all: boolean }
  );

/** SET and RESET. */
export interface SetVariable extends Span {
  readonly kind: 'set';
  /**
   * The settings it changes, in lower case and by their own names: SET TIME ZONE is `timezone`,
   * SET SESSION CHARACTERISTICS the `default_transaction_*` that it lists. Empty for RESET ALL.
   */
  readonly names: readonly string[];
  readonly local: boolean;
  /** RESET, or a value of DEFAULT. */
  readonly reset: boolean;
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
  /** Its keywords and identifiers in order, folded as `Identifier.name` is. */
  readonly words: readonly string[];
  /** The values of its strings, such as a routine's body. */
  readonly strings: readonly string[];
}
