import type { Kernel } from '@shardloom/kernel';
import { startProxy, type Proxy, type ProxyOptions } from '@shardloom/proxy';
import type { ConfigureObserver, ObserverConfig, Services } from '@shardloom/spi';
import { observers } from '@shardloom/spi';

/** Throws on any mistake in the `telemetry` block, and gives the step that starts it. */
export function configureTelemetry(
  config: ObserverConfig,
  services: Services,
): ReturnType<ConfigureObserver> {
  const configure = services.find(observers, 'telemetry');
  if (!configure) throw config.mistake([], 'no plugin provides it');
  return configure(config);
}

/** As `startProxy`. Without a `telemetry` block nothing at all stands between clients and sessions. */
export async function startObservedProxy(
  options: ProxyOptions,
  kernel: Pick<Kernel, 'services' | 'dialect' | 'usage'>,
  telemetry: ObserverConfig | undefined,
): Promise<Proxy> {
  if (!telemetry) return startProxy(options);
  const start = configureTelemetry(telemetry, kernel.services);
  let ready = false;
  const observer = await start({
    logger: options.logger,
    dialect: kernel.dialect.name,
    usage: () => kernel.usage(),
    isReady: () => ready,
    openSession: options.openSession,
  });
  try {
    const proxy = await startProxy({ ...options, openSession: observer.openSession });
    ready = true;
    return {
      ...proxy,
      close(graceMs) {
        ready = false;
        return proxy.close(graceMs).finally(() => observer.close());
      },
    };
  } catch (error) {
    await observer.close();
    throw error;
  }
}
