import type { RouteUnit } from '@shardloom/spi';
import type { Client } from '../session/client.ts';

/** A statement as one unit gets it. */
export interface Physical {
  readonly unit: RouteUnit;
  readonly sql: string;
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
