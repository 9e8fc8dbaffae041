import type {
  Coordinator,
  DataSourceConfig,
  Executor,
  ExecutorOptions,
  ExecutorUsage,
} from '@shardloom/spi';

/**
 * A database's pools and transaction manager. They outlast a change of rules that leaves the data
 * sources alone, so that clients keep their connections and transactions.
 */
export interface Backing {
  /** Equal for two configurations that can share it. */
  readonly key: string;
  readonly sources: ExecutorOptions['sources'];
  readonly coordinator: Coordinator | undefined;
  usage(): ExecutorUsage;
  /** Gives the executor, which stays open until all who have borrowed it have closed it. */
  borrow(): Executor;
}

/** For the work of a change, since clients that are idle or held back may have all of a pool. */
export function beside({ backing, executor }: { backing: Backing; executor: Executor }): Executor {
  const isEmbedded = backing.sources.some(({ driver }) => driver.singleSession);
  return isEmbedded ? executor : { ...executor, lease: executor.aside };
}

export function backingKey({ sources, home }: Pick<ExecutorOptions, 'sources' | 'home'>): string {
  return JSON.stringify([home, sources.map(({ config, replica }) => [keyOf(config), replica])]);
}

export function keyOf({
  name,
  url,
  username,
  password,
  pool,
  props,
  tables,
}: DataSourceConfig): string {
  return JSON.stringify([name, url, username, password, pool, props, tables]);
}

export async function openBacking(
  open: (options: ExecutorOptions) => Promise<Executor>,
  options: ExecutorOptions,
): Promise<Backing> {
  let coordinator: Coordinator | undefined;
  const executor = await open({
    ...options,
    coordinate: async (...given) => (coordinator = await options.coordinate(...given)),
  });
  const borrowers = new Set<Executor>();
  return {
    key: backingKey(options),
    sources: options.sources,
    coordinator,
    usage: () => executor.usage?.() ?? { pools: [], waiting: 0 },
    borrow() {
      const borrowed: Executor = {
        serverSettings: executor.serverSettings,
        lease: () => executor.lease(),
        aside: executor.aside,
        async close() {
          if (borrowers.delete(borrowed) && borrowers.size === 0) await executor.close();
        },
      };
      borrowers.add(borrowed);
      return borrowed;
    },
  };
}
