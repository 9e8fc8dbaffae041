import type { Diagnostic, Entries, Process, RegistryWrite } from '@shardloom/spi';
import { parseStored, type State } from './state.ts';

// What proxies keep in a registry. Each value is JSON.

export const keys = {
  state: 'state',
  /** Holds the next worker id, and is written by whoever joins. */
  roster: 'roster',
  turn: 'turn',
  member: (id: string): string => `members/${id}`,
  alive: (id: string): string => `alive/${id}`,
  call: (id: string): string => `calls/${id}`,
  answer: (call: string, member: string): string => `answers/${call}/${member}`,
};

/** It stays after its process has died, since silence cannot be told from a broken network. */
export interface Member {
  readonly id: string;
  readonly host: string;
  readonly pid: number;
  readonly workerId: number;
  readonly listening?: Listening;
}

export interface Listening {
  readonly host: string;
  readonly port: number;
  /** Which of the processes that share the port. */
  readonly worker: number;
}

/** The right to run DDL or to change the state. */
export interface Turn {
  readonly id: string;
  readonly holder: string;
  readonly purpose: 'ddl' | 'change';
}

export type Request =
  | { readonly kind: 'prepare'; readonly turn: string; readonly state: State }
  | { readonly kind: 'pause'; readonly turn: string; readonly drain: boolean }
  | { readonly kind: 'ddl'; readonly turn: string; readonly ddl: string }
  | { readonly kind: 'refresh'; readonly database: string; readonly ddl?: string }
  | { readonly kind: 'roll' }
  | { readonly kind: 'processes' };

export interface Call {
  readonly id: string;
  readonly from: string;
  readonly to: readonly string[];
  readonly request: Request;
}

export interface Answer {
  readonly call: string;
  readonly from: string;
  readonly error?: Diagnostic;
  readonly processes?: readonly Process[];
  /** How many more there are than would fit. */
  readonly unlisted?: number;
}

/** The registry at one moment. */
export interface View {
  readonly state: State | undefined;
  readonly nextWorkerId: number | undefined;
  readonly turn: Turn | undefined;
  readonly members: readonly Member[];
  readonly calls: readonly Call[];
  readonly answers: readonly Answer[];
  readonly isAlive: (id: string) => boolean;
  readonly revision: (key: string) => number;
}

export function viewOf(entries: Entries, previous?: View): View {
  const one = (key: string): unknown => JSON.parse(entries.get(key)?.value ?? 'null') ?? undefined;
  const all = (prefix: string): unknown[] =>
    [...entries.keys()].filter((key) => key.startsWith(prefix)).map(one);
  const stored = entries.get(keys.state);
  const known = previous?.state;
  // It can be large, and is read every second.
  const isKnown = known !== undefined && stored?.value.slice(0, 80).includes(known.id);
  return {
    state: isKnown ? known : stored && (parseStored(stored.value, 'the registry') as State),
    nextWorkerId: one(keys.roster) as number | undefined,
    turn: one(keys.turn) as Turn | undefined,
    members: all(keys.member('')) as Member[],
    calls: all(keys.call('')) as Call[],
    answers: all('answers/') as Answer[],
    isAlive: (id) => entries.has(keys.alive(id)),
    revision: (key) => entries.get(key)?.revision ?? 0,
  };
}

export function entry(
  key: string,
  value: unknown,
  leased: boolean,
): NonNullable<RegistryWrite['put']>[number] {
  return { key, value: JSON.stringify(value), leased };
}

export function nameOf({ id, host, pid, listening }: Member): string {
  return `proxy ${id} (${listening ? `${host}:${listening.port}` : host}, process ${pid})`;
}
