import type { Configuration } from '@shardloom/config';
import type { Kernel } from '@shardloom/kernel';
import type { Logger, Plugin } from '@shardloom/spi';
import { startObservedProxy } from './observed.ts';
import { proxyOptions } from './proxy-options.ts';
import { standardPlugins, standardStages } from './standard.ts';
import { start } from './start.ts';
import type { Crew } from './workers/worker.ts';

export interface ServeOptions {
  readonly configuration: Configuration;
  readonly logger: Logger;
  readonly host: string;
  /** Zero picks a free one. */
  readonly port: number;
  /** In addition to the standard ones. */
  readonly plugins?: readonly Plugin[];
  /** Work to finish before the first client can connect. */
  readonly beforeListening?: (kernel: Kernel) => Promise<void>;
}

export interface Server {
  readonly address: { readonly host: string; readonly port: number };
  /** Lets open transactions finish, for a while, and then closes everything. */
  close(): Promise<void>;
}

export function serve(options: ServeOptions): Promise<Server> {
  return serveIn(undefined, options);
}

/** As `serve`, in one of several processes that share the port if there is a `crew`. */
export async function serveIn(crew: Crew | undefined, options: ServeOptions): Promise<Server> {
  const { configuration, logger, host, port } = options;
  const plugins = [...standardPlugins, ...(options.plugins ?? [])];
  const { siblings, local } = crew ?? {};
  const control = await start(configuration, {
    plugins,
    stages: standardStages,
    logger,
    local,
    worker: siblings?.index,
    joinsLate: crew?.isFirst === false,
    address: { host, port },
  });
  const { kernel } = control;
  try {
    for (const warning of configuration.warnings()) logger.warn({}, warning);
    await options.beforeListening?.(kernel);
    const listening = { ...proxyOptions(control, configuration, logger), host, port, siblings };
    const proxy = await startObservedProxy(listening, kernel, configuration.telemetry);
    await control.announce(proxy.address);
    return { address: proxy.address, close: () => proxy.close().finally(() => control.close()) };
  } catch (error) {
    await control.close();
    throw error;
  }
}
