import type { Call, Expression, Node, Opaque, Statement, TypeName } from '@shardloom/ast';
import type { Settings } from './backend.ts';
import type { BoundStatement } from './bound.ts';
import type { ColumnType } from './metadata.ts';
import type { Key, Operand, Parameter, Values } from './values.ts';

export interface Semantics {
  /** The name of a result column that has no alias. */
  outputName(expression: Expression): string;
  /** Whether the server names its column by its text instead, so that a rewrite would rename it. */
  namedByText?(expression: Expression): boolean;
  readonly names: NameRules;
  /** Whether HAVING alone makes all rows one group, rather than filter them. */
  readonly havingGroups: boolean;
  /** Groups come in the order of their keys when there is no ORDER BY. */
  readonly sortsGroups: boolean;
  /** Rows that are asked for by their primary keys come in the order of those. */
  readonly storesByKey?: boolean;
  /** EXPLAIN reads a row that it finds by a unique key, and shows its values in the plan. */
  readonly plansShowRows?: boolean;
  /** A write reads the latest rows, which a query in its transaction sees only if it locks them. */
  readonly writesPassSnapshot?: boolean;
  /** Where the server can say how its values compare. */
  readonly sortKeys?: SortKeys;
  /**
   * Whether its result has more digits than it shows, so that partial sums of it would be rounded.
   * Unset when that depends on its operands.
   */
  hidesDigits?(node: Node): boolean | undefined;
  /** Its result is text with no order of its own, whatever its operands are. */
  givesPlainText?(node: Node): boolean;
  /** It gives a series that would start again on each unit. */
  isSeeded?(call: Call): boolean;
  /** Shardloom answers this function itself, so inside a server's code it differs by source. */
  asksOfClient?(name: string): boolean;
  /** Where NULL goes in ascending order. */
  readonly nullsSortFirst: boolean;
  /** How partial results of a built-in aggregate combine, if they do. */
  aggregate(name: string): 'sum' | 'avg' | 'min' | 'max' | undefined;
  /** The built-in aggregate's result does not depend on the order of its rows. */
  orderInsensitive(name: string): boolean;
  /** A system column that says where a row is in one physical table, or who wrote it there. */
  systemColumn(name: string): 'location' | 'history' | undefined;
  /** For a type that takes a word for the current time: whether the operand is that word. */
  spellsNow(type: string, operand: Operand): ((values: Values) => boolean) | undefined;
  /**
   * `integer` and `decimal` hold such numbers unchanged; `serial` has a sequence of its own;
   * `objectId` holds the number that one database gives to an object; `disguised` travels as text
   * but has an order of its own.
   */
  declaredType(
    type: TypeName,
  ): 'text' | 'integer' | 'decimal' | 'serial' | 'objectId' | 'disguised' | 'other';
  /** The type that LIMIT and OFFSET take. */
  readonly countType: ColumnType;
  /** The elements of an array that is a literal or parameter, each as a parameter. Unset if unsure. */
  elementsOf?(operand: Operand, values: Values): readonly Parameter[] | undefined;
  /**
   * Converts an operand to a column's type, as a comparison with it or an assignment to it would.
   * The reader gives nothing where the result is not certain.
   */
  keyReader(
    operand: Operand,
    type: ColumnType,
    use: 'compare' | 'assign',
  ): (values: Values) => Key | undefined;
  /** What a built-in function does to the connection that runs it. May throw a `Refusal`. */
  callEffect(name: string): SessionEffect | undefined;
  /** Whether a routine's code leaves state in the connection. Refuses any that cannot be kept. */
  codePins(code: string): boolean;
  /** `code` is all that the statement sets off on the server. May throw a `Refusal`. */
  variableUse?(
    statement: BoundStatement | Statement,
    code: readonly string[],
    server: Settings,
  ): VariableUse | undefined;
  /** May throw a `Refusal`. */
  classify(statement: Opaque): OpaqueTraits;
}

export interface NameRules {
  /** HAVING sees the select list's names ahead of the tables' columns, as ORDER BY's expressions may. */
  readonly aliasesInHaving: boolean;
  /** `t.f` may call the function `f`. */
  readonly callsByDot: boolean;
  /** `*` over USING follows the columns of the join's outer side, rather than the list. */
  readonly outerSideFirst: boolean;
  /** A number in ORDER BY is a position even when it is a parameter. */
  readonly boundPositions: boolean;
  /** `+x` is `x` itself, and so may be an alias or a position. */
  readonly dropsPlus: boolean;
  /** Indexes and constraints are found whatever their case. */
  readonly partsIgnoreCase: boolean;
  /** In an upsert, the row that could not be inserted, unless the statement names it. */
  readonly proposedRow: string | undefined;
}

/** What a statement does with the settings that live in its connection. */
export interface VariableUse {
  /** Those that it may assign, which are then read back. */
  readonly sets: readonly string[];
  /** Those that it changes but whose values are not kept. Among them, the `clock` runs again. */
  readonly clears: readonly string[];
  /** If it fails, it has assigned nothing. */
  readonly allOrNothing: boolean;
  /** It may read the `lastDrawn` setting. */
  readonly readsDrawn: boolean;
  /** Its `Completion.insertId`, if there is one, is that setting's new value. */
  readonly reportsDrawn: boolean;
  /** It asks for `Completion.found`. */
  readonly countsAll: boolean;
  /** It may end the transaction, on its own source alone. */
  readonly controlsTransaction: boolean;
  /** It turns autocommit on, which commits, or gives it a value that only the server can tell. */
  readonly autocommit?: 'on' | 'computed' | undefined;
}

export type SessionEffect =
  /** It changes the setting that its first argument names. */
  | 'setting'
  /** It leaves state that cannot be replayed, so the client must keep the connection. */
  | 'pin'
  /** It draws from a sequence, or reads what this connection last drew. */
  | 'draw'
  | 'lastDrawn';

export interface OpaqueTraits {
  /**
   * - `owner`: home, and the source of any unsharded table whose sequence it names
   * - `torn`: one part belongs at home and another everywhere, so home has to be the only source
   */
  readonly runsOn: 'home' | 'owner' | 'everywhere' | 'torn';
  /** The name that it gives to a view or sequence, which no table can then have. */
  readonly claims?: string | undefined;
  /** What it may do to the rows of the tables that it names. A shell can stand in for `none`. */
  readonly access: 'none' | 'read' | 'write';
  /** Run first on the sources other than home. */
  readonly prelude: readonly string[];
  readonly changesSchema: boolean;
  /** No transaction is opened on its behalf, and an `implicit` one is committed before it. */
  readonly standalone: boolean;
  /**
   * - `unknown`: it runs code that may change settings
   * - `discard`: it clears all session state
   * - `lock`, `unlock`: it takes or releases table locks that outlast transactions
   */
  readonly effect: 'pin' | 'unknown' | 'discard' | 'lock' | 'unlock' | undefined;
}

/** What a unit returns so that the merger can compare a term as the server does. */
export interface SortKeySql {
  /** Wraps the term's text. Its cells compare by `TypeCodec.key`, unless they are collatable. */
  readonly value: (term: string) => string;
  /** For when they are. It is NULL when the term is. */
  readonly weights: ((term: string) => string) | undefined;
  /** The weights hold for this use even if the term's collation is not `weighable`. */
  readonly exact?: boolean;
}

/** `extreme` is MIN and MAX, and `equality` is GROUP BY and DISTINCT. */
export type KeyUse = 'order' | 'extreme' | 'equality';

/** `type` is known only for a term that is a table's column. */
export type SortKeys = (type: ColumnType | undefined, use: KeyUse, server: Settings) => SortKeySql;
