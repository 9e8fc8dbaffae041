import type { Request, ResultStream, RouteUnit } from '@shardloom/spi';
import type { Client } from '../session/client.ts';
import { logicalError, type Rewriting } from './diagnostics.ts';

/** A statement as one unit gets it. */
export interface Physical {
  readonly unit: RouteUnit;
  readonly sql: string;
}

/** Sends one unit its statement. An error that comes back speaks of the logical one. */
export function runUnit(
  { lease }: Client,
  dataSource: string,
  request: Request,
  rewriting: Rewriting,
): ResultStream {
  const stream = lease.run(dataSource, request);
  const rethrow = (error: unknown): never => {
    throw logicalError(error, rewriting);
  };
  return { read: () => stream.read().catch(rethrow), close: () => stream.close() };
}

/** The `sql-show` prop. */
export function showSql(
  { database }: Client,
  logical: string,
  physical: readonly Physical[],
): void {
  const { logger, name, props } = database;
  if (!props.sqlShow) return;
  logger.info({ database: name, sql: logical }, 'Logic SQL');
  for (const { unit, sql } of physical) {
    logger.info({ database: name, dataSource: unit.dataSource, sql }, 'Actual SQL');
  }
}
