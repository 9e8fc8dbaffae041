import type {
  DatabaseConfig,
  KernelProps,
  LiveKernel,
  Logger,
  Peers,
  Plugin,
} from '@shardloom/spi';
import type { DatabaseUsage, Services, Settings, Stages } from '@shardloom/spi';
import type { Catalog, Decorators, Dialect, Executor, JournalStore } from '@shardloom/spi';
import type { Layout, SourceCatalogs } from '@shardloom/spi';
import { ConfigError, dialects } from '@shardloom/spi';
import { factsOf } from './change/facts.ts';
import { propose, refresh } from './change/propose.ts';
import { Succession } from './change/succession.ts';
import { realmsOf } from './database.ts';
import { openGeneration, type Site } from './generation.ts';
import { dialectsOf } from './mounts.ts';
import { createRegistry } from './registry.ts';
import { openHosted } from './session/hosted.ts';

export interface KernelOptions {
  /** All of them: the kernel discovers nothing, so that a bundler can see what is used. */
  readonly plugins: readonly Plugin[];
  readonly stages: Stages;
  readonly databases: readonly DatabaseConfig[];
  readonly props: KernelProps;
  readonly logger: Logger;
  /** Makes no shells and resumes no DDL, for tools that only look. */
  readonly readOnly?: boolean;
  /** Unset if no other process is told of DDL. */
  readonly peers?: Peers | undefined;
}

/** A logical database's parts, for tools that work beneath the sessions. */
export interface DatabaseView {
  readonly name: string;
  readonly dialect: Dialect;
  readonly layout: Layout;
  readonly decorators: readonly Decorators[];
  readonly executor: Executor;
  readonly journal: { readonly store: JournalStore } | undefined;
  readonly schema: {
    readonly current: { readonly sources: SourceCatalogs; readonly catalog: Catalog };
  };
}

export interface Kernel extends LiveKernel {
  readonly services: Services;
  /** As they are now. */
  readonly databases: readonly DatabaseView[];
  /** The names of the dialects that the databases speak. */
  readonly dialects: readonly string[];
  /** What the first database's home source announces. */
  readonly serverSettings: Settings;
  usage(): DatabaseUsage[];
}

/** Checks all the configuration, then reaches every data source and reads its tables. */
export async function createKernel(options: KernelOptions): Promise<Kernel> {
  const registry = createRegistry(options.plugins);
  const { services } = registry;
  const [first] = options.databases.flatMap((config) => dialectsOf(config, services));
  const asked = options.props.protocol ?? first ?? 'postgresql';
  // The props are a copy, since a change of variables is made in place.
  const start = { ...options, props: { ...options.props }, registry, usual: first ?? asked };
  const generation = await openGeneration(start, options.databases, { adopt: !options.readOnly });
  const spoken = [...new Set([...generation.values()].map(({ dialect }) => dialect.name))];
  const site: Site = { ...start, usual: spoken[0] ?? asked };
  const dialect = services.find(dialects, site.usual);
  if (!dialect) throw new ConfigError(`no plugin has the dialect ${site.usual}`);
  const succession = new Succession(generation);
  const { databases } = succession;

  return {
    services,
    dialect,
    dialects: spoken.length > 0 ? spoken : [dialect.name],
    statements: options.plugins.flatMap(({ statements = [] }) => statements),
    get databases() {
      return [...databases.values()];
    },
    get serverSettings() {
      return [...databases.values()][0]?.executor.serverSettings ?? dialect.sources.announced;
    },
    openSession: (session) => openHosted(site, succession, session),
    factsOf: (name) => factsOf(databases.get(name), services, dialect.name),
    propose: (configs, props) => propose(site, succession, configs, props),
    distrust(name) {
      const doubted = [...databases.values()].filter(
        (each) => name === undefined || each.name === name,
      );
      for (const { schema } of doubted.flatMap(realmsOf)) schema.distrust();
    },
    async refresh(name) {
      const database = databases.get(name);
      if (database) await refresh(database);
    },
    async inDoubt() {
      const lists = [...databases].map(async ([database, { backing }]) =>
        ((await backing.coordinator?.inDoubt?.()) ?? []).map((each) => ({ ...each, database })),
      );
      return (await Promise.all(lists)).flat();
    },
    usage: () =>
      [...databases.values()].map(({ name, backing, schema }) => ({
        name,
        cachedPlans: schema.current.plans.size,
        ...backing.usage(),
      })),
    close: () => succession.close(),
  };
}
