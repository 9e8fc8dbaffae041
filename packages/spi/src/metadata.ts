import type { Disguise } from './translation.ts';
import type { Key } from './values.ts';

/** One physical table. */
export interface DataNode {
  readonly dataSource: string;
  readonly table: string;
}

/** Where a logical table's rows are. The planner's proofs rest on this and nothing else. */
export type Placement = Whole | Replicated | Partitioned;

export interface Whole {
  readonly kind: 'whole';
  readonly dataSource: string;
}

/** Every row is on every one of `dataSources`, under the logical name. */
export interface Replicated {
  readonly kind: 'replicated';
  readonly dataSources: readonly string[];
}

/** Each row is on exactly one of `nodes`, which the values of `keys` decide. */
export interface Partitioned {
  readonly kind: 'partitioned';
  readonly nodes: readonly DataNode[];
  /** Column names in lower case. */
  readonly keys: readonly string[];
  /** By key, another column that is equal in two rows only if the key is, such as its digest. */
  readonly twins?: ReadonlyMap<string, string>;
  /** The writer's hint has a say too, so rows with equal `keys` may be on different nodes. */
  readonly hinted?: boolean;
  readonly generated?: GeneratedKey | undefined;
  /** In tables of one group, rows with equal `keys` are on nodes at the same position. */
  readonly group: string;
}

/** The keys in which two rows may differ although they agree in these columns. */
export function keysMissingFrom(
  { keys, twins }: Partitioned,
  columns: readonly string[],
): string[] {
  const names = columns.map((name) => name.toLowerCase());
  return [...new Set(keys)].filter(
    (key) => !names.includes(key) && !names.includes(twins?.get(key) ?? key),
  );
}

/** A column that Shardloom fills in rows that leave it out, or give it DEFAULT or NULL. */
export interface GeneratedKey {
  /** In lower case. A table may lack it, since a rule can name one column for all its tables. */
  readonly column: string;
  /** Values that were never given before. May reject with a `SqlError`. */
  generate(count: number): Promise<readonly (bigint | string)[]>;
}

export interface ColumnType {
  /** The type's own name, or for a domain its base type's: `int4`, `varchar`. */
  readonly name: string;
  /**
   * Between columns of one family, equal values route alike; all whole-number types are `integer`.
   * Unset if even this type's own equal values may not.
   */
  readonly family: string | undefined;
  /** What its values become as sharding keys; unset if they cannot be keys. */
  readonly keyType?: Key['type'] | undefined;
  /** The id that the protocol uses for it. */
  readonly id: number;
  /** The most characters that it holds, if it is limited text. */
  readonly length: number | undefined;
  readonly collation: Collation | undefined;
}

export interface Collation {
  /** It equates only equal bytes. */
  readonly deterministic: boolean;
  /** It orders as the bytes do. */
  readonly binary: boolean;
  /** The server's weights for its text compare as its values do. */
  readonly weighable?: boolean;
}

export interface TableColumn {
  readonly name: string;
  readonly type: ColumnType;
  /** What a row gets when the column is left out, as SQL; an identity's is its sequence call. */
  readonly default: string | undefined;
  /** The sequence that its default draws from, as a qualified and quoted name. */
  readonly sequence?: string | undefined;
  /** An insert may give it a value only by overriding that. */
  readonly alwaysDrawn?: boolean;
  /** It numbers the rows that leave it out or give it NULL or 0, and so has no `default`. */
  readonly counter?: boolean;
  /** It takes the current time whenever its row is updated. */
  readonly stamped?: boolean;
  /** `*` leaves it out, and so does an insert that lists no columns. */
  readonly invisible?: boolean;
  /** Computed from the other columns, and so never written. */
  readonly computed: boolean;
  /** Set if clients know it as another column. */
  readonly disguise?: Disguise | undefined;
  /** The column as CREATE TABLE declares it. */
  readonly declaration: string;
}

/** An index or a named constraint. */
export interface TablePart {
  readonly name: string;
  readonly isIndex: boolean;
  readonly primary: boolean;
  /** Its definition without names, so that it matches its twin on another node. */
  readonly signature: string;
  /** If it keeps rows distinct: its plain columns, and whether they alone are the key. */
  readonly unique: { readonly columns: readonly string[]; readonly total: boolean } | undefined;
  /** An index's first plain column. */
  readonly leading?: string | undefined;
  /** No other table in its schema can have a part of this name. */
  readonly schemaWide?: boolean;
  /** The table that a foreign key refers to. It `acts` if a change there can change rows here. */
  readonly references?:
    { readonly schema: string; readonly name: string; readonly acts: boolean } | undefined;
}

/** A table or view as one data source has it. */
export interface PhysicalTable {
  readonly schema: string;
  readonly name: string;
  readonly id: number;
  readonly columns: readonly TableColumn[];
  readonly parts: readonly TablePart[];
  /** Code that runs on the server when it is used: a view's query, a trigger's call, a policy. */
  readonly code: readonly { readonly on: 'read' | 'write'; readonly text: string }[];
  readonly isView: boolean;
  /** A view's query in logical names, which means the same under any client's settings. */
  readonly query?: string | undefined;
  /** Its rows are not simply its own: it is a view, a partition, foreign, or an extension's. */
  readonly special?: boolean;
  /** The sequences that belong to its columns, which are in its schema. */
  readonly sequences?: readonly string[];
  /** What follows the columns in its CREATE TABLE, where a shell needs that. */
  readonly options?: string;
}

