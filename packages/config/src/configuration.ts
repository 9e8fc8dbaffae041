import { ConfigError, type DatabaseConfig, type DatabaseDocument } from '@shardloom/spi';
import { noUsers } from './authority.ts';
import { describe } from './document.ts';
import { fillPlaceholders, type Environment } from './environment.ts';
import { readGlobal, type GlobalConfig } from './global.ts';
import { Remarks } from './remarks.ts';
import { Section } from './section.ts';
import { childOf, type Tree } from './tree.ts';
import { parseYaml } from './yaml.ts';

export interface Configuration extends GlobalConfig {
  /** What relative paths start from. */
  readonly directory: string;
  /** In the order of their files' names. */
  readonly databases: DatabaseConfig[];
  /** The same as they are written. */
  readonly documents: DatabaseDocument[];
  /** Lines for the caller to log. They are complete once the back ends have read their URLs. */
  readonly warnings: () => string[];
}

const globalNames = ['global.yaml', 'server.yaml'];
const protocolKey = 'proxy-frontend-database-protocol-type';
const databaseName = /^(database|config)-.+\.yaml$/;

export function isConfigFile(name: string): boolean {
  return globalNames.includes(name) || databaseName.test(name);
}

/** Reads a folder's files, given by name. Throws a `ConfigError` at the first mistake. */
export function parseConfig(
  files: Readonly<Record<string, string>>,
  directory: string,
  environment: Environment = process.env,
): Configuration {
  const names = Object.keys(files).sort();
  const nearMisses = names.flatMap(nearMiss);
  const remarks = new Remarks();
  for (const message of nearMisses) remarks.warn(message);
  const missing = (problem: string): ConfigError =>
    new ConfigError([`${directory}: ${problem}`, ...remarks.lines()].join('\n'));
  const parse = (name: string): Tree | undefined => parseYaml(name, files[name] ?? '');

  const owners = new Map<string, string>();
  const described = names.flatMap((name) => {
    const tree = databaseName.test(name) ? parse(name) : undefined;
    if (!tree) return [];
    const database = describe(name, tree, directory, environment, remarks);
    const owner = owners.get(database.config.name.toLowerCase());
    if (owner)
      throw Section.root(name, tree, remarks).mistake(
        ['databaseName'],
        `already defined in ${owner}`,
      );
    owners.set(database.config.name.toLowerCase(), name);
    return database;
  });

  const [globalName = 'global.yaml', shadowed] = globalNames.filter((name) => name in files);
  if (shadowed) remarks.warn(`${shadowed}: not read, because there is a ${globalName}`);
  const global = parse(globalName);
  // With a registry or a protocol named, the databases may be meant to come from DistSQL.
  const mayBeEmpty =
    nearMisses.length === 0 &&
    (childOf(global, 'mode') ?? childOf(childOf(global, 'props'), protocolKey)) !== undefined;
  if (described.length === 0 && !mayBeEmpty)
    throw missing('no database is defined; add a database-NAME.yaml, or a mode to begin with none');
  if (!global) throw missing(`${globalName} is missing or empty: authority.users ${noUsers}`);
  const filled = fillPlaceholders(globalName, global, environment);
  return {
    directory,
    databases: described.map(({ config }) => config),
    documents: described.map(({ document }) => document),
    ...readGlobal(Section.root(globalName, filled, remarks), directory),
    warnings: () => remarks.lines(),
  };
}

function nearMiss(name: string): string[] {
  const meant = name
    .replace(/\.ya?ml$/i, '.yaml')
    .replace(/^[a-z]+/i, (word) => word.toLowerCase());
  return meant !== name && isConfigFile(meant) ? [`${name}: not read; rename it to ${meant}`] : [];
}
