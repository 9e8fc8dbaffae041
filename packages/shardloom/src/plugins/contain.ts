import { encryptors, type Encryptor } from '@shardloom/encrypt';
import { maskAlgorithms } from '@shardloom/mask';
import { loadBalancers } from '@shardloom/readwrite-splitting';
import { shadowAlgorithms, type ShadowAlgorithm } from '@shardloom/shadow';
import { keyGenerators, shardingAlgorithms, shardingAuditors } from '@shardloom/sharding';
import type { ShardingAlgorithm, StandardSharder } from '@shardloom/sharding';
import type { Alternates, CellEdit, Configurable, Decorators, Disguise } from '@shardloom/spi';
import type { Diversion, Feature, GeneratedKey, Partitioned, Plugin } from '@shardloom/spi';
import type { ReplicaGroup, Replicas, ResultStep, ResultStream, Rotation } from '@shardloom/spi';
import type { AdminStatement, SourceSchema, SourceTable, Token, Translation } from '@shardloom/spi';
import { checkPlugins } from '@shardloom/kernel';
import { ConfigError, messageOf, nameLists, sourceTypes } from '@shardloom/spi';
import { awaited, each, iterated, mapped, members, needed, optional, quiet } from './guards.ts';
import { setUp, sync, text, type Guard } from './guards.ts';

const tokens = each(members<Token>({ render: sync(text) }));

const translation = members<Translation>({
  tokens,
  prepare: awaited(),
  cells: mapped(members<CellEdit>({ edit: sync(text) })),
  fields: mapped(sync()),
  restate: sync(),
});

const streamHooks = members<ResultStream>({
  read: awaited(needed(members({}))),
  poll: sync(),
  close: quiet,
});

const stream: Guard = (made, site) => {
  const guarded = needed(streamHooks)(made, site) as Partial<ResultStream>;
  if (guarded.read && guarded.close) return guarded;
  throw new Error('it gave no stream with "read" and "close" where one is needed');
};

/** The shards have begun to answer, so their stream is closed whatever becomes of the plugin's. */
const resultStep: Guard = optional((step, site) => (merged: ResultStream): ResultStream => {
  let own: ResultStream;
  try {
    own = (sync(stream)(step, site) as ResultStep)(merged);
  } catch (error) {
    merged.close();
    throw error;
  }
  return {
    read: () =>
      new Promise<Awaited<ReturnType<ResultStream['read']>>>((resolve) =>
        resolve(own.read()),
      ).catch((error: unknown) => {
        merged.close();
        throw error;
      }),
    close() {
      merged.close();
      own.close();
    },
  };
});

const decorators = members<Decorators>({
  placements: mapped(
    members<Partitioned>({ generated: members<GeneratedKey>({ generate: awaited() }) }),
  ),
  disguises: each(members<Disguise>({ length: sync(), reveal: sync(optional(text)) })),
  faultsIn: sync(),
  translate: sync(translation),
  translateCommand: sync(translation),
  route: sync(sync(needed(each(needed(members({})))))),
  locate: sync(),
  rewrite: sync(tokens),
  result: sync(resultStep),
});

const rotation = members<Rotation>({ choose: sync(), suspect: quiet, close: quiet });

const detours = members<Omit<Replicas, 'kind'> & Omit<Alternates, 'kind'>>({
  groups: each(members<ReplicaGroup>({ open: awaited(rotation) })),
  judge: sync(),
  divert: sync(members<Diversion>({ applies: sync(), rows: members({ check: sync() }) })),
});

const feature = members<Feature>({
  create: setUp(decorators),
  implied: setUp(decorators),
  detours: setUp(detours),
  strands: sync(),
});

const statements = each(members<AdminStatement>({ read: sync() }));

const configurable = (made: Guard): Guard =>
  members<Configurable<unknown>>({ create: setUp(made) });

/** A function that is known by the kind of service that it is. */
const called =
  (hook: string, guard: Guard): Guard =>
  (value, site) =>
    needed(guard)(value, { ...site, hook });

const sharder = setUp(members<StandardSharder>({ exact: sync(), range: sync(), edges: setUp() }));
const batches = sync(iterated);
const table = members<SourceTable>({
  scan: batches,
  filter: batches,
  follow: batches,
  translate: sync(),
});

/** Dialects, front and back ends and the like have no entry: they are trusted as the kernel is. */
const services: Readonly<Record<string, Guard>> = {
  [shardingAlgorithms.name]: configurable(
    members<ShardingAlgorithm>({ standard: sharder, complex: sharder, hint: sharder }),
  ),
  [keyGenerators.name]: configurable(called('its key generator', awaited())),
  [shardingAuditors.name]: configurable(called('its auditor', sync())),
  [encryptors.name]: configurable(
    members<Encryptor>({ encrypt: sync(text), decrypt: sync(optional(text)), isCertain: sync() }),
  ),
  [maskAlgorithms.name]: configurable(called('its mask', sync(text))),
  [loadBalancers.name]: configurable(called('its load balancer', sync())),
  [shadowAlgorithms.name]: configurable(members<ShadowAlgorithm>({ matches: sync() })),
  [nameLists.name]: called('its name list', sync()),
  [sourceTypes.name]: called(
    'its source',
    setUp(members<SourceSchema>({ tables: awaited(), table: awaited(table) })),
  ),
};

/**
 * The same plugin, whose hooks can fail only the statement that calls them, with an error that names
 * it. The standard plugins go without, and so pay nothing for this.
 */
export function contain(plugin: Plugin): Plugin {
  checkPlugins([plugin]);
  const site = { plugin: plugin.name, hook: 'its definition' };
  const provided = each((entry) => {
    const { kind, type, service } = entry as NonNullable<Plugin['services']>[number];
    requireNoMisspelling(kind);
    return { kind, type, service: services[kind]?.(service, site) ?? service };
  });
  try {
    return members<Plugin>({ feature, services: provided, statements })(plugin, site) as Plugin;
  } catch (error) {
    throw new ConfigError(`plugin "${plugin.name}" is malformed: ${messageOf(error)}`);
  }
}

/** A plugin may have kinds of its own, but nothing would ever ask for `sharding-algorithm`. */
function requireNoMisspelling(kind: string): void {
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');
  const meant = Object.keys(services).find((known) => letters(known) === letters(kind));
  if (meant !== undefined && meant !== kind)
    throw new Error(`write "${meant}" for the kind "${kind}"`);
}
