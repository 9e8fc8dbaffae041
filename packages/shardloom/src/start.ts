import type { Configuration } from '@shardloom/config';
import { loadDatabase, readDocument, variablesOf, withVariables, yamlOf } from '@shardloom/config';
import { inspect, openLocalStore, startControl } from '@shardloom/control';
import type { Connect, Control, ControlOptions, Files } from '@shardloom/control';
import { createKernel, servicesOf, type Kernel } from '@shardloom/kernel';
import type { Logger, Plugin, Stages } from '@shardloom/spi';
import { registries, within } from '@shardloom/spi';

/** Reads a configuration folder, and finds the plugins that go with it. */
export type Load = (folder: string) => Promise<{ configuration: Configuration; plugins: Plugin[] }>;

export interface StartOptions extends Pick<
  ControlOptions<Kernel>,
  'worker' | 'address' | 'choose'
> {
  readonly plugins: readonly Plugin[];
  readonly stages: Stages;
  readonly logger: Logger;
  /** Reaches the registry of a standalone proxy, if another process keeps that. */
  readonly local?: Connect | undefined;
  /** Another worker has started before it. */
  readonly joinsLate?: boolean;
}

/** Opens the databases as the registry has them, among the other proxies that it knows. */
export function start(
  configuration: Configuration,
  options: StartOptions,
): Promise<Control<Kernel>> {
  const { plugins, stages, logger, worker, address, choose } = options;
  const own = choose || options.joinsLate ? yielding(configuration) : configuration;
  const { users, mode } = own;
  return startControl({
    mode,
    connect: registryOf(own, options),
    files: filesOf(configuration),
    global: {
      mode: mode.type,
      repository: mode.repository,
      transactionType: configuration.props.transaction?.type,
      users: users.map(({ name, host, admin, databases }) => ({ name, host, admin, databases })),
    },
    logger,
    worker,
    address,
    choose,
    openKernel: (databases, props, peers) =>
      createKernel({ plugins, stages, databases, props, logger, peers }),
  });
}

/** The configuration with what DistSQL has made of it. */
export async function asRegistered(
  configuration: Configuration,
  options: Pick<StartOptions, 'plugins' | 'logger'>,
): Promise<Configuration> {
  const connect = registryOf(yielding(configuration), options);
  const { databases, props, warnings } = await inspect(
    connect,
    filesOf(configuration),
    configuration.mode,
  );
  return {
    ...configuration,
    databases: [...databases],
    props: { ...configuration.props, ...props },
    warnings: () => [...configuration.warnings(), ...warnings],
  };
}

/** A tool goes by the rules that serve, and a later worker would undo what DistSQL has done since the first. */
function yielding(configuration: Configuration): Configuration {
  return { ...configuration, mode: { ...configuration.mode, overwrite: false } };
}

function registryOf(
  { mode, directory: folder, documents }: Configuration,
  { plugins, logger, local }: Pick<StartOptions, 'plugins' | 'logger' | 'local'>,
): Connect {
  return async (onChange) => {
    if (mode.type !== 'Cluster')
      return local ? local(onChange) : openLocalStore(mode, folder, documents).connect(onChange);
    const services = servicesOf(plugins);
    const open = services.find(registries, mode.repository);
    const known = services.types(registries);
    const problem = `unknown registry; there are ${known.join(', ')}`;
    if (!open) throw mode.mistake(['type'], problem, { word: mode.repository, known });
    return open(mode.props, { mistake: within(mode.mistake, ['props']), folder, logger, onChange });
  };
}

function filesOf({ directory: folder, databases, documents, props }: Configuration): Files {
  return {
    folder,
    databases,
    documents,
    read: (document) => readDocument(document, folder),
    load: async (path) => (await loadDatabase(folder, path)).document,
    yamlOf,
    propsWith: (variables) => withVariables(props, variables),
    variablesOf,
  };
}
