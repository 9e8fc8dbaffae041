import type { Catalog, StatementContext } from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/quoting.ts';
import { withDisguises } from './disguises.ts';
import { engineScreen, type Screen } from './engine-views.ts';
import { isShown } from './hidden.ts';

export const schemaColumn = /_schema$|^schema_name$/i;
const databaseColumn = /_schema$|^(schema_name|database_name|db)$/i;
const tableColumn = /^(g_)?table_name$|^event_object_table$/i;

/** Stored SQL, in which the server or Shardloom has written the physical database's name. */
const definitionColumn = /_definition$|^(action_statement|column_default)$/i;

/** The text of physical statements. */
const statementColumn = /^(processlist\.info(_binary)?|innodb_trx\.trx_query)$/i;

export function columnsOf(view: string, catalog: Catalog): readonly string[] {
  return catalog.server(catalog.home)?.views.get(view.toLowerCase()) ?? [];
}

export function listsDatabases(view: string): boolean {
  return /^schemata(_extensions)?$/.test(view);
}

/** For a view of `information_schema`, in lower case. Unset if it has no names to hide. */
export function screenOf(view: string, context: StatementContext): Screen | undefined {
  const columns = columnsOf(view, context.catalog);
  if (columns.length === 0) return undefined;
  const engine = engineScreen(view, context);
  if (engine) return engine;

  const owner = columns.find((column) => databaseColumn.test(column));
  if (owner === undefined && view !== 'innodb_trx') return undefined;
  const logical = listsDatabases(view) ? 'logical.name' : quoteText(context.database);
  const screen: Screen = {
    condition: owner ? `${quoteName(owner)} = DATABASE()${ofShownTable(view, context)}` : 'TRUE',
    substitute(column) {
      const own = quoteName(column);
      if (databaseColumn.test(column)) return `IF(${own} = DATABASE(), ${logical}, ${own})`;
      if (statementColumn.test(`${view}.${column}`)) return `IF(FALSE, ${own}, NULL)`;
      if (!definitionColumn.test(column)) return undefined;
      const physical = context.catalog.server(context.catalog.home)?.database ?? '';
      const qualifier = (name: string): string => quoteText(`${quoteName(name)}.`);
      return `REPLACE(${own}, ${qualifier(physical)}, ${qualifier(context.database)})`;
    },
  };
  return withDisguises(screen, view, columns, context);
}

function ofShownTable(view: string, context: StatementContext): string {
  const table = columnsOf(view, context.catalog).find((column) => tableColumn.test(column));
  if (table !== undefined) return ` AND (${table} IS NULL OR ${isShown(table, context)})`;
  // MySQL's does not say whose a constraint is, but there its name is unique in the database.
  return view === 'check_constraints'
    ? ` AND CONSTRAINT_NAME IN (SELECT CONSTRAINT_NAME FROM information_schema.TABLE_CONSTRAINTS
        WHERE TABLE_SCHEMA = DATABASE() AND CONSTRAINT_TYPE = 'CHECK' AND ${isShown('TABLE_NAME', context)})`
    : '';
}
