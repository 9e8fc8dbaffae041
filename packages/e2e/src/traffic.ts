import type { Deployment } from './deployment.ts';
import { queryOnce, type Engine } from './engines.ts';

/**
 * Counts the rows that leave the shards of a `relayed` deployment during `work`, by running again
 * each query that reached a table named like `t_user_0`.
 */
export async function rowsMoved(
  engine: Engine,
  { relays, shards }: Deployment,
  work: () => Promise<unknown>,
): Promise<number> {
  const sent = relays.map((): string[] => []);
  const stops = relays.map((relay, source) =>
    relay.watch((message) => {
      if (message.direction === 'request' && /\bt_\w+_\d\b/.test(message.sql))
        sent[source]?.push(message.sql);
      return undefined;
    }),
  );
  try {
    await work();
  } finally {
    for (const stop of stops) stop();
  }
  const results = shards.flatMap((shard, source) =>
    (sent[source] ?? []).map((sql) => queryOnce(engine, shard, sql)),
  );
  return (await Promise.all(results)).flat().length;
}
