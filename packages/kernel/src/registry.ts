import type { Feature, Plugin, Provided, ServiceKind, Services } from '@shardloom/spi';
import { ConfigError, spiVersion } from '@shardloom/spi';

export interface Registry {
  /** In ascending priority. */
  readonly features: readonly Feature[];
  readonly services: Services;
}

/** Throws a `ConfigError` that names any plugin that cannot work, alone or beside the others. */
export function checkPlugins(plugins: readonly Plugin[]): void {
  const claims = new Map<string, string>();
  function claim(what: string, { name }: Plugin): void {
    const rival = claims.get(what);
    if (rival !== undefined)
      throw new ConfigError(`plugins "${rival}" and "${name}" both claim ${what}`);
    claims.set(what, name);
  }

  for (const plugin of plugins) {
    if (typeof fieldsOf(plugin).name !== 'string') {
      throw new ConfigError(
        'a plugin must be an object with a "name", such as the default export of its module',
      );
    }
    const flaw = flawOf(plugin);
    if (flaw !== undefined) throw new ConfigError(`plugin "${plugin.name}" ${flaw}`);
    claim(`the name "${plugin.name}"`, plugin);
    if (plugin.feature) {
      claim(`priority ${plugin.feature.priority}`, plugin);
      claim(`the rule !${plugin.feature.tag}`, plugin);
    }
    for (const { kind, type } of plugin.services ?? [])
      claim(`the ${kind} "${type.toUpperCase()}"`, plugin);
  }
}

/** Plugins are often plain JavaScript, so their types prove nothing. */
function flawOf(plugin: Plugin): string | undefined {
  const { spi, feature, services = [] } = fieldsOf(plugin);
  if (typeof spi !== 'number') return `needs a number as its "spi" version, which is ${spiVersion}`;
  if (spi !== spiVersion) return `needs SPI version ${spi}, and this is ${spiVersion}`;
  const { tag, priority } = fieldsOf(feature);
  if (feature !== undefined && !(typeof tag === 'string' && Number.isFinite(priority)))
    return 'needs a "tag" and a numeric "priority" in its feature';
  const isWhole = ({ kind, type, service }: Record<string, unknown>): boolean =>
    typeof kind === 'string' && typeof type === 'string' && service !== undefined;
  if (!Array.isArray(services) || !services.map(fieldsOf).every(isWhole))
    return 'needs "services" to be a list, each with a "kind", a "type" and a "service"';
  return undefined;
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return Object(value) as Record<string, unknown>;
}

/** For what has to be found before there is a kernel. */
export function servicesOf(plugins: readonly Plugin[]): Services {
  return createRegistry(plugins).services;
}

export function createRegistry(plugins: readonly Plugin[]): Registry {
  checkPlugins(plugins);
  const provided = plugins.flatMap((plugin) => plugin.services ?? []);
  const ofKind = ({ name }: { name: string }): Provided[] =>
    provided.filter(({ kind }) => kind === name);
  return {
    features: plugins
      .flatMap(({ feature }) => feature ?? [])
      .sort((a, b) => a.priority - b.priority),
    services: {
      find: <Service>(kind: ServiceKind<Service>, type: string) =>
        ofKind(kind).find((entry) => entry.type.toUpperCase() === type.toUpperCase())?.service as
          Service | undefined,
      types: (kind) => ofKind(kind).map(({ type }) => type),
    },
  };
}
