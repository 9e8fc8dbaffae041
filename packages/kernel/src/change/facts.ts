import type { DatabaseFacts, LogicalTable, Services, TableFacts } from '@shardloom/spi';
import { messageOf, nameLists, SqlError } from '@shardloom/spi';
import type { Database } from '../database.ts';
import { holdingsOf, visibleTable } from './holdings.ts';

export async function factsOf(
  database: Database | undefined,
  services: Services,
  dialect: string,
): Promise<DatabaseFacts> {
  const list = services.find(nameLists, services.types(nameLists)[0] ?? '');
  function expand(expression: string): string[] {
    try {
      return list?.(expression) ?? [expression];
    } catch (error) {
      throw new SqlError({ code: '22023', message: messageOf(error) });
    }
  }
  if (!database) return { dialect, tables: [], home: undefined, expand };

  const { schema, executor, layout, home } = database;
  if (schema.behind) await schema.catchUp(executor.aside);
  const { defaultSchema } = schema.current.catalog;
  const existing = holdingsOf(database).map(({ table }) => table);
  const names = new Set(existing.map((each) => `${each.schema}.${each.name.toLowerCase()}`));
  const planned = [...layout.placements.keys()]
    .filter((name) => !names.has(`${defaultSchema}.${name.toLowerCase()}`))
    .flatMap((name) => visibleTable(database, defaultSchema, name) ?? []);
  return { dialect, tables: [...existing, ...planned].map(tableFacts), home, expand };
}

function tableFacts({ schema, name, known, placement, columns, parts }: LogicalTable): TableFacts {
  return {
    schema,
    name,
    exists: known,
    placement,
    columns: columns.map((column) => column.name),
    indexes: parts.filter(({ isIndex }) => isIndex).map((part) => part.name),
  };
}
