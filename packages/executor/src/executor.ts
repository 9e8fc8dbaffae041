import type { Coordinator, OpenExecutor, Settings } from '@shardloom/spi';
import { noSettings, required } from '@shardloom/spi';
import type { Contention } from './contention.ts';
import { ConnectionLease } from './lease.ts';
import { Pool } from './pool.ts';
import { besideReplicas } from './replicas.ts';
import { Turnstile } from './turnstile.ts';
import { tickMs, Watchdog } from './watchdog.ts';

/** For each source, and only while they are in use. */
const asideConnections = 2;

export const openExecutor: OpenExecutor = async ({ sources, home, dialect, coordinate }) => {
  const pools = new Map<string, Pool>();
  const asidePools = new Map<string, Pool>();
  let coordinator: Coordinator | undefined;
  let ticker: NodeJS.Timeout | undefined;
  const close = async (): Promise<void> => {
    clearInterval(ticker);
    for (const { watchdog } of pools.values()) watchdog.close();
    await coordinator?.close();
    for (const pool of [...asidePools.values(), ...pools.values()]) pool.close();
    await Promise.all(sources.map(({ driver }) => driver.close()));
  };

  async function reach(name: string, beside?: Settings): Promise<Settings> {
    const { config, driver, replica } = required(
      sources.find((source) => source.config.name === name),
      name,
    );
    const defaults = beside ? dialect.settings.shared(beside) : noSettings;
    const watchdog = new Watchdog(config, driver);
    const pool = new Pool(config, driver, defaults, dialect.settings, watchdog);
    pools.set(name, pool);
    const small = { ...config, pool: { ...config.pool, minSize: 0, maxSize: asideConnections } };
    asidePools.set(name, new Pool(small, driver, defaults, dialect.settings, watchdog));
    if (replica) return noSettings;
    const pooled = await pool.acquire(noSettings, { abort: undefined });
    pool.release(pooled);
    const { serverSettings } = pooled.connection;
    const problem = beside && dialect.settings.mismatch?.(beside, serverSettings);
    if (problem !== undefined) throw config.mistake(['url'], `unlike "${home}", ${problem}`);
    return serverSettings;
  }

  try {
    const serverSettings = await reach(home);
    const others = sources.map(({ config }) => config.name).filter((name) => name !== home);
    await Promise.all(others.map((name) => reach(name, serverSettings)));
    const singleSession = sources.some(({ driver }) => driver.singleSession);
    const least = (key: 'maxSize' | 'acquireTimeoutMs'): number =>
      Math.min(...sources.map(({ config }) => config.pool[key]));
    const turnstile = new Turnstile(
      singleSession ? 1 : least('maxSize'),
      least('acquireTimeoutMs'),
    );
    const contenders = new Set<Contention>();
    const replicas = new Set(
      sources.flatMap(({ config, replica }) => (replica ? config.name : [])),
    );
    coordinator = await coordinate(
      sources
        .filter(({ replica }) => !replica)
        .map(({ config: { name }, driver }) => ({
          name,
          singleSession: driver.singleSession,
          connect: () => driver.connect(noSettings),
        })),
      contenders,
    );
    if (replicas.size > 0) coordinator = besideReplicas(coordinator, replicas);
    const shared = {
      pools,
      replicas,
      home,
      dialect,
      coordinator,
      turnstile,
      singleSession,
      contenders,
    };
    const apart = {
      ...shared,
      pools: asidePools,
      turnstile: new Turnstile(asideConnections, least('acquireTimeoutMs')),
    };
    const all = [...pools.values(), ...asidePools.values()];
    ticker = setInterval(() => {
      for (const pool of all) pool.sweep();
      const crowded = [turnstile, apart.turnstile, ...all].some((queue) => queue.crowded);
      for (const { watchdog } of pools.values()) watchdog.tick(crowded);
    }, tickMs).unref();
    return {
      serverSettings,
      lease: () => new ConnectionLease(shared),
      aside: () => new ConnectionLease(apart),
      usage: () => ({
        pools: [...pools.values()].map(({ usage }) => usage),
        waiting: turnstile.waiting,
      }),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
};
