import type {
  AlterTable,
  Call,
  ColumnDefinition,
  Statement,
  TextOptions,
  TypeName,
} from '@shardloom/ast';
import type { MissingShell, ShellSql, StoredTable } from './adoption.ts';
import type { RunQuery, Settings, TextRows } from './backend.ts';
import type { BulkDialect } from './bulk.ts';
import type { LagGauge } from './detours.ts';
import type { Diagnostic } from './errors.ts';
import type { SummarizeInsert } from './merging.ts';
import type { Facade } from './facade.ts';
import type { StagingDialect } from './federation.ts';
import type { JournalDialect } from './journal.ts';
import type { LogicalNames, SourceCatalog, TableColumn } from './metadata.ts';
import type { ResultColumn, RowCodec } from './results.ts';
import type { Semantics } from './semantics.ts';
import type { ServerFault } from './server-faults.ts';
import type { SettingsDialect } from './settings.ts';
import type { StatementText } from './session.ts';
import type { StatementContext } from './stages.ts';
import type { Supply } from './supply.ts';
import type { SourceDialect } from './mounting.ts';
import type { TextDialect } from './text.ts';
import type { LockDialect } from './deadlocks.ts';
import type { TwoPhaseDialect } from './two-phase.ts';

/** All that the stages know of a kind of database. None of them asks which one it is. */
export interface Dialect {
  readonly name: string;
  readonly syntax: Syntax;
  readonly statements: Statements;
  readonly semantics: Semantics;
  readonly rows: (columns: readonly ResultColumn[]) => RowCodec;
  readonly settings: SettingsDialect;
  readonly schema: SchemaDialect;
  readonly bulk: BulkDialect;
  /**
   * - `blocks`: only BEGIN opens one, it covers DDL and settings too, and an error aborts it
   * - `implicit`: a setting may open one, it covers rows alone, DDL and BEGIN commit it, and an
   *   error undoes only its own statement
   */
  readonly transactions: 'blocks' | 'implicit';
  /** Unset where transactions cannot be prepared. */
  readonly twoPhase?: TwoPhaseDialect;
  /** Unset where a deadlock over several sources has to end by a timeout. */
  readonly locks?: LockDialect;
  /** Makes a gauge for one replica. */
  readonly lagGauge?: () => LagGauge;
  /** Its connections can have several results open, by the flow `page`. */
  readonly pages: boolean;
  /** Puts logical names in what a server says. `rows` are a split INSERT's, as in `RouteUnit`. */
  restate(diagnostic: Diagnostic, names: LogicalNames, rows?: readonly number[]): Diagnostic;
  readonly summarizeInsert?: SummarizeInsert;
  readonly facade: Facade;
  readonly supply: Supply;
  readonly text: TextDialect;
  readonly sources: SourceDialect;
  /** Unset where no statement can be federated. */
  readonly staging?: StagingDialect;
  /** The queries that a server with these facts is known to get wrong. */
  faults?(server: Settings): readonly ServerFault[];
  /** Set where a statement may name any database on its server. */
  readonly databases?: Databases;
  /** Where it may not: whether it could get at them all the same, as with `Reach.system` of `shared`. */
  reachesServer?(statement: Statement, text: StatementText): boolean;
  /** Set where no transaction covers DDL. */
  readonly journal?: JournalDialect;
}

export interface Databases {
  /** The one that describes the others, which any client may choose as its current one. */
  readonly catalogName: string;
  /** `logical` are the names of the logical databases. May throw a `Refusal`. */
  reach(
    statement: Statement,
    sql: string,
    context: StatementContext,
    logical: readonly string[],
  ): Reach;
}

export interface Reach {
  /** The databases that it names, apart from the server's own. They need not exist. */
  readonly named: readonly string[];
  /** Whether it is about the current database: `needed` if it cannot run without one. */
  readonly current: 'needed' | 'wanted' | undefined;
  /** What it reads of the server's own: `shared` shows other databases, so not all users may. */
  readonly system: 'filtered' | 'shared' | undefined;
}

export interface Syntax {
  /** Quotes a name if it needs it, or if `always`. */
  identifier(name: string, always?: boolean): string;
  placeholder(index: number): string;
  /** A parameter that is used twice is sent once. */
  readonly numberedPlaceholders: boolean;
  readonly maxIdentifierBytes: number;
  /** TRUNCATE takes several tables. */
  readonly truncatesLists: boolean;
  /** A clock function's value at a fixed time, where no setting can stop the clock. */
  fixedClock?(call: Call, microseconds: number, precision: string | undefined): string;
  /** A query that returns these rows of text. */
  textTable(columns: readonly string[], rows: readonly (readonly string[])[]): string;
}

/** Statements that Shardloom sends on its own account. */
export interface Statements {
  /** Fails if the open transaction could not commit, as far as can be told without committing. */
  readonly checkCommit: string;
  /** SET CONSTRAINTS for whichever of these the server has. Each is a name after its qualifiers. */
  setConstraints?(names: readonly (readonly string[])[], deferred: boolean): string;
  /** Gives the time that clock functions have now, in microseconds since 1970. */
  readonly transactionTime: string;
  /** Makes the connection forget what it last drew from each sequence. */
  readonly forgetDrawn?: string;
  /** Gives `Completion.found` for the last query. */
  readonly foundRows?: string;
  /** Releases table locks that outlast transactions. */
  readonly unlockTables?: string;
  /** Waits for DDL on these tables to end, and keeps more from starting until the commit. With `pages`. */
  holdTables?(tables: readonly { readonly schema: string; readonly name: string }[]): string;
}

export interface SchemaDialect {
  /** The built-in routines, collations and so on may be taken from `previous`. */
  read(
    run: RunQuery,
    previous: SourceCatalog | undefined,
    logicalDatabase: string,
  ): Promise<SourceCatalog>;
  /** Statements that keep other proxies from adopting the same database meanwhile, and let them. */
  readonly adoptionLock: { readonly take: string; readonly release: string };
  /** Reads a shell's model by `run`, and writes the statements that make the shell at home. */
  defineShell(run: RunQuery, shell: MissingShell): Promise<ShellSql>;
  /** Renames an index or sequence whose name is unique in its schema. */
  renameRelation?(schema: string, name: string, to: string): string;
  /** Moves home's sequences past the numbers that the nodes have had from elsewhere. */
  raiseSequences?(
    runOn: (dataSource: string) => RunQuery,
    home: { readonly dataSource: string; readonly catalog: SourceCatalog },
    tables: readonly StoredTable[],
  ): Promise<void>;
  /** Whether the values that a key keeps under this type would be the same keys as now. */
  routesAlike(column: TableColumn, type: TypeName, text: TextOptions | undefined): boolean;
  /** A statement that fails if the new definition would have the server replace a stored value. */
  guardValues?(
    table: string,
    column: TableColumn,
    definition: ColumnDefinition,
  ): string | undefined;
  /** A statement that does nothing, to run in place of an ALTER TABLE that nodes must be spared. */
  insteadOf?(statement: AlterTable): string | undefined;
  /** Where ANALYZE and its kin report failure in rows: throws the first that is there. */
  readonly verifyReport?: (rows: TextRows) => void;
}
