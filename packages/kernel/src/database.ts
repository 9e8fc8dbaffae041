import type {
  BackEnd,
  Counters,
  DatabaseConfig,
  DataSourceConfig,
  Decorators,
  Dialect,
  Executor,
  ExecutorOptions,
} from '@shardloom/spi';
import type {
  FeatureContext,
  KernelProps,
  Layout,
  Logger,
  Placement,
  Services,
} from '@shardloom/spi';
import type { CatalogStage, Peers, Settings, SqlParser, Stages } from '@shardloom/spi';
import { backEnds, ConfigError, dialects, noSettings, required, sourceTypes } from '@shardloom/spi';
import { LRUCache } from 'lru-cache';
import { backingKey, beside, openBacking, type Backing } from './backing.ts';
import { groupingOf, physicalHome } from './detour/grouping.ts';
import { openDetoured, type Detoured } from './detour/open.ts';
import { requireDistinct } from './distinct.ts';
import { openJournal, type Journal } from './journal/attempt.ts';
import { Recovery } from './journal/recovery.ts';
import { schemeOf } from './mounts.ts';
import type { Registry } from './registry.ts';
import { SharedSchema, type Ingredients } from './schema.ts';
import { chooseManager } from './transaction-manager.ts';
import { confidentialOf, type Confidential } from './translate/confidential.ts';
import { withStoredKeys } from './translate/shown.ts';

export interface Surroundings {
  readonly stages: Stages;
  readonly props: KernelProps;
  readonly logger: Logger;
  readonly readOnly?: boolean | undefined;
  readonly peers?: Peers | undefined;
}

/** One logical database, as all its clients share it. */
export interface Database extends Surroundings {
  readonly name: string;
  readonly config: DatabaseConfig;
  readonly backing: Backing;
  /** `retired` is set once another configuration has taken its place. */
  readonly standing: { retired: boolean };
  readonly home: string;
  readonly layout: Layout;
  readonly dialect: Dialect;
  /** The parser for a client with these settings, and a key that tells it from the others. */
  readonly parserFor: (settings: Settings) => { readonly parser: SqlParser; readonly key: string };
  readonly decorators: readonly Decorators[];
  /** Some decorator translates clients' statements. */
  readonly translates: boolean;
  readonly confidential: Confidential;
  readonly executor: Executor;
  readonly counters: Counters | undefined;
  readonly journal: Journal | undefined;
  readonly ddlRecovery: Recovery | undefined;
  readonly schema: SharedSchema;
  /** Set if a rule groups its data sources. */
  readonly detours?: Detoured;
  /** It is the twin of that name, whose tables are on the groups' alternate members. */
  readonly isAlternate?: boolean;
  /** Settings from greetings that the server has already accepted, as it spells them. */
  readonly greetings: LRUCache<string, Settings>;
}

export interface Opening {
  /** Makes the shells that are missing. */
  readonly adopt: boolean;
  /** The database as it has been configured until now. */
  readonly previous?: Database | undefined;
}

/** Throws on any mistake in the configuration, and returns the step that connects. */
export function configureDatabase(
  config: DatabaseConfig,
  registry: Registry,
  { stages, props, logger, readOnly, peers }: Surroundings,
): (opening: Opening) => Promise<Database> {
  const { services } = registry;
  const [first] = config.dataSources;
  if (!first) throw new ConfigError(`database "${config.name}" has no data sources`);
  const dialect = required(
    services.find(dialects, backEndOf(first, services).dialect),
    'a dialect',
  );
  const drivers = config.dataSources.map((source) => {
    const backEnd = backEndOf(source, services);
    if (backEnd.dialect !== dialect.name) {
      throw source.mistake(
        ['url'],
        `it is ${backEnd.dialect}, but "${first.name}" is ${dialect.name}`,
      );
    }
    return { config: source, driver: backEnd.open(source) };
  });

  const context = {
    dataSources: config.dataSources.map(({ name }) => name),
    folder: config.folder ?? '.',
    dialect,
    services,
    logger,
    identity: peers,
  };
  const grouping = groupingOf(config, registry, context);
  const dataSources = grouping?.dataSources ?? context.dataSources;
  const decorators = decoratorsOf(config, registry, {
    ...context,
    dataSources,
    aliases: grouping?.aliases,
  });
  const layout = layoutOf(decorators, dataSources[0] ?? first.name);
  const home = grouping ? physicalHome(grouping, layout.home, config.name) : layout.home;
  const manager = chooseManager(services, props);

  const wanted: ExecutorOptions = {
    sources: drivers.map((source) => ({
      ...source,
      replica: grouping?.replicaNames.has(source.config.name) === true,
    })),
    home,
    dialect,
    coordinate: (reached, contenders) =>
      manager.open({
        database: config.name,
        home,
        sources: reached,
        contenders,
        dialect,
        logger,
        mistake: props.transaction?.mistake,
        readOnly: readOnly === true,
      }),
  };

  return async ({ adopt, previous }) => {
    const backing =
      previous?.backing.key === backingKey(wanted)
        ? previous.backing
        : await openBacking(stages.openExecutor, wanted);
    const { sources } = backing;
    const executor = backing.borrow();
    try {
      // Sessions that carry on hold its parsers and their keys.
      const parserFor =
        previous?.backing === backing
          ? previous.parserFor
          : parserChooser(stages, dialect, executor.serverSettings);
      // The grammar is built on first use, which no client should have to wait for.
      parserFor(noSettings).parser.parse('SELECT 1');
      const common = {
        name: config.name,
        config,
        backing,
        standing: { retired: false },
        peers,
        home: layout.home,
        layout,
        dialect,
        parserFor,
        decorators,
        greetings: new LRUCache<string, Settings>({ max: 256 }),
        translates: decorators.some((each) => 'translate' in each || 'translateCommand' in each),
        confidential: confidentialOf(decorators),
        stages,
        props,
        logger,
      };
      const open: OpenTables = async (own, stage) => ({
        ...common,
        ...(await openTables({ ...common, stage, dataSources, readOnly }, own, adopt)),
      });
      if (grouping) return await openDetoured(grouping, sources, executor, stages.catalog, open);
      const database = await open(executor, stages.catalog);
      requireDistinct(sources, database.schema.current.sources);
      return database;
    } catch (error) {
      await executor.close();
      throw error;
    }
  };
}

