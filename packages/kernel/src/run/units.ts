import type { ResultStream, RouteUnit, StatementText } from '@shardloom/spi';
import { abridged } from '../federate/abridge.ts';
import type { Client } from '../session/client.ts';

/** A statement as one unit gets it. */
export interface Physical {
  readonly unit: RouteUnit;
  readonly sql: string;
}

/** The data source that a unit reaches, which for a group is one of its members. */
export function sourceOf({ detour }: Client, { dataSource }: RouteUnit): string {
  return detour?.memberOf(dataSource) ?? dataSource;
}

export function probed(client: Client, unit: RouteUnit, stream: ResultStream): ResultStream {
  return client.probe?.unit(sourceOf(client, unit), unit, stream) ?? stream;
}

/** A command may have a password after any of these, in any kind of quotes or in none. */
const secretFollows = /(password|identified|:\/\/)[^]*/i;

/** The `sql-show` prop. */
export function showSql(
  client: Client,
  logical: StatementText,
  physical: readonly Physical[],
  isCommand = false,
): void {
  const { logger, name, props } = client.database;
  if (!props.sqlShow) return;
  const shown = (sql: string): string => {
    if (isCommand) return sql.replace(secretFollows, '$1 ...');
    return logical.federated ? abridged(client.settings.parser, sql) : sql;
  };
  logger.info({ database: name, sql: shown(logical.sql) }, 'Logic SQL');
  for (const { unit, sql } of physical) {
    logger.info(
      { database: name, dataSource: sourceOf(client, unit), sql: shown(sql) },
      'Actual SQL',
    );
  }
}
