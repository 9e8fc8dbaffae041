import type { Catalog, Diagnostic, Request, ResultStream, RouteUnit } from '@shardloom/spi';
import type { Client } from '../session/client.ts';
import { logicalDiagnostic, logicalError } from './diagnostics.ts';

/** A statement as one unit gets it. */
export interface Physical {
  readonly unit: RouteUnit;
  readonly sql: string;
}

/** Sends one unit its statement. What comes back speaks of the logical one. */
export function runUnit(
  { lease }: Client,
  catalog: Catalog,
  logical: string,
  dataSource: string,
  request: Request,
  notify: ((notice: Diagnostic) => void) | undefined,
): ResultStream {
  const rewriting = { catalog, logical, physical: request.sql };
  const onNotice =
    notify && ((notice: Diagnostic): void => notify(logicalDiagnostic(notice, rewriting)));
  const stream = lease.run(dataSource, { ...request, onNotice });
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
