import type { OpenExecutor, Settings } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { ConnectionLease } from './lease.ts';
import { noSettings, Pool } from './pool.ts';
import { Turnstile } from './turnstile.ts';

export const openExecutor: OpenExecutor = async ({ sources, home, settings }) => {
  const pools = new Map<string, Pool>();
  const close = async (): Promise<void> => {
    await Promise.all([...pools.values()].map((pool) => pool.close()));
  };

  async function reach(name: string, defaults: Settings): Promise<Settings> {
    const { config, driver } = required(
      sources.find((source) => source.config.name === name),
      name,
    );
    const pool = new Pool(config, driver, defaults);
    pools.set(name, pool);
    const pooled = await pool.acquire(noSettings, { abort: undefined });
    pool.release(pooled);
    return pooled.connection.serverSettings;
  }

  try {
    const serverSettings = await reach(home, noSettings);
    const others = sources.map(({ config }) => config.name).filter((name) => name !== home);
    await Promise.all(others.map((name) => reach(name, settings.shared(serverSettings))));
    const single = sources.find(({ driver }) => driver.singleSession);
    const turnstile = single && new Turnstile(single.config.pool.acquireTimeoutMs);
    return {
      serverSettings,
      lease: () => new ConnectionLease({ pools, home, settings, turnstile }),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
};
