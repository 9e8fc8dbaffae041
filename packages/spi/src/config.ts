import type { DataMap } from './admin.ts';
import type { ConfigError, ConfigPath } from './errors.ts';

export interface DatabaseConfig {
  readonly name: string;
  /** Where its file is. Unset means the working directory. */
  readonly folder?: string;
  /** In the order written, which decides the home source and the layout of auto tables. */
  readonly dataSources: readonly DataSourceConfig[];
  readonly rules: readonly RuleConfig[];
}

export interface DataSourceConfig {
  readonly name: string;
  /** It may hold a password, so it never goes into a message. */
  readonly url: string;
  readonly username: string | undefined;
  readonly password: string | undefined;
  readonly pool: PoolConfig;
  /** A database that is registered, but holds no table and gets no statement until a rule names it. */
  readonly spare?: boolean | undefined;
  /** For a source that is no database: its `props`, with `flavor` among them, and those of single tables. */
  readonly props?: Readonly<Record<string, string>>;
  readonly tables?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** For the back end to name the URL's parameters that it has no use for. */
  readonly ignoreParameters?: (names: readonly string[]) => void;
  /** Paths start at this data source. */
  readonly mistake: Mistake;
}

export interface PoolConfig {
  readonly maxSize: number;
  readonly minSize: number;
  /** Bounds both connecting and waiting for a free connection. */
  readonly acquireTimeoutMs: number;
  /** Zero means never, here and in `maxLifetimeMs`. */
  readonly idleTimeoutMs: number;
  readonly maxLifetimeMs: number;
}

/** One entry under `rules:`, which only the plugin that owns its tag understands. */
export interface RuleConfig {
  /** Without the `!`. */
  readonly tag: string;
  /** The entry as plain data, with its placeholders filled. */
  readonly data: DataMap;
  /** The entry, checked against a schema. Throws a `ConfigError` if it does not fit. */
  read<Rule>(schema: Schema<Rule>): Rule;
  /** Lists those of these keys that the rule has among the settings that have no effect. */
  ignore(keys: readonly string[]): void;
  /** Paths start at this rule. */
  readonly mistake: Mistake;
}

/** Makes an error that names file, line and key, and with `unknown` the nearest spelling. */
export type Mistake = (
  path: ConfigPath,
  problem: string,
  unknown?: { readonly word: string; readonly known: Iterable<string> },
) => ConfigError;

/** The part of the Standard Schema interface that is needed here; any zod schema fits. */
export interface Schema<Output> {
  readonly '~standard': {
    readonly validate: (value: unknown) => Validation<Output> | Promise<Validation<Output>>;
  };
}

export type Validation<Output> =
  | { readonly value: Output; readonly issues?: undefined }
  | {
      readonly issues: readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[];
    };

export interface KernelProps {
  /** Log each logical statement and the physical ones that it becomes. */
  readonly sqlShow: boolean;
  /** Refuse DDL that declares what shards cannot enforce, rather than warn. */
  readonly strictSchema: boolean;
  /** The most that one federated statement may fetch from the shards. */
  readonly maxStagedBytes: number;
  /** The most that one statement's merge may hold. Unset means `defaultMaxMergeBytes`. */
  readonly maxMergeBytes?: number | undefined;
  /** The dialect that clients speak. Unset means that of the first data source that has one. */
  readonly protocol?: string | undefined;
  /** The type of a transaction manager. Unset means XA where the servers allow it. */
  readonly transaction?: { readonly type: string; readonly mistake: Mistake } | undefined;
}

export interface User {
  readonly name: string;
  /** An address or host name, or `%` for any. */
  readonly host: string;
  readonly password: string;
  readonly admin: boolean;
  /** The authenticator's `type`, such as `MD5`; unset leaves the choice to the front end. */
  readonly authentication: string | undefined;
  /** Unset means all. */
  readonly databases: readonly string[] | undefined;
}

export interface Logger {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}
