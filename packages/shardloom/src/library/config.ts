import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadConfig, parseConfig, type Configuration } from '@shardloom/config';
import { ConfigError } from '@shardloom/spi';
import { owner } from './defaults.ts';
import type { Rules } from './rules.ts';

/** What `global.yaml` holds, and under `databases` what each `database-*.yaml` does. */
export interface Config {
  readonly databases: Readonly<Record<string, LogicalDatabase>>;
  readonly props?: Readonly<Record<string, string | number | boolean>>;
  readonly transaction?: { readonly defaultType: string };
  /** Needed only for the option `user`. */
  readonly authority?: object;
  /** Unset means that what DistSQL changes lasts until `close`. */
  readonly mode?: {
    readonly type: string;
    readonly repository?: { readonly type: string; readonly props?: Config['props'] };
    readonly overwrite?: boolean;
  };
  /** Package names or paths. */
  readonly plugins?: readonly string[];
  /** What relative paths start from. Unset means the working directory. */
  readonly directory?: string;
}

export interface LogicalDatabase {
  readonly dataSources: Readonly<Record<string, DataSource>>;
  readonly rules?: Rules;
}

export interface DataSource {
  readonly url: string;
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly maxPoolSize?: number;
  readonly minPoolSize?: number;
  readonly connectionTimeoutMilliseconds?: number;
  readonly idleTimeoutMilliseconds?: number;
  readonly maxLifetimeMilliseconds?: number;
  /** For a folder of files. */
  readonly flavor?: string;
  readonly props?: Readonly<Record<string, string | number | boolean>>;
  readonly tables?: Readonly<Record<string, Readonly<Record<string, string | number | boolean>>>>;
}

export interface Read {
  readonly configuration: Configuration;
  /** Throws an error again, in the terms in which the configuration was given. */
  readonly explain: (error: unknown) => never;
}

export async function readConfig(config: string | URL | Config): Promise<Read> {
  if (typeof config !== 'string' && !(config instanceof URL)) return fromObject(config);
  return {
    configuration: await loadConfig(config instanceof URL ? fileURLToPath(config) : config),
    explain(error) {
      throw error;
    },
  };
}

/** The object becomes the files that it stands for, so that one reader checks both. */
function fromObject(config: Config): Read {
  if (
    !isRecord(config) ||
    !isRecord(config.databases) ||
    Object.keys(config.databases).length === 0
  )
    throw new ConfigError('config: give a folder, or an object with at least one of "databases"');
  const { databases, directory = '.', mode = { type: 'Memory' }, ...global } = config;
  const authority = global.authority ?? { users: [{ user: owner.name, password: '' }] };
  const files: Record<string, string> = { 'global.yaml': yamlOf({ ...global, authority, mode }) };
  const places = new Map([['global.yaml', 'config']]);
  for (const [databaseName, database] of Object.entries(databases)) {
    const file = `database-${String(places.size).padStart(4, '0')}.yaml`;
    const place = `config.databases.${databaseName}`;
    places.set(file, place);
    if (!isRecord(database) || !isRecord(database.rules ?? {}))
      throw new ConfigError(`${place}: expected { dataSources, rules: { SHARDING: ... } }`);
    const { rules = {}, ...rest } = database;
    const tagged = Object.entries(rules).flatMap(([tag, rule]) =>
      rule ? `!${encodeURIComponent(tag)} ${jsonOf(rule)}` : [],
    );
    files[file] = `${yamlOf({ ...rest, databaseName })}rules: [${tagged.join(', ')}]\n`;
  }

  const reword = (text: string): string =>
    text.replace(/([\w-]+\.yaml)(:\d+)?/g, (whole, file: string) => places.get(file) ?? whole);
  function explain(error: unknown): never {
    throw error instanceof ConfigError ? new ConfigError(reword(error.message)) : error;
  }
  try {
    const parsed = parseConfig(files, resolve(directory));
    return { configuration: { ...parsed, warnings: () => parsed.warnings().map(reword) }, explain };
  } catch (error) {
    return explain(error);
  }
}

function yamlOf(fields: object): string {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)}: ${jsonOf(value)}\n`)
    .join('');
}

function jsonOf(value: unknown): string {
  return JSON.stringify(value, (_, each: unknown) =>
    typeof each === 'bigint' ? String(each) : each,
  );
}

function isRecord(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
