import type { CommandStep, LogicalTable } from '@shardloom/spi';
import { markerOf, markerSql } from '../own-tables.ts';
import { replace, stepOn, type Command } from './command.ts';

/** What a name at home is to be once a command has run. */
export interface Outcome extends Pick<LogicalTable, 'schema' | 'name'> {
  /** An unsharded table's shell; any other table; or nothing. */
  readonly becomes: 'shell' | 'table' | 'free';
}

/**
 * Keeps the markers of shells in step with a command. Where DDL is not atomic, a marker may be left
 * without a shell but never a shell without its marker; such a one goes when the name is next used.
 */
export function withMarkers(
  command: Command,
  steps: readonly CommandStep[],
  outcomes: readonly Outcome[],
): CommandStep[] {
  const { catalog, dialect, span } = command;
  const before: string[] = [];
  const after: CommandStep[] = [];
  for (const { schema, name, becomes } of outcomes) {
    const { table, marker } = catalog.atHome(schema, name);
    if (marker === (becomes === 'shell')) continue;
    // Where schemas are databases, the default one has another name on the server.
    const isImplied =
      schema === catalog.defaultSchema && catalog.server(catalog.home) !== undefined;
    const sql = markerSql(
      dialect.syntax,
      marker ? 'drop' : 'create',
      isImplied ? undefined : schema,
      name,
    );
    const tables = [{ logical: name, physical: markerOf(name) }];
    // LOCK TABLES puts a marker out of reach.
    const change = { kind: 'drop', tables, optional: true } as const;
    if (!marker || (becomes === 'table' && !table)) before.push(sql);
    else after.push(stepOn(catalog.home, [replace(span, sql)], change));
  }
  const [first, ...rest] = steps;
  if (!first) return [];
  return [{ ...first, prelude: [...before, ...(first.prelude ?? [])] }, ...rest, ...after];
}
