import type { Fingerprint, LiteralValue, Script, SqlMode, Statement } from '@shardloom/ast';
import type { Adoption } from './adoption.ts';
import type { BoundStatement, Hole } from './bound.ts';
import type { Settings, TextRows } from './backend.ts';
import type { Dialect, Syntax } from './dialect.ts';
import type { Diagnostic } from './errors.ts';
import type { OpenExecutor } from './execution.ts';
import type { Federate, Fetching } from './federation.ts';
import type { Fill } from './fill.ts';
import type { StepChange } from './journal.ts';
import type { Merge } from './merging.ts';
import type { Mount } from './mounting.ts';
import type { Catalog, Placement, SourceCatalog } from './metadata.ts';
import type { Plan, RouteStep, RouteUnit, Template, Token } from './plan.ts';
import type { Decorators } from './plugin.ts';
import type { OpaqueTraits } from './semantics.ts';
import type { StatementText } from './session.ts';
import type { Disguise } from './translation.ts';

/** What a kernel is handed. A custom build may replace any of them. */
export interface Stages {
  readonly parser: (dialect: string, mode?: SqlMode) => SqlParser;
  readonly bind: Bind;
  readonly fill: (statement: BoundStatement, context: StatementContext) => Fill | undefined;
  readonly route: CompileRoute;
  readonly plan: Planner;
  /** Without it, what the planner defers is refused. */
  readonly federate?: Federate | undefined;
  /** Without it, a data source has to be a database. */
  readonly mount?: Mount | undefined;
  readonly rewrite: CompileTemplate;
  readonly openExecutor: OpenExecutor;
  readonly merge: Merge;
  readonly catalog: CatalogStage;
}

export interface SqlParser {
  /** Throws a `SqlError`. */
  parse(sql: string): Script;
  fingerprint(sql: string): Fingerprint;
  readLiteral(text: string): LiteralValue;
  /** The same text and positions, with executable comments opened or blanked out. */
  openComments(sql: string): string;
  /** Where the first statement stops, and where the next starts if there is one. */
  firstStatement(sql: string): { readonly stop: number; readonly next: number | undefined };
}

/** Everything but the statement that a cached plan depends on. */
export interface StatementContext {
  /** The logical database's name. */
  readonly database: string;
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  readonly parser: SqlParser;
  readonly searchPath: readonly string[];
  /** What the home source announces. */
  readonly server: Settings;
  /** As in `Filled`, for a statement that a fill has made. */
  readonly fresh?: readonly string[] | undefined;
  /** Set for a fragment of a federated statement. */
  readonly fetching?: Fetching | undefined;
  /** As in `Federated`. */
  readonly held?: boolean | undefined;
}

export type Bind = (
  statement: Statement,
  text: StatementText,
  context: StatementContext,
) => BoundStatement;

/** The step that it returns never gives an empty route. */
export type CompileRoute = (
  decorators: readonly Decorators[],
  statement: BoundStatement | undefined,
  catalog: Catalog,
) => RouteStep;

/** One statement has a plan for each variant, since its values decide how many units it has. */
export interface Variant {
  readonly units: 'one' | 'many';
  /** It runs somewhere other than on the one connection whose clock the transaction goes by. */
  readonly fixClock: boolean;
}

/** Throws a `Refusal` if no tier is exact. */
export type Planner = (
  statement: BoundStatement,
  variant: Variant,
  context: StatementContext,
) => Plan;

export type CompileTemplate = (
  sql: string,
  holes: readonly Hole[],
  tokens: readonly Token[],
  syntax: Syntax,
) => Template;

/** What the rules say of a database, before any server is asked. */
export interface Layout {
  readonly home: string;
  readonly placements: ReadonlyMap<string, Placement>;
  readonly disguises?: readonly Disguise[];
  /** Every table is taken for what it is, shells and Shardloom's own included. */
  readonly bare?: boolean;
}

export type SourceCatalogs = ReadonlyMap<string, SourceCatalog>;

export interface CatalogStage {
  build(sources: SourceCatalogs, layout: Layout, dialect: Dialect): Catalog;
  /** What home needs before it can speak for the tables that exist already. */
  adoption(sources: SourceCatalogs, layout: Layout, dialect: Dialect): Adoption;
  /** Plans DDL and other commands. With `strict`, what would be a warning is a `Refusal`. */
  planCommand(statement: Statement, context: StatementContext, strict: boolean): CommandPlan;
}

export interface CommandPlan extends Pick<OpaqueTraits, 'changesSchema' | 'standalone' | 'effect'> {
  /** The first runs alone and answers the client, so that errors speak of logical names. */
  readonly steps: readonly CommandStep[];
  readonly warnings: readonly Diagnostic[];
  /** What it sets off on the server, as `Catalog.codeBehind` gives it. */
  readonly code?: readonly string[];
  /** Distributed tables whose shared counter has to be worked out anew from their nodes. */
  readonly restarts?: readonly string[];
}

export interface CommandStep {
  readonly unit: RouteUnit;
  readonly tokens: readonly Token[];
  readonly prelude?: readonly string[];
  /** Set if it is DDL that must not stay half applied. */
  readonly change?: StepChange | undefined;
  /** It works on a part of a table, so the rows that it counts add up with the other parts'. */
  readonly partial?: boolean;
  /** It reports failure in its rows, which the client does not see. This throws what they report. */
  readonly verify?: ((rows: TextRows) => void) | undefined;
}
