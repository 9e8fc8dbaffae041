import type { Placement } from './metadata.ts';

// DistSQL. A plugin lists its statements, and each reads or edits a database's configuration as data.

/** Configuration as it is written: every scalar is text, and placeholders are not filled. */
export type Data = string | null | Data[] | DataMap;

export interface DataMap {
  [key: string]: Data | undefined;
}

/** What a `database-*.yaml` holds. */
export interface DatabaseDocument {
  readonly name: string;
  readonly dataSources: Record<string, DataMap>;
  /** By tag, without the `!`. */
  readonly rules: Record<string, DataMap>;
}

export interface AdminStatement {
  /** The words that it starts with, in upper case. The longest that fit are chosen. */
  readonly keywords: string;
  /** SQL has it too, so the database gets it if the user is no admin or `read` rejects it. */
  readonly shared?: boolean;
  /** Reads what follows the keywords, and has no other effect. */
  read(words: Words): AdminAction;
}

/** Throw a `SqlError` from any of these to refuse the statement. */
export type AdminAction =
  /** `FROM database` may follow the statement. Secrets in the document are starred out. */
  | {
      readonly kind: 'show';
      readonly columns: readonly string[];
      rows(document: DatabaseDocument, facts: DatabaseFacts): readonly AdminRow[];
    }
  /** Changes a copy, which takes effect on every proxy if it is valid and strands no row. */
  | { readonly kind: 'edit'; edit(document: DatabaseDocument, facts: DatabaseFacts): void }
  | {
      readonly kind: 'operate';
      /** Unset if it returns no rows. */
      readonly columns?: readonly string[];
      run(operations: Operations): Promise<readonly AdminRow[]> | Promise<void>;
    };

export type AdminRow = readonly (string | number | boolean | null | undefined)[];

export interface DatabaseFacts {
  /** The name of the one that clients speak. */
  readonly dialect: string;
  /** Those that exist, and those that only a rule names so far. */
  readonly tables: readonly TableFacts[];
  /** The source of shells and of new unsharded tables. Unset if there is no data source. */
  readonly home: string | undefined;
  /** The names that an expression such as `ds_${0..3}` stands for. */
  readonly expand: (expression: string) => string[];
}

export interface TableFacts {
  readonly schema: string;
  readonly name: string;
  readonly exists: boolean;
  readonly placement: Placement;
  readonly columns: readonly string[];
  readonly indexes: readonly string[];
}

/** The rest of a statement. Keywords ignore case, and whatever does not fit throws a syntax error. */
export interface Words {
  /** Takes these words or signs if all come next: `accept('IF NOT EXISTS')`, `accept(',')`. */
  accept(keywords: string): boolean;
  expect(keywords: string): void;
  /** Looks without taking. */
  sees(keywords: string): boolean;
  readonly atEnd: boolean;
  /** A name, a number or a string in any quotes, as it is written. */
  text(): string;
  /** The `= text` after a keyword. */
  value(): string;
  /** One item or more, with commas between. */
  list<Item>(item: () => Item): Item[];
  inParentheses<Item>(item: () => Item): Item;
  /**
   * A list in parentheses of these keywords in any order, each followed by what its function reads.
   * None may come twice, and those in `required` must come.
   */
  options<Read extends object, Key extends keyof Read = never>(
    readers: { readonly [Keyword in keyof Read]: () => Read[Keyword] },
    required?: readonly Key[],
  ): Partial<Read> & Pick<Read, Key>;
  /** The `("key"="value", ...)` after PROPERTIES. */
  properties(): Record<string, string>;
  /** The `(NAME="x", PROPERTIES(...))` after TYPE, in the form that rules have it. */
  algorithm(): { type: string; props?: Record<string, string> };
}

/** What statements can do to the running system as a whole. */
export interface Operations {
  /** The client's current database. Throws if it has chosen none. */
  database(): string;
  databases(): string[];
  facts(database: string): Promise<DatabaseFacts>;
  /** Edits the list of all databases, in the way that an `edit` does one. */
  change(edit: (documents: DatabaseDocument[]) => void | Promise<void>): Promise<void>;
  /** As YAML, with a placeholder for each secret. */
  exportText(database: string): string;
  /** Writes it whole to a new file under the configuration's folder, and gives that file's path. */
  exportFile(database: string, path: string): Promise<string>;
  /** Reads a `database-*.yaml` under the configuration's folder. */
  importFile(path: string): Promise<DatabaseDocument>;
  /** By the name of the prop. */
  variables(): ReadonlyMap<string, string>;
  setVariable(name: string, value: string): Promise<void>;
  /** Has every proxy read the tables anew. */
  refresh(database: string): Promise<void>;
  /** What `global.yaml` says that no statement changes. */
  readonly global: GlobalFacts;
  nodes(): Promise<ComputeNode[]>;
  removeNode(id: string): Promise<void>;
  processes(): Promise<Process[]>;
  inDoubt(): Promise<(InDoubt & { readonly database: string })[]>;
}

export interface GlobalFacts {
  readonly mode: string;
  readonly repository: string;
  readonly transactionType: string | undefined;
  readonly users: readonly {
    readonly name: string;
    readonly host: string;
    readonly admin: boolean;
    readonly databases: readonly string[] | undefined;
  }[];
}

/** One process that serves clients. */
export interface ComputeNode {
  readonly id: string;
  readonly host: string;
  /** Unset for a program that embeds the library. */
  readonly port: number | undefined;
  readonly pid: number;
  readonly workerId: number;
  readonly alive: boolean;
  readonly self: boolean;
}

/** One client's session. */
export interface Process {
  readonly node: string;
  /** What KILL or a cancel request calls it. */
  readonly id: number | undefined;
  readonly user: string;
  readonly address: string | undefined;
  readonly database: string | undefined;
  readonly state: 'active' | 'idle' | 'idle in transaction';
  /** How long it has been in that state. */
  readonly seconds: number;
  /** The running statement, without its literals. */
  readonly statement: string | undefined;
}

/** A branch that is prepared and not yet ended. */
export interface InDoubt {
  readonly transaction: string;
  readonly dataSource: string;
  /** `unknown` while the source that holds the decision cannot be reached. */
  readonly decision: 'committed' | 'aborted' | 'pending' | 'unknown';
}

/** The map under a key, or an empty one. */
export function mapIn(parent: Data | undefined, key: string): DataMap {
  const child = isDataMap(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
  return isDataMap(child) ? child : {};
}

export function isDataMap(data: Data | undefined): data is DataMap {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}
