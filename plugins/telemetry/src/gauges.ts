import type { DatabaseUsage, ObserverHost, PoolUsage } from '@shardloom/spi';
import { Gauge, type Registry } from 'prom-client';
import type { ObservedSession } from './session.ts';

type Sample = readonly [labels: Record<string, string>, value: number];

/** These are read when they are scraped, so they follow databases as they come and go. */
export function addGauges(
  registry: Registry,
  host: ObserverHost,
  sessions: ReadonlySet<ObservedSession>,
): void {
  function gauge(name: string, help: string, labelNames: string[], read: () => Sample[]): void {
    new Gauge({
      name: `shardloom_${name}`,
      help,
      labelNames,
      registers: [registry],
      collect() {
        this.reset();
        for (const [labels, value] of read()) this.set(labels, value);
      },
    });
  }
  const ofDatabases = (name: string, help: string, read: (usage: DatabaseUsage) => number): void =>
    gauge(name, help, ['database'], () =>
      host.usage().map((usage) => [{ database: usage.name }, read(usage)]),
    );
  const ofPools = (name: string, help: string, read: (pool: PoolUsage) => number): void =>
    gauge(name, help, ['database', 'data_source'], () =>
      host
        .usage()
        .flatMap(({ name: database, pools }) =>
          pools.map((pool): Sample => [{ database, data_source: pool.dataSource }, read(pool)]),
        ),
    );

  gauge('clients', 'Clients that are logged in.', ['state'], () => {
    const counts = { active: 0, idle: 0, idle_in_transaction: 0 };
    for (const { state } of sessions) counts[state]++;
    return Object.entries(counts).map(([state, count]) => [{ state }, count]);
  });
  ofDatabases('plan_cache_entries', 'Plans in the cache.', (usage) => usage.cachedPlans);
  ofDatabases(
    'turn_waiting_clients',
    'Clients that wait to begin a transaction, or to use several sources.',
    (usage) => usage.waiting,
  );
  ofPools(
    'pool_busy_connections',
    'Connections that are lent, or being opened.',
    (pool) => pool.busy,
  );
  ofPools('pool_idle_connections', 'Connections that are ready to be lent.', (pool) => pool.idle);
  ofPools('pool_max_connections', 'The size to which the pool may grow.', (pool) => pool.maxSize);
  ofPools('pool_waiting_clients', 'Clients that wait for a connection.', (pool) => pool.waiting);
  ofPools('data_source_silent', '1 while a data source does not answer.', (pool) =>
    Number(pool.silent),
  );
}
