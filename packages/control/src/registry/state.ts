import { randomUUID } from 'node:crypto';
import { ConfigError, messageOf, type DatabaseDocument } from '@shardloom/spi';

/** The version of what is kept in a registry, and in the file of a standalone proxy. */
export const format = 1;

/** All that DistSQL can change. */
export interface Contents {
  databases: DatabaseDocument[];
  /** Props, by their names in `global.yaml`. */
  variables: Record<string, string>;
}

export interface State extends Contents {
  readonly format: typeof format;
  /** No two versions share one. */
  readonly id: string;
  /** How many changes lie behind it. Only a registry that has lost data goes back. */
  readonly changes: number;
}

export function stateOf({ databases, variables }: Contents, changes: number): State {
  return { format, id: randomUUID(), changes, databases, variables };
}

export function parseStored(text: string, place: string): Contents {
  let stored: (Contents & { readonly format?: unknown }) | null;
  try {
    stored = JSON.parse(text) as typeof stored;
  } catch (error) {
    // The parser's message quotes the text, which holds passwords.
    const position = /position \d+/.exec(messageOf(error));
    throw new ConfigError(`${place}: it is not valid JSON${position ? `, at ${position[0]}` : ''}`);
  }
  if (stored?.format !== format)
    throw new ConfigError(
      `${place}: it has format ${String(stored?.format)}, and only ${format} is known`,
    );
  const flaw = flawIn({ ...stored });
  if (flaw === undefined) return stored;
  throw new ConfigError(`${place}: it is damaged, at "${flaw}"`);
}

type Unchecked = Partial<Record<string, unknown>>;

function isMap(value: unknown): value is Unchecked {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What is inside a data source or a rule is checked when it is read as a configuration. */
function flawIn({ databases, variables, dropped = [] }: Unchecked): string | undefined {
  const holdsMaps = (value: unknown): boolean => isMap(value) && Object.values(value).every(isMap);
  const isDocument = (each: unknown): boolean =>
    isMap(each) && typeof each.name === 'string' && [each.dataSources, each.rules].every(holdsMaps);
  if (!Array.isArray(databases) || !databases.every(isDocument)) return 'databases';
  if (!isMap(variables)) return 'variables';
  return Array.isArray(dropped) ? undefined : 'dropped';
}
