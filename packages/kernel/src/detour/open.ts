import type { CatalogStage, Executor, ExecutorOptions, Member, Rotation } from '@shardloom/spi';
import { noSettings, required } from '@shardloom/spi';
import type { Database, OpenTables } from '../database.ts';
import { requireDistinct } from '../distinct.ts';
import type { Grouping, Way } from './grouping.ts';
import { NamedLease, type Naming } from './named-lease.ts';
import { alternatesOnly, primariesOf } from './naming.ts';
import { renumbered } from './renumber.ts';

/** One set of tables, on the main members of the groups or on their alternates. */
export interface Realm {
  readonly database: Database;
  readonly ways: ReadonlyMap<string, Way>;
  readonly rotations: ReadonlyMap<string, Rotation>;
  /** For clients' statements. */
  readonly primaries: Naming;
  /** For reading the catalog, in which a source that has no alternate stands for itself. */
  readonly forCatalog: Naming;
}

export interface Detoured extends Pick<Grouping, 'replicas' | 'alternates'> {
  readonly main: Realm;
  readonly alternate: (Realm & { readonly refresh: () => void }) | undefined;
}

type Sources = ExecutorOptions['sources'];

export async function openDetoured(
  grouping: Grouping,
  sources: Sources,
  executor: Executor,
  stage: CatalogStage,
  open: OpenTables,
): Promise<Database> {
  const { replicas, alternates, dataSources } = grouping;
  const closers: (() => void)[] = [];
  const stop = (): void => closers.splice(0).forEach((close) => close());

  async function openRealm(ways: ReadonlyMap<string, Way>, own: CatalogStage): Promise<Realm> {
    const naming = primariesOf(new Map([...grouping.main, ...ways]));
    const database = await open(
      {
        serverSettings: executor.serverSettings,
        lease: () => new NamedLease(executor.lease(), naming),
        aside: () => new NamedLease(executor.aside(), naming),
        close() {
          stop();
          return executor.close();
        },
      },
      own,
    );
    closers.push(() => database.ddlRecovery?.stop());
    const rotations = await openRotations(ways, sources);
    closers.push(() => rotations.forEach((rotation) => rotation.close()));
    return { database, ways, rotations, primaries: naming, forCatalog: naming };
  }

  async function openAlternate(main: Database, noun: string): Promise<Detoured['alternate']> {
    let model = main.schema.current;
    const realm = await openRealm(grouping.alternate, {
      ...stage,
      build: (...parts) => renumbered(stage.build(...parts), model.catalog),
    });
    const lacking = dataSources.filter((name) => !grouping.alternate.has(name));
    return {
      ...realm,
      database: { ...realm.database, isAlternate: true },
      primaries: alternatesOnly(primariesOf(realm.ways), lacking, noun),
      refresh() {
        if (model === main.schema.current) return;
        model = main.schema.current;
        realm.database.schema.rebuild();
      },
    };
  }

  try {
    const main = await openRealm(grouping.main, stage);
    const alternate = alternates && (await openAlternate(main.database, alternates.noun));
    requireWritersDistinct(sources, alternate ? [main, alternate] : [main]);
    return { ...main.database, detours: { replicas, alternates, main, alternate } };
  } catch (error) {
    stop();
    throw error;
  }
}

async function openRotations(
  ways: ReadonlyMap<string, Way>,
  sources: Sources,
): Promise<Map<string, Rotation>> {
  function memberOf([name, dataSource]: readonly [string, string]): Member {
    const source = sources.find(({ config }) => config.name === dataSource);
    const { config, driver } = required(source, dataSource);
    if (driver.singleSession)
      throw config.mistake(['url'], 'an embedded database can neither have replicas nor be one');
    return { name, connect: () => driver.connect(noSettings) };
  }
  const wanted = [...ways].flatMap(([name, { primary, group, replicas = [] }]) =>
    group
      ? { name, group, main: memberOf([group.main, primary]), others: [...replicas].map(memberOf) }
      : [],
  );
  const opening = wanted.map(
    async ({ name, group, main, others }) => [name, await group.open(main, others)] as const,
  );
  return new Map(await Promise.all(opening));
}

function requireWritersDistinct(sources: Sources, realms: readonly Realm[]): void {
  const catalogs = new Map(
    realms.flatMap(({ database, forCatalog }) =>
      [...database.schema.current.sources].map(
        ([name, catalog]) => [forCatalog.memberOf(name), catalog] as const,
      ),
    ),
  );
  const writers = sources.filter(({ config }) => catalogs.has(config.name));
  requireDistinct(writers, catalogs);
}
