import type { Logger, RuleConfig } from './config.ts';
import type { RouteUnit } from './plan.ts';
import { defineServiceKind } from './plugin.ts';
import type { ResultStream } from './results.ts';
import type { FrontEndHost } from './session.ts';

/**
 * Hears what the kernel does for one session. A client's statement may pass through each step many
 * times, as its fills and fragments do. No method may throw, and each gives back what behaves as it was given.
 */
export interface Probe {
  /** The plan cache has been asked. */
  lookedUp(found: boolean): void;
  /** These steps never overlap: each lasts until the next, a unit, or `leave`. */
  enter(step: 'parse' | 'route' | 'rewrite' | 'connect'): void;
  leave(): void;
  routed(database: string, units: number): void;
  /** `dataSource` is the one reached, where the unit names a group. */
  unit(dataSource: string, unit: RouteUnit, stream: ResultStream): ResultStream;
  merge(stream: ResultStream): ResultStream;
  /** The work that fetches a federated statement's fragments. */
  federate<Result>(work: () => Promise<Result>): Promise<Result>;
  /** A transaction is ending on one data source or more. */
  ending(verdict: 'commit' | 'rollback', sources: number, work: Promise<void>): Promise<void>;
}

export interface PoolUsage {
  readonly dataSource: string;
  readonly maxSize: number;
  readonly busy: number;
  readonly idle: number;
  /** Clients in its queue. */
  readonly waiting: number;
  /** Its server has stopped answering. */
  readonly silent: boolean;
}

export interface ExecutorUsage {
  readonly pools: readonly PoolUsage[];
  /** Clients that wait for a turn to begin a transaction, or to use several sources. */
  readonly waiting: number;
}

export interface DatabaseUsage extends ExecutorUsage {
  readonly name: string;
  readonly cachedPlans: number;
}

export interface ObserverHost {
  readonly logger: Logger;
  /** The name of the dialect that clients speak. */
  readonly dialect: string;
  /** Reads only what is in memory. */
  usage(): readonly DatabaseUsage[];
  isReady(): boolean;
  /** Opens a session with the `probe` that it is given. */
  readonly openSession: FrontEndHost['openSession'];
}

/** Watches one proxy process. */
export interface Observer {
  /** Takes the place of the host's. */
  readonly openSession: FrontEndHost['openSession'];
  /** Comes after the last session has closed. It never rejects. */
  close(): Promise<void>;
}

/** The `telemetry` block of the global configuration. */
export type ObserverConfig = Pick<RuleConfig, 'read' | 'mistake'>;

/** Throws on any mistake in the configuration, and gives the step that starts. */
export type ConfigureObserver = (
  config: ObserverConfig,
) => (host: ObserverHost) => Promise<Observer>;

export const observers = defineServiceKind<ConfigureObserver>('observer');
