import type { Feature, Plugin, Provided, ServiceKind, Services } from '@shardloom/spi';
import { ConfigError, spiVersion } from '@shardloom/spi';

export interface Registry {
  /** In ascending priority. */
  readonly features: readonly Feature[];
  readonly services: Services;
}

export function createRegistry(plugins: readonly Plugin[]): Registry {
  const claims = new Map<string, string>();
  function claim(what: string, { name }: Plugin): void {
    const rival = claims.get(what);
    if (rival !== undefined)
      throw new ConfigError(`plugins "${rival}" and "${name}" both claim ${what}`);
    claims.set(what, name);
  }

  for (const plugin of plugins) {
    if (plugin.spi !== spiVersion) {
      throw new ConfigError(
        `plugin "${plugin.name}" needs SPI version ${plugin.spi}, and this is ${spiVersion}`,
      );
    }
    claim(`the name "${plugin.name}"`, plugin);
    if (plugin.feature) {
      claim(`priority ${plugin.feature.priority}`, plugin);
      claim(`the rule !${plugin.feature.tag}`, plugin);
    }
    for (const { kind, type } of plugin.services ?? [])
      claim(`the ${kind} "${type.toUpperCase()}"`, plugin);
  }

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