/** Opens the database whose tables are behind this executor's names. */
export type OpenTables = (executor: Executor, stage: CatalogStage) => Promise<Database>;

async function openTables(
  ingredients: Ingredients & Pick<Database, 'logger' | 'readOnly' | 'backing'>,
  executor: Executor,
  adopt: boolean,
): Promise<Pick<Database, 'executor' | 'counters' | 'journal' | 'ddlRecovery' | 'schema'>> {
  const { name, dialect, layout, logger, readOnly } = ingredients;
  const counters = dialect.supply.counters?.(executor.aside, layout.home);
  const journal = openJournal(dialect, executor, layout.home, counters);
  const ddlRecovery =
    journal && !readOnly ? new Recovery(journal, executor, logger, name) : undefined;
  await ddlRecovery?.atStart();
  const reader = adopt ? executor : beside({ backing: ingredients.backing, executor });
  const schema = await SharedSchema.open(ingredients, reader, {
    adopt,
    unsettled: ddlRecovery?.unsettled,
  });
  ddlRecovery?.watch(schema);
  return { executor, counters, journal, ddlRecovery, schema };
}

function parserChooser(stages: Stages, dialect: Dialect, server: Settings): Database['parserFor'] {
  const parsers = new Map<string, ReturnType<Database['parserFor']>>();
  return (settings) => {
    const mode = dialect.settings.sqlMode?.(settings, server);
    const spelled = JSON.stringify(mode ?? {});
    const chosen = parsers.get(spelled) ?? {
      parser: stages.parser(dialect.name, mode),
      key: parsers.size === 0 ? '' : `\0${parsers.size}\0`,
    };
    parsers.set(spelled, chosen);
    return chosen;
  };
}

export function backEndOf(source: DataSourceConfig, services: Services): BackEnd {
  const scheme = schemeOf(source);
  const backEnd = services.find(backEnds, scheme);
  if (backEnd) return backEnd;
  const known = [...services.types(backEnds), ...services.types(sourceTypes)];
  throw source.mistake(['url'], `no plugin serves "${scheme}" URLs`, { word: scheme, known });
}

function decoratorsOf(
  { rules }: DatabaseConfig,
  { features }: Registry,
  context: FeatureContext,
): Decorators[] {
  const known = features.map(({ tag }) => tag);
  const stray = rules.find(({ tag }) => !known.includes(tag));
  if (stray)
    throw stray.mistake([], `no plugin has the rule !${stray.tag}`, { word: stray.tag, known });
  return features.flatMap((feature) => {
    const rule = rules.find(({ tag }) => tag === feature.tag);
    return (rule ? feature.create?.(rule, context) : feature.implied?.(context)) ?? [];
  });
}

function layoutOf(decorators: readonly Decorators[], firstSource: string): Layout {
  const placements = new Map<string, Placement>();
  const disguises = decorators.flatMap((each) => each.disguises ?? []);
  const seen = new Set<string>();
  for (const { placements: own, mistake } of decorators) {
    for (const [name, placement] of own ?? []) {
      const problem = `table "${name}" is already placed by another rule`;
      if (seen.has(name.toLowerCase()))
        throw mistake?.(['tables'], problem) ?? new ConfigError(problem);
      seen.add(name.toLowerCase());
      placements.set(name, withStoredKeys(name, placement, disguises));
    }
  }
  return {
    home: decorators.find(({ home }) => home !== undefined)?.home ?? firstSource,
    placements,
    disguises,
  };
}

/** Its own tables, and those on the alternate members of its groups. */
export function realmsOf(database: Database): Database[] {
  const alternate = database.detours?.alternate?.database;
  return alternate ? [database, alternate] : [database];
}
