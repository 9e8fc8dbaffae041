import { ConfigError } from '@shardloom/spi';
import type { DriverOptions } from './gateway.ts';

export type Row = Record<string, unknown>;

export interface Summary {
  /** The names of the result's columns, in order. */
  readonly columns: readonly string[];
  /** Rows returned or changed. */
  readonly rowCount: number;
  /** In MySQL, the first id that the statement generated: a string if it is past 2^53. */
  readonly insertId?: number | string;
}

/** Hears of a statement's results. Where the text has several, `start` is called for each. */
export interface Receiver {
  start(): void;
  row(row: Row): void;
}

/** A real driver's connection, which spells parameters and reads values as its users expect. */
export interface Link {
  run(sql: string, params: readonly unknown[] | undefined, receiver: Receiver): Promise<Summary>;
}

export interface Driver {
  /** Added to what `driverOptions` gives. */
  readonly options: object;
  connect(options: DriverOptions): Promise<Link>;
}

/** A driver is loaded when it is first needed, so a program pays for one at most. */
const drivers: Readonly<Record<string, Driver>> = {
  postgresql: {
    // PGSSLMODE must not apply, and an idle pool's timers must not keep the process alive.
    options: { ssl: false, allowExitOnIdle: true },
    connect: async (options) => (await import('./pg-link.ts')).connect(options),
  },
  mysql: {
    options: {},
    connect: async (options) => (await import('./mysql2-link.ts')).connect(options),
  },
};

export function driverFor(dialect: string): Driver {
  const driver = drivers[dialect];
  if (driver) return driver;
  throw new ConfigError(`the library has no driver for the dialect "${dialect}"; use the proxy`);
}
