import type { Logger, Mistake } from './config.ts';
import { defineServiceKind } from './plugin.ts';
import type { Props } from './props.ts';

/** Where proxies keep their rules and find each other. Its service type is a `mode.repository.type`. */
export type OpenRegistry = (props: Props, context: RegistryContext) => Promise<Registry>;

export interface RegistryContext {
  /** Paths start at `props`. */
  readonly mistake: Mistake;
  readonly folder: string;
  readonly logger: Logger;
  /** To be called soon after anyone's write. A call too many or too few costs only time. */
  readonly onChange: () => void;
}

/** A few keys with values. Neither method may wait for more than seconds. */
export interface Registry {
  /** All entries at one moment, with every write that had been acknowledged before the call. */
  read(): Promise<Entries>;
  /**
   * Does all of it or nothing, and gives true only for all. After a rejection it may have done either, and
   * so after false, since it may have tried twice.
   */
  write(change: RegistryWrite): Promise<boolean>;
  /** Leased entries go at once. */
  close(): Promise<void>;
}

export type Entries = ReadonlyMap<string, { readonly value: string; readonly revision: number }>;

export interface RegistryWrite {
  /** The revision that each of these keys must have. One that is absent has 0. */
  readonly when?: Readonly<Record<string, number>>;
  /** A `leased` entry goes by itself when its writer has died or lost touch. */
  readonly put?: readonly {
    readonly key: string;
    readonly value: string;
    readonly leased: boolean;
  }[];
  readonly remove?: readonly string[];
}

export const registries = defineServiceKind<OpenRegistry>('registry');

/** The `mode` of `global.yaml`. */
export interface Mode {
  readonly type: 'Standalone' | 'Memory' | 'Cluster';
  /** The type of a registry, in a cluster. */
  readonly repository: string;
  readonly props: Props;
  /** At start-up, the files replace what the registry has. */
  readonly overwrite: boolean;
  /** Paths start at `repository`. */
  readonly mistake: Mistake;
}
