import type { DatabaseConfig, DataSourceConfig, Dialect, Mounted, Services } from '@shardloom/spi';
import type { KernelProps, SourceToMount, Stages } from '@shardloom/spi';
import { backEnds, ConfigError, dialects, required, sourceTypes } from '@shardloom/spi';
import { keyOf } from './backing.ts';

export interface Divided {
  /** With only the data sources that are its own databases. */
  readonly config: DatabaseConfig;
  readonly spares: readonly DataSourceConfig[];
  readonly dialect: Dialect;
  readonly mounted: Mounted | undefined;
  readonly hasSources: boolean;
  /** Equal for two configurations that mount the same. */
  readonly mountKey: string;
}

export function schemeOf(source: DataSourceConfig): string {
  const scheme = /^(?:jdbc:)?([a-z][a-z0-9+.-]*):/i.exec(source.url)?.[1];
  if (scheme !== undefined) return scheme;
  throw source.mistake(['url'], 'expected a URL such as jdbc:mysql://host:3306/database');
}

/** Mounts the data sources that cannot hold shards: those that are no database, or of another dialect. */
export function divideSources(
  config: DatabaseConfig,
  services: Services,
  { stages, props }: { readonly stages: Stages; readonly props: KernelProps },
  fallback: string,
  previous?: Divided,
): Divided {
  const dialectNamed = (name: string): Dialect => {
    const found = services.find(dialects, name);
    if (found) return found;
    throw new ConfigError(
      `proxy-frontend-database-protocol-type: no plugin has the dialect ${name}`,
    );
  };
  const spoken = dialectsOf(config, services);
  const asked = props.protocol ?? spoken[0] ?? fallback;
  const dialect = dialectNamed(
    spoken.length === 0 || spoken.includes(asked) ? asked : required(spoken[0], 'a dialect'),
  );

  const sources = config.dataSources.flatMap((source): SourceToMount | [] => {
    const scheme = schemeOf(source);
    const backEnd = services.find(backEnds, scheme);
    if (!stages.mount || (!backEnd && !services.find(sourceTypes, scheme))) return [];
    if (!backEnd) return { config: source, scheme };
    const [key] = [...Object.keys(source.props ?? {}), ...Object.keys(source.tables ?? {})];
    if (key !== undefined)
      throw source.mistake([], 'flavor, props and tables are not for databases');
    if (backEnd.dialect === dialect.name) return [];
    return {
      config: source,
      scheme,
      database: { driver: backEnd.open(source), dialect: dialectNamed(backEnd.dialect) },
    };
  });

  const databases = config.dataSources.filter(
    (each) => !sources.some((source) => source.config === each),
  );
  const dataSources = databases.filter(({ spare }) => !spare);
  const [rule] = dataSources.length === 0 ? config.rules : [];
  if (rule) throw rule.mistake([], 'a rule needs a data source that is a database');
  const mountKey = sources.map((source) => keyOf(source.config)).join();
  const kept = previous?.mountKey === mountKey ? previous.mounted : undefined;
  const mounted =
    kept ??
    stages.mount?.(sources, {
      database: config.name,
      folder: config.folder ?? '.',
      dialect,
      services,
      props,
      parserFor: (settings, server) =>
        stages.parser(dialect.name, dialect.settings.sqlMode?.(settings, server)),
    });
  return {
    config: { ...config, dataSources },
    spares: databases.filter(({ spare }) => spare),
    dialect,
    mounted,
    mountKey,
    hasSources: sources.length > 0,
  };
}

export function dialectsOf({ dataSources }: DatabaseConfig, services: Services): string[] {
  return dataSources.flatMap((source) => services.find(backEnds, schemeOf(source))?.dialect ?? []);
}