export interface UserType {
  /** Qualified, and so the same on every source. */
  readonly name: string;
  readonly id: number;
  /** Binary arrays and records carry the ids of the types inside them. */
  readonly shape: 'plain' | 'array' | 'record';
  /** Columns of this type have a default of the type's own. */
  readonly hasDefault?: boolean;
  /** An enum's labels, in order. */
  readonly labels: readonly string[] | undefined;
}

/** All the functions of one name, described by the least convenient of them. */
export interface Routine {
  readonly name: string;
  readonly aggregate: boolean;
  readonly returnsSet: boolean;
  /**
   * - `pure`: the same arguments and settings give the same result on any source
   * - `clock`: the time at which the transaction began
   * - `random`: another result for each row, and no other effect
   * - `local`: it reads or changes the state of the server that runs it, or may
   */
  readonly behaviour: 'pure' | 'clock' | 'random' | 'local';
  /** A user's routine has its source here; a built-in has none. */
  readonly code: string | undefined;
}

/** What a source's server has around it. */
export interface ServerCatalog {
  /** The source's own name there. */
  readonly database: string;
  /** Every database that the source's user can see. */
  readonly databases: readonly string[];
  /** The columns of each of its own relations, by a lower-case name that the dialect chooses. */
  readonly views: ReadonlyMap<string, readonly string[]>;
}

/** What one data source holds. */
export interface SourceCatalog {
  /**
   * Where unqualified tables are made, and so where distributed tables are. In a dialect whose
   * schemas are databases, this and each table's `schema` is the logical database's name.
   */
  readonly defaultSchema: string;
  readonly schemas: readonly string[];
  readonly server?: ServerCatalog;
  /** The search path that a new connection has, and the user that it logs in as. */
  readonly searchPath: string;
  readonly user: string;
  readonly tables: readonly PhysicalTable[];
  readonly types: readonly UserType[];
  readonly routines: readonly Routine[];
  /** By name, with the database's own under `default`. */
  readonly collations: ReadonlyMap<string, Collation>;
}

export interface LogicalTable extends Pick<
  PhysicalTable,
  'schema' | 'name' | 'columns' | 'parts' | 'code' | 'query'
> {
  readonly placement: Placement;
  /** A data source on which a node has other columns, or has them in another order. */
  readonly uneven?: string | undefined;
  /** False for a table that only the server knows, such as a system or temporary one. */
  readonly known: boolean;
  /** A distributed table, or one on another source, that code on the server would reach unseen. */
  readonly reaches: {
    readonly read?: string | undefined;
    readonly write?: string | undefined;
    /** An unsharded table that its triggers name, on a source that has only a namesake of it. */
    readonly stray?: string | undefined;
  };
}

/** Maps one source's ids for tables and types to the home source's, which clients see. */
export interface IdMap {
  readonly tables: ReadonlyMap<number, number>;
  /** From the source's id to the type at home. */
  readonly types: ReadonlyMap<number, UserType>;
  /** From the id at home to the source's type. */
  readonly localTypes: ReadonlyMap<number, UserType>;
}

/** What a client calls the things of one source. The object is the same until DDL replaces it. */
export interface LogicalNames {
  /** The logical name behind a physical database name, or else the name. */
  database(physical: string): string;
  /** The same for a table. */
  table(physical: string): string;
  /** As `Catalog.logicalName`. */
  object(physical: string): string;
}

/** An unchanging view of a logical database's tables. DDL makes a new one. */
export interface Catalog {
  readonly home: string;
  readonly dataSources: readonly string[];
  readonly defaultSchema: string;
  /** The existing schemas that a value of the search path setting lists; unset is the default. */
  searchPath(setting: string | undefined): string[];
  /** `known` says whether it was found. The name of a physical table is refused. */
  table(schema: string | undefined, name: string, searchPath: readonly string[]): LogicalTable;
  /** The tables that have columns in disguise, as they are stored. */
  readonly disguised: readonly LogicalTable[];
  /** What the rules say of a name, if they say anything. */
  ruleFor(schema: string, name: string): Placement | undefined;
  /** Whether home has a table of this name, and the marker that makes it an unsharded one's shell. */
  atHome(schema: string, name: string): { readonly table: boolean; readonly marker: boolean };
  /** Refuses the name of a shard, of a shard's index or sequence, or of one of Shardloom's tables. */
  requireVisible(name: string): void;
  /** The tables with a foreign key that `references` this one. */
  referrers(table: LogicalTable): LogicalTable[];
  /** The table that has this index. */
  indexOwner(
    schema: string | undefined,
    name: string,
    searchPath: readonly string[],
  ): LogicalTable | undefined;
  /** What a table's index or constraint is called on one node; unset if only the shell has it. */
  partName(table: LogicalTable, part: string, node: DataNode): string | undefined;
  /** The logical name behind a physical table, index or constraint name, or else the name. */
  logicalName(physical: string): string;
  names(dataSource: string): LogicalNames;
  server(dataSource: string): ServerCatalog | undefined;
  /** The names that shards have, and no logical table. */
  readonly physicalTables: readonly string[];
  /** The first distributed table that this code names, or reaches by a view or routine. */
  reachedBy(code: string, access: 'read' | 'write'): string | undefined;
  /** This code, and that of every routine that it reaches by calls, views or triggers. */
  codeBehind(code: string): string[];
  routine(name: string): Routine | undefined;
  collation(name: string): Collation | undefined;
  userType(name: string): UserType | undefined;
  /** By the id at home. */
  readonly types: ReadonlyMap<number, UserType>;
  ids(dataSource: string): IdMap | undefined;
}
