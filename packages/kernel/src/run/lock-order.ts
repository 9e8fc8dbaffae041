import type { Catalog, Plan, ResultStream, RouteUnit } from '@shardloom/spi';
import { drain, required } from '@shardloom/spi';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { onceSpooled, spool } from './spool.ts';
import { isUnreachable } from './without-home.ts';

// No server sees a deadlock that spans two of them. So a statement that keeps locks on several
// sources takes them one source after another, in an order that all clients share.

export function inSourceOrder<Item>(
  { dataSources }: Catalog,
  items: readonly Item[],
  unitOf: (item: Item) => RouteUnit,
): Item[] {
  const rank = (item: Item): number => dataSources.indexOf(unitOf(item).dataSource);
  return items.toSorted((a, b) => rank(a) - rank(b));
}

/** An insert waits for other rows only by a unique key, so without one it may go everywhere at once. */
export function locksRows({ statement: { target, insert } }: DataPlan, { recipe }: Plan): boolean {
  if (!target) return false;
  return !insert || recipe.kind === 'copies' || target.table.parts.some(({ unique }) => unique);
}

/** Starts all of a source's statements when the first of them is read, and no sooner. */
export function sourceBySource(
  route: readonly RouteUnit[],
  start: (ordinal: number) => ResultStream,
): ResultStream[] {
  const started: ResultStream[] = [];
  return route.map(({ dataSource }, ordinal) => ({
    async read() {
      while (started.length <= ordinal || route[started.length]?.dataSource === dataSource) {
        started.push(start(started.length));
      }
      return required(started[ordinal], 'a started unit').read();
    },
    close: () => started[ordinal]?.close(),
  }));
}

export function isLockingRead({ statement: { root, target } }: DataPlan): boolean {
  return !target && (root.query?.locking.length ?? 0) > 0;
}

/** A read has its locks only once it has run to its end, so each does before the next one starts. */
export function oneByOne(
  catalog: Catalog,
  route: readonly RouteUnit[],
  start: (ordinal: number) => ResultStream,
): ResultStream[] {
  const streams: ResultStream[] = [];
  let before: Promise<unknown> = Promise.resolve();
  for (const [ordinal] of inSourceOrder(catalog, [...route.entries()], ([, unit]) => unit)) {
    const spooled = before.then(() => spool(start(ordinal)));
    streams[ordinal] = onceSpooled(spooled);
    before = spooled;
  }
  // No row is given before all are locked, so nothing is still to be started when the reader leaves.
  return streams.map((stream) => ({
    read: () => before.then(() => stream.read()),
    close: () => stream.close(),
  }));
}

/**
 * A paged read opens all its sources at once and keeps their locks. DDL starts at the shells, so
 * waiting for it there keeps the two from meeting halfway.
 */
export async function connectBehindShells(
  { lease, database }: Client,
  { statement }: DataPlan,
  dataSources: readonly string[],
): Promise<void> {
  try {
    await lease.connect([database.home, ...dataSources]);
  } catch (error) {
    if (!isUnreachable(error) || dataSources.includes(database.home)) throw error;
    // No DDL can start without home.
    return lease.connect(dataSources);
  }
  const tables = statement.tables
    .map(({ table }) => table)
    .filter(({ placement }) => placement.kind !== 'whole');
  const sql = required(
    database.dialect.statements.holdTables?.(tables),
    'a statement that holds tables',
  );
  await drain(lease.run(database.home, { sql, reads: true }));
}
