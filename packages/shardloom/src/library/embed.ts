import { setTimeout as sleep } from 'node:timers/promises';
import type { Configuration } from '@shardloom/config';
import type { Control } from '@shardloom/control';
import type { Kernel } from '@shardloom/kernel';
import type { Logger, Plugin, Stages, User } from '@shardloom/spi';
import { ConfigError } from '@shardloom/spi';
import { proxyOptions } from '../proxy-options.ts';
import { start } from '../start.ts';
import { readConfig, type Config } from './config.ts';
import { Connections } from './connections.ts';
import { chooseDatabase, owner, quiet } from './defaults.ts';
import { driverFor } from './driver.ts';
import { hintFollower } from './follow-hints.ts';
import { openGateway, type DriverOptions } from './gateway.ts';
import { HintScope, type Hints } from './hints.ts';
import type { Started } from './lazy.ts';
import { requireKnown } from './options.ts';
import { statementsOn, type Lender, type Queryable } from './statements.ts';
import { beginning, inTransaction } from './transaction.ts';
import type { Transaction, TransactionOptions } from './transaction.ts';

export interface OpenOptions {
  /** A folder with `global.yaml` and `database-*.yaml`, or the same as an object. */
  readonly config: string | URL | Config;
  /** The logical database, if there are several. */
  readonly database?: string | undefined;
  /** One of `authority.users`, whose rights then apply. Unset means an admin's. */
  readonly user?: string | undefined;
  /** Unset means that only errors are logged, to standard error. */
  readonly logger?: Logger | undefined;
  /** In addition to the standard ones and those that are discovered. */
  readonly plugins?: readonly Plugin[] | undefined;
}

export interface EmbedOptions extends OpenOptions {
  /** All of them: nothing is discovered. */
  readonly plugins: readonly Plugin[];
  readonly stages: Stages;
}

export interface Database extends Queryable {
  /** `postgresql` or `mysql`: which SQL it speaks, and which driver fits. */
  readonly dialect: string;
  /** Commits when `work` resolves, and rolls back when it throws. */
  transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    options?: TransactionOptions,
  ): Promise<Result>;
  /** The hints apply to the statements of `work`, of whatever it calls, and of a lazy query that it returns. */
  withHints<Result>(hints: Hints, work: () => Result): Started<Result>;
  /** Makes `withHints` apply to this pool or connection of `pg` or `mysql2`, and returns it. */
  followHints<Target extends object>(target: Target): Target;
  /** For `new pg.Pool()` or `mysql.createPool()`, or one connection of either. */
  driverOptions(options?: { readonly database?: string | undefined }): DriverOptions;
  /** Gives work that is under way `graceMs`, 10 seconds unless given, and closes everything. */
  close(options?: { readonly graceMs?: number | undefined }): Promise<void>;
}

export const openOptions = ['config', 'database', 'user', 'logger', 'plugins'];

const maxConnections = 256;
const defaultGraceMs = 10_000;
/** Node runs a longer one at once. */
const longestTimerMs = 2 ** 31 - 1;

/** As `open`, for a custom build. */
export async function embed(options: EmbedOptions): Promise<Database> {
  requireKnown('embed', options, [...openOptions, 'stages']);
  return embedWith(options, () => Promise.resolve(options.plugins));
}

export async function embedWith(
  options: Omit<EmbedOptions, 'plugins'>,
  findPlugins: (configuration: Configuration) => Promise<readonly Plugin[]>,
): Promise<Database> {
  const { stages, logger = quiet } = options;
  const { configuration, explain } = await readConfig(options.config);
  const user = userOf(configuration, options.user);
  const plugins = await findPlugins(configuration);
  const control = await start(configuration, { plugins, stages, logger }).catch(explain);
  try {
    const database = chooseDatabase(control.databases(), options.database, 'the option "database"');
    for (const warning of configuration.warnings()) logger.warn({}, warning);
    return over(control, configuration, { database, user, stages, logger });
  } catch (error) {
    await control.close();
    throw error;
  }
}

interface Chosen {
  readonly database: string;
  readonly user: User;
  readonly stages: Stages;
  readonly logger: Logger;
}

function over(control: Control<Kernel>, configuration: Configuration, chosen: Chosen): Database {
  const dialect = control.kernel.dialect.name;
  const gateway = openGateway(proxyOptions(control, configuration, chosen.logger), chosen.user);
  const driver = driverFor(dialect);
  const connections = new Connections(gateway, driver, chosen.database, maxConnections);
  const hints = new HintScope(chosen.stages.parser(dialect));
  const follow = hintFollower(hints);
  let closing: Promise<void> | undefined;

  async function close(graceMs: number): Promise<void> {
    const deadline = Date.now() + graceMs;
    const timer = new AbortController();
    await Promise.race([connections.close(), sleep(graceMs, undefined, { signal: timer.signal })]);
    timer.abort();
    await gateway.close(Math.max(deadline - Date.now(), 0));
    await control.close();
    hints.close();
  }

  return {
    dialect,
    ...statementsOn(oneAtATime(connections), hints),
    transaction: async (work, options = {}) =>
      inTransaction(connections, hints, beginning(dialect, options), work),
    withHints: (given, work) => hints.run(given, work),
    followHints(target) {
      follow(target);
      return target;
    },
    driverOptions(options = {}) {
      requireKnown('driverOptions', options, ['database']);
      return { ...gateway.options(options.database ?? chosen.database), ...driver.options };
    },
    async close(options = {}) {
      requireKnown('close', options, ['graceMs']);
      const { graceMs = defaultGraceMs } = options;
      if (!(graceMs >= 0 && graceMs <= longestTimerMs))
        throw new RangeError(`graceMs must be a number from 0 to ${longestTimerMs}`);
      return (closing ??= close(graceMs));
    },
  };
}

/** Each statement may get another connection, so none can leave a transaction open. */
function oneAtATime(connections: Connections): Lender {
  return {
    keepsSettings: false,
    async lend(work) {
      const connection = await connections.take();
      try {
        const result = await work(connection);
        if (connection.session.transaction === 'none') return result;
        throw new Error(
          'the statement left a transaction open, so it was rolled back; use transaction()',
        );
      } finally {
        connections.giveBack(connection);
      }
    },
  };
}

function userOf({ users }: Configuration, wanted: string | undefined): User {
  const user = wanted === undefined ? owner : users.find(({ name }) => name === wanted);
  if (user) return user;
  throw new ConfigError(`authority.users has no user "${wanted}"`);
}
