import type { LagGauge } from '@shardloom/spi';

/** Goes by the server's own figure, which is NULL while either of its threads is stopped. */
export function lagGauge(): LagGauge {
  return async (replica) => {
    const channels = await replica.query('SHOW REPLICA STATUS');
    const column = (channels.columns ?? []).findIndex(({ name }) => /^seconds_behind/i.test(name));
    return Math.max(0, ...channels.map((row) => 1000 * Number(row[column] ?? Infinity)));
  };
}
