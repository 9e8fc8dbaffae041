import { isDeepStrictEqual } from 'node:util';
import type { DatabaseConfig, DatabaseDocument, KernelProps } from '@shardloom/spi';
import { ConfigError } from '@shardloom/spi';
import type { Contents } from '../registry/state.ts';

/** What the files say, and how the same is read from elsewhere. Each function may throw a `ConfigError`. */
export interface Files {
  readonly folder: string;
  readonly databases: readonly DatabaseConfig[];
  /** One for each of `databases`. */
  readonly documents: readonly DatabaseDocument[];
  read(document: DatabaseDocument): DatabaseConfig;
  /** The path starts at `folder`. */
  load(path: string): Promise<DatabaseDocument>;
  yamlOf(document: DatabaseDocument): string;
  propsWith(variables: Readonly<Record<string, string>>): KernelProps;
  variablesOf(props: KernelProps): ReadonlyMap<string, string>;
}

export interface Read {
  readonly documents: readonly DatabaseDocument[];
  readonly databases: readonly DatabaseConfig[];
  readonly props: KernelProps;
}

/** A database that is as in `known` keeps its object, by which the kernel knows to leave it alone. */
export function readContents(
  { databases: documents, variables }: Contents,
  files: Files,
  known: Omit<Read, 'props'> = files,
): Read {
  const databases = documents.map((document) => {
    const at = known.documents.findIndex((each) => isSame(each, document));
    return known.databases[at] ?? files.read(document);
  });
  return { documents, databases, props: files.propsWith(variables) };
}

/** The order of data sources counts, too. */
export function isSame(one: DatabaseDocument, other: DatabaseDocument): boolean {
  return one.name === other.name && JSON.stringify(one) === JSON.stringify(other);
}

/**
 * The order of data sources decides where rows go, and a document cannot keep that of names which are
 * numbers. So those that stay must be in the order that they had, and before any new one.
 */
export function requireOrder({ name, dataSources }: DatabaseConfig, next: DatabaseDocument): void {
  const names = Object.keys(next.dataSources);
  const kept = dataSources.map((source) => source.name).filter((each) => names.includes(each));
  if (isDeepStrictEqual(names.slice(0, kept.length), kept)) return;
  throw new ConfigError(
    `the data sources of database "${name}" would change their order, which decides where rows go; give none a number for its name`,
  );
}
