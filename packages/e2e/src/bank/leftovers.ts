import { setTimeout as sleep } from 'node:timers/promises';
import type { Endpoint } from '@shardloom/testkit';
import { queryOnce, type Engine } from '../engines.ts';
import { readShards } from './bank.ts';

/** InnoDB refreshes its list of transactions only after 100 ms in which nobody has read it. */
const pollMs = 200;

/** The ids of the prepared branches on the shards' servers, whoever made them. */
export function preparedOn(engine: Engine, shards: readonly Endpoint[]): Promise<string[]> {
  return onServers(engine, shards, engine.preparedSql);
}

/** Waits until nothing is prepared, open or locked. Gives what still is when the time is up. */
export function untilSettled(
  engine: Engine,
  shards: readonly Endpoint[],
  limitMs: number,
): Promise<string[]> {
  return untilNone(limitMs, async () => {
    const prepared = await preparedOn(engine, shards);
    const open = await onServers(engine, shards, engine.openSql);
    const left = [...prepared.map((id) => `prepared: ${id}`), ...open.map((it) => `open: ${it}`)];
    if (left.length > 0) return left;
    const lockAll = (shard: number): string => `SELECT 1 FROM account_${shard} FOR UPDATE NOWAIT`;
    return readShards(engine, shards, lockAll).then(
      () => [],
      (error: unknown) => [`locked: ${String(error)}`],
    );
  });
}

/** Waits until no decision row is left. Gives those that are when the time is up. */
export function untilSwept(
  engine: Engine,
  shards: readonly Endpoint[],
  limitMs: number,
): Promise<string[]> {
  return untilNone(limitMs, async () => {
    const rows = await readShards(engine, shards, () => `SELECT * FROM ${engine.decisionTable}`);
    return rows.map((row) => `decision row: ${row.join(' ')}`);
  });
}

async function onServers(
  engine: Engine,
  shards: readonly Endpoint[],
  sql: string,
): Promise<string[]> {
  const oneEach = [...new Map(shards.map((shard) => [shard.port, shard])).values()];
  const rows = await Promise.all(oneEach.map((shard) => queryOnce(engine, shard, sql)));
  return rows.flat().map((row) => String(row.at(-1)));
}

async function untilNone(limitMs: number, look: () => Promise<string[]>): Promise<string[]> {
  const deadline = performance.now() + limitMs;
  for (;;) {
    const found = await look();
    if (found.length === 0 || performance.now() + pollMs > deadline) return found;
    await sleep(pollMs);
  }
}
