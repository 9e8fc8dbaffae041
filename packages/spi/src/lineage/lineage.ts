import type { Expression, Node } from '@shardloom/ast';
import type { Block, BoundColumn, Term } from '../bound.ts';
import type { LogicalTable, TableColumn } from '../metadata.ts';

/** Which columns a rule protects. A `Secret` is whatever it needs to know of one. */
export interface Guard<Secret> {
  /** For messages: `encrypted`, `masked`. */
  readonly adjective: string;
  secretOf(table: LogicalTable, column: TableColumn): Secret | undefined;
  nameOf(secret: Secret): string;
  /** Whether the values of both can be mixed in one column. */
  alike(one: Secret, other: Secret): boolean;
}

/** An expression that gives a protected column's values unchanged. */
export interface Use<Secret> {
  readonly expression: Expression;
  readonly secret: Secret;
}

/** A query, or a RETURNING list, with protected values among its columns. */
export interface Outlet<Secret> {
  readonly block: Block;
  /** By position. */
  readonly secrets: readonly (Secret | undefined)[];
  /** What takes its rows, past any set operation. Unset for the client. */
  readonly consumer: Node | undefined;
  /** On the way there, a set operation compares its rows with others. */
  readonly compared: boolean;
}

/** A protected value that rows are sorted or grouped by, perhaps through a position or an alias. */
export interface SortUse<Secret> extends Use<Secret> {
  readonly clause: 'ORDER BY' | 'GROUP BY' | 'DISTINCT ON';
  readonly term: Term;
  readonly block: Block;
}

/** Every way by which protected values leave their tables in one statement. */
export interface Lineage<Secret> {
  /** All but those in `keys`, parents first. */
  readonly uses: readonly Use<Secret>[];
  readonly keys: readonly SortUse<Secret>[];
  readonly outlets: readonly Outlet<Secret>[];
  of(expression: Expression): Secret | undefined;
  readonly ofColumn: (column: BoundColumn | undefined) => Secret | undefined;
  parentOf(node: Node): Node | undefined;
  blockOf(node: Node): Block | undefined;
  /** The protected column, if any, that a write fills by this name. */
  written(name: string, write: Node, qualifier?: string): Secret | undefined;
  refuse(use: string, secret: Secret, wayRound: string): never;
}
