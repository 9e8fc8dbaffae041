import type { DatabaseConfig, KernelProps, Proposal } from '@shardloom/spi';
import { ConfigError } from '@shardloom/spi';
import { beside } from '../backing.ts';
import { realmsOf, type Database } from '../database.ts';
import { closeGeneration, openGeneration, type Site } from '../generation.ts';
import { reachSpares } from './spares.ts';
import { checksFor } from './stranding.ts';
import type { Succession } from './succession.ts';

export async function propose(
  site: Site,
  succession: Succession,
  configs: readonly DatabaseConfig[],
  props: KernelProps,
): Promise<Proposal> {
  const before = succession.current;
  const after = await openGeneration(site, configs, { before, adopt: false });
  const discard = (): Promise<void> => closeGeneration(after, before);
  const fresh = [...after].flatMap(([name, { database }]) =>
    database && database !== before.get(name)?.database ? realmsOf(database) : [],
  );

  async function checksOf([name, database]: [string, Database]): Promise<(() => Promise<void>)[]> {
    const successor = after.get(name)?.database;
    if (successor === database) return [];
    // A source that is gone for good must not stop the change that replaces it.
    await refresh(database).catch(() => undefined);
    return checksFor(database, successor, site.registry.features);
  }

  try {
    const stranger = [...after.values()].find(({ dialect }) => dialect.name !== site.usual);
    if (stranger) {
      throw new ConfigError(
        `database "${stranger.given.name}" would be ${stranger.dialect.name}, but clients speak ${site.usual}; see proxy-frontend-database-protocol-type`,
      );
    }
    await reachSpares(before, after, site.registry.services);
    const checks = (await Promise.all([...succession.databases].map(checksOf))).flat();
    return {
      disturbs: checks.length > 0,
      async verify() {
        for (const check of checks) await check();
      },
      async adopt() {
        for (const realm of fresh)
          await realm.schema.adopt(beside(realm), realm.ddlRecovery?.unsettled);
      },
      apply(adopted) {
        if (!adopted) for (const { schema } of fresh) schema.distrust();
        Object.assign(site.props, props);
        succession.replace(after);
      },
      discard,
    };
  } catch (error) {
    await discard();
    throw error;
  }
}

export async function refresh(database: Database): Promise<void> {
  for (const realm of realmsOf(database)) {
    const { schema } = realm;
    const lease = beside(realm).lease();
    await schema.refresh(lease, schema.current.catalog.dataSources).finally(() => lease.close());
  }
}
