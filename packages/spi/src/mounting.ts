import type { Driver, Settings } from './backend.ts';
import type { DataSourceConfig, KernelProps } from './config.ts';
import type { Dialect } from './dialect.ts';
import type { Services } from './plugin.ts';
import type { ResultColumn } from './results.ts';
import type { ExecuteOptions, Session, SessionOptions } from './session.ts';
import type { SourceColumn, SourceRow, SourceType } from './sources.ts';
import type { SqlParser } from './stages.ts';
import type { Parameter } from './values.ts';

/** The stage that puts a logical database's sources beside its tables. Throws a `ConfigError`. */
export type Mount = (sources: readonly SourceToMount[], host: MountHost) => Mounted;

export interface SourceToMount {
  readonly config: DataSourceConfig;
  readonly scheme: string;
  /** Set for a database of another dialect. */
  readonly database?: { readonly driver: Driver; readonly dialect: Dialect };
}

export interface MountHost {
  readonly database: string;
  readonly folder: string;
  readonly dialect: Dialect;
  readonly services: Services;
  readonly props: KernelProps;
  parserFor(settings: Settings, server: Settings): SqlParser;
}

export interface Mounted {
  /** A session that also answers for the sources, and for the hint ENGINE, while it is in the database. */
  around(session: Session): Session;
  /** One for a logical database that has nothing but sources. */
  alone(options: SessionOptions): Session;
  close(): Promise<void>;
}

/** What a dialect does with rows that no server of its own has made. */
export interface SourceDialect {
  readonly dividesIntegers: boolean;
  /** The functions and operators that mean something else to an engine. */
  readonly unlike: RegExp;
  /** What to announce where there is no server. */
  readonly announced: Settings;
  /** How a result column and its cells go to a client. A description has no `options`. */
  output(
    column: SourceColumn,
    position: number,
    client: ClientView,
    options?: ExecuteOptions,
  ): OutputColumn;
  /** The nearest type to a result column's. */
  typeOf(column: Pick<ResultColumn, 'type'>): SourceType['name'];
  parameterType(type: SourceType | undefined): number;
  /** Gives nothing for a type that it cannot read. */
  parameter(parameter: Parameter, client: ClientView): Constant | undefined;
  /** As `information_schema` and CREATE TABLE have it. */
  typeName(type: SourceType): string;
  /** A query in parentheses that returns these rows. */
  table(columns: readonly SourceColumn[], rows: readonly SourceRow[], client: ClientView): string;
  /** Text as this client would type it, for rules that can read no other form. Unset if it could not. */
  asTyped?(text: string, client: ClientView): string | undefined;
  /** For a database of this dialect that is read as a source. */
  readonly reading: {
    /** Makes a new connection's values read as `SourceRow` has them. */
    readonly prelude: readonly string[];
    readonly currentSchema: string;
    /** Wraps a column of a type that `information_schema` names so, if its own text will not do. */
    select(column: string, dataType: string): string;
  };
}

export type ClientView = Pick<Session, 'settings' | 'serverSettings'>;

export interface OutputColumn {
  readonly column: ResultColumn;
  readonly encode: (text: string) => Buffer;
}

export type Constant =
  | { readonly kind: 'null' }
  | { readonly kind: 'number' | 'boolean' | 'text'; readonly text: string };
