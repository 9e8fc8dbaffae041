import type { DatabaseConfig } from '@shardloom/spi';
import { configureDatabase, type Database, type Surroundings } from './database.ts';
import { divideSources, type Divided } from './mounts.ts';
import type { Registry } from './registry.ts';

/** A logical database with its sources. */
export interface Hosted extends Divided {
  /** Its whole configuration. */
  readonly given: DatabaseConfig;
  /** Unset if none of its data sources is a database. */
  readonly database: Database | undefined;
}

/** All the logical databases under one configuration, by name. */
export type Generation = ReadonlyMap<string, Hosted>;

export interface Site extends Surroundings {
  readonly registry: Registry;
  /** The dialect of a database that has no data source to decide it. */
  readonly usual: string;
}

/** Checks all the configuration, then reaches every data source. What is unchanged is shared with `before`. */
export async function openGeneration(
  site: Site,
  configs: readonly DatabaseConfig[],
  { before = new Map(), adopt }: { readonly before?: Generation; readonly adopt: boolean },
): Promise<Generation> {
  const openers = configs.map((given): (() => Promise<Hosted>) => {
    const previous = before.get(given.name);
    if (previous?.given === given) return () => Promise.resolve(previous);
    const divided = divideSources(given, site.registry.services, site, site.usual, previous);
    const isAlone = divided.config.dataSources.length === 0 && divided.mounted !== undefined;
    const open = isAlone ? undefined : configureDatabase(divided.config, site.registry, site);
    return async () => ({
      ...divided,
      given,
      database: await open?.({ adopt, previous: previous?.database }),
    });
  });
  const generation = new Map<string, Hosted>();
  try {
    for (const open of openers) {
      const hosted = await open();
      generation.set(hosted.given.name, hosted);
    }
    return generation;
  } catch (error) {
    await closeGeneration(generation, before);
    throw error;
  }
}

/** Closes what `kept` does not share with it. */
export async function closeGeneration(
  generation: Generation,
  kept: Generation = new Map(),
): Promise<void> {
  const closing = [...generation].map(async ([name, { database, mounted }]) => {
    const other = kept.get(name);
    if (database !== other?.database) {
      database?.ddlRecovery?.stop();
      await database?.executor.close();
    }
    if (mounted !== other?.mounted) await mounted?.close();
  });
  await Promise.all(closing);
}
