import type {
  Call,
  ColumnRef,
  Expression,
  Identifier,
  Join,
  Node,
  Query,
  RowValue,
  Select,
  SortItem,
  Span,
  Statement,
  TableRef,
} from '@shardloom/ast';
import type { LogicalTable, TableColumn } from './metadata.ts';
import type { Operand } from './values.ts';

/**
 * The value of a hint in the comments that lead a statement. Names ignore case and underscores.
 * With a table, a hint that it qualifies wins over a bare one.
 */
export type Hints = (name: string, table?: string) => string | undefined;

/** A query, write or bulk transfer with its names resolved. */
export interface BoundStatement {
  readonly ast: Statement;
  readonly hint: Hints;
  /** Federation has made it from a statement that has already been judged as a whole. */
  readonly isFragment: boolean;
  /** Every reference to a table, at any depth, indexed by `BoundTable.id`. */
  readonly tables: readonly BoundTable[];
  /** The outermost query or write. */
  readonly root: Block;
  /** The root's table, if the root writes. */
  readonly target: BoundTable | undefined;
  readonly insert: BoundInsert | undefined;
  /** Every function call, at any depth. */
  readonly calls: readonly Call[];
  /** Names used as columns that no known table declares, such as system columns. */
  readonly undeclared: readonly string[];
  /** Unset for a whole row, and for a column of a table that the catalog does not know. */
  column(reference: ColumnRef): BoundColumn | undefined;
  /** Unset if the value cannot be known without running the statement. */
  operand(expression: Expression): Operand | undefined;
  /** An expression's words and symbols, without its columns, literals, spacing or case. */
  wording(expression: Expression): string;
}

export interface BoundTable {
  readonly id: number;
  readonly node: TableRef;
  readonly table: LogicalTable;
  readonly written: boolean;
  readonly columns: readonly BoundColumn[];
  /** Other places that call it by its own name: `t.id`, `t.*`, `FOR UPDATE OF t`. */
  readonly mentions: readonly Identifier[];
  /** Rows that fail this cannot affect the statement. It speaks only of this table's columns. */
  readonly condition: () => Condition;
}

/** A column of something in FROM. Two references to the same one get the same object. */
export interface BoundColumn {
  readonly name: string;
  /** Set for a column of a table. */
  readonly base: { readonly table: BoundTable; readonly column: TableColumn } | undefined;
  /** Set for a column of a subquery or common table, whose lineage goes on from there. */
  readonly output: Output | undefined;
  /** Set for one that USING makes of two, and that is neither exactly. The join's outer side is first. */
  readonly merges?: readonly (BoundColumn | undefined)[];
}

/** What is known to be true of a row. Anything not understood is an empty `and`. */
export type Condition =
  | { readonly kind: 'and' | 'or'; readonly parts: readonly Condition[] }
  | { readonly kind: 'in'; readonly column: BoundColumn; readonly values: readonly Operand[] }
  | { readonly kind: 'equal'; readonly left: BoundColumn; readonly right: BoundColumn }
  /** `column operator value`, in the order of the column's own type and collation. */
  | {
      readonly kind: 'bound';
      readonly column: BoundColumn;
      readonly operator: '<' | '<=' | '>' | '>=';
      readonly value: Operand;
    };

/** A SELECT, a write, or (with `parts` alone) a set operation or VALUES. */
export interface Block {
  readonly node: Node;
  /** The query whose ORDER BY and LIMIT apply to it. */
  readonly query: Query | undefined;
  readonly select: Select | undefined;
  /** A write's own table comes first. */
  readonly from: readonly Source[];
  /** The conjuncts of WHERE. */
  readonly where: readonly Condition[];
  /** With stars expanded; unset if a star covers columns that are not known. */
  readonly outputs: readonly Output[] | undefined;
  /** With positions and output names resolved; unset where that could not be done. */
  readonly groupBy: readonly (Term | undefined)[];
  readonly distinctOn: readonly (Term | undefined)[];
  readonly orderBy: readonly { readonly item: SortItem; readonly term: Term | undefined }[];
  /** Queries inside its expressions. */
  readonly subqueries: readonly Block[];
  /** Its common tables, the sides of a set operation, an INSERT's source. */
  readonly parts: readonly Block[];
}

/** An expression as written, or a column that a star stands for. */
export interface Term {
  readonly expression: Expression | undefined;
  /** Set when the term is one column and nothing more. */
  readonly column: BoundColumn | undefined;
  /** For a star's column, the name or table that qualifies it. A USING column has none. */
  readonly owner: string | BoundTable | undefined;
}

export interface Output extends Term {
  readonly name: string;
}

export type Source =
  | { readonly kind: 'table'; readonly table: BoundTable }
  | {
      readonly kind: 'derived';
      readonly block: Block;
      readonly lateral: boolean;
      readonly columns: readonly BoundColumn[];
    }
  /** A function, or a reference to a common table. */
  | { readonly kind: 'other'; readonly columns: readonly BoundColumn[] }
  | {
      readonly kind: 'join';
      readonly type: Join['type'];
      readonly left: Source;
      readonly right: Source;
      /** The conjuncts of ON or USING. */
      readonly on: readonly Condition[];
    };

/** INSERT, or a bulk load, which is bound as one row of parameters: one for each field. */
export interface BoundInsert {
  /** The columns that are given values, in order. */
  readonly columns: readonly string[];
  /** Unset when the rows come from a query. */
  readonly rows: readonly InsertRow[] | undefined;
}

export interface InsertRow {
  readonly node: RowValue | undefined;
  /** Unset if only the server can work out the value, as for a default other than NULL. */
  operand(column: TableColumn): Operand | undefined;
}

/** Where a slot or parameter stands in the text. */
export interface Hole extends Span {
  readonly kind: 'slot' | 'parameter';
  readonly index: number;
}
