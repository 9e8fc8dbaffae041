import type { Statement } from '@shardloom/ast';
import type { AdminStatement, DataMap } from './admin.ts';
import type { Planning } from './analysis.ts';
import type { BackEnd } from './backend.ts';
import type { BoundStatement } from './bound.ts';
import type { Logger, Mistake, RuleConfig } from './config.ts';
import type { Detours } from './detours.ts';
import type { Dialect } from './dialect.ts';
import type { Identity } from './live.ts';
import type { Catalog, LogicalTable, Placement } from './metadata.ts';
import type { RouteStep, Token } from './plan.ts';
import type { ResultStream } from './results.ts';
import type { FrontEnd } from './session.ts';
import type { StatementContext } from './stages.ts';
import type { TransactionManager } from './transactions.ts';
import type { Disguise, Translation } from './translation.ts';
import type { Key } from './values.ts';

export const spiVersion = 1;

export interface Plugin {
  readonly name: string;
  /** The version of these interfaces that it was written for. */
  readonly spi: number;
  readonly feature?: Feature;
  readonly services?: readonly Provided[];
  readonly statements?: readonly AdminStatement[];
}

export function definePlugin(plugin: Plugin): Plugin {
  return plugin;
}

/** A rule, and the decorators that carry it out in the databases that configure it. */
export interface Feature {
  /** The YAML tag, without the `!`. */
  readonly tag: string;
  /** Decorators run in ascending priority. No two features may share one. */
  readonly priority: number;
  create?(rule: RuleConfig, context: FeatureContext): Decorators;
  /** Comes before any `create`, and so sees the data sources as they are configured. */
  detours?(rule: RuleConfig, context: FeatureContext): Detours;
  /** Decorators for a database that has no such rule. Most features have none. */
  implied?(context: FeatureContext): Decorators;
  /** What changing the rule does to stored rows. A database that has no such rule gives `{}`. */
  strands?(before: DataMap, after: DataMap): Stranding;
}

/** Names of tables. A change of a table's nodes is noticed without being listed. */
export interface Stranding {
  /** Their rows may belong on other nodes than before, so each row's place is checked. */
  readonly moved?: readonly string[];
  /** Their stored values would be read in another way, so they have to be empty. */
  readonly recoded?: readonly string[];
}

export interface FeatureContext {
  /** A group of `Detours` stands here in place of its members. */
  readonly dataSources: readonly string[];
  /** Other names that a rule may use for one of them: a group of `Alternates` has its main member's. */
  readonly aliases?: ReadonlyMap<string, string> | undefined;
  /** Where the configuration is, for the paths in it. */
  readonly folder: string;
  readonly dialect: Dialect;
  readonly services: Services;
  readonly logger: Logger;
  /** Unset in a process that has no peers. */
  readonly identity?: Identity | undefined;
}

/** The hooks run once for a statement's shape; only what they return runs on each execution. */
export interface Decorators {
  /** The source for shells and for tables that no rule places. */
  readonly home?: string | undefined;
  /** The tables that this rule places, by name. */
  readonly placements?: ReadonlyMap<string, Placement>;
  /** Blames the rule when it places a table that another has placed. */
  readonly mistake?: Mistake;
  /**
   * By table, the columns whose values must pass through `translate`, all in lower case. The kernel
   * refuses whatever would reach them unseen, and shows no server an untranslated statement.
   */
  readonly confidential?: ReadonlyMap<string, readonly string[]>;
  /** For `shardloom check`: where one of those tables, as it is stored, does not suit the rule. */
  faultsIn?(table: LogicalTable): string[];
  readonly disguises?: readonly Disguise[];
  /** For a client's own query or write, bound with the disguises on. May throw a `Refusal`. */
  translate?(planning: Planning): Translation | undefined;
  /** The same for DDL and other commands, whose text is `sql`. */
  translateCommand?(
    statement: Statement,
    sql: string,
    context: StatementContext,
  ): Pick<Translation, 'tokens' | 'restate'> | undefined;
  /** `statement` is unset for DDL and the like, which arrive with their units chosen. */
  route?(statement: BoundStatement | undefined, catalog: Catalog): RouteStep | undefined;
  /**
   * The positions among a partitioned table's nodes where a row belongs, given its value for each
   * of the placement's `keys`. Unset if this rule does not place the table or cannot tell.
   */
  locate?(table: LogicalTable, keys: readonly Key[]): ReadonlySet<number> | undefined;
  rewrite?(statement: BoundStatement, catalog: Catalog): readonly Token[];
  result?(statement: BoundStatement, catalog: Catalog): ResultStep | undefined;
}

export type ResultStep = (merged: ResultStream) => ResultStream;

/** A kind of service, such as sharding algorithms. Kinds are told apart by name. */
export interface ServiceKind<Service> {
  readonly name: string;
  /** Offers an implementation for the `type:` that configuration names, whatever its case. */
  provide(type: string, service: Service): Provided;
}

export interface Provided {
  readonly kind: string;
  readonly type: string;
  readonly service: unknown;
}

export function defineServiceKind<Service>(name: string): ServiceKind<Service> {
  return { name, provide: (type, service) => ({ kind: name, type, service }) };
}

export interface Services {
  find<Service>(kind: ServiceKind<Service>, type: string): Service | undefined;
  types(kind: { readonly name: string }): string[];
}

export const dialects = defineServiceKind<Dialect>('dialect');
export const frontEnds = defineServiceKind<FrontEnd>('front end');
export const backEnds = defineServiceKind<BackEnd>('back end');
export const transactionManagers = defineServiceKind<TransactionManager>('transaction manager');
/** Lists the names that an expression such as `ds_${0..3}` stands for, or throws an `Error`. */
export const nameLists = defineServiceKind<(expression: string) => string[]>('name list');
