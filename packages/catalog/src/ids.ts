import type { IdMap, UserType } from '@shardloom/spi';
import type { Inventory } from './inventory.ts';

/** Each database numbers its tables and types by itself. Clients see the home source's numbers. */
export function mapIds(inventory: Inventory, dataSource: string): IdMap {
  const { home, homeCatalog, logicalOf } = inventory;
  const source = inventory.sources.get(dataSource) ?? homeCatalog;

  const tables = new Map<number, number>();
  for (const { schema, name, id } of source.tables) {
    const atHome =
      schema === source.defaultSchema
        ? inventory.find(home, logicalOf.get(name) ?? name)
        : inventory.find(home, name, schema);
    if (atHome) tables.set(id, atHome.id);
  }

  const byName = new Map(homeCatalog.types.map((type) => [type.name, type]));
  // A shard's row type, and the array of it, stand for the shell's.
  const logicalType = (name: string): string =>
    name.replace(/(?<=\._?)[^._].*$/, (table) => logicalOf.get(table) ?? table);
  const types = new Map<number, UserType>();
  const localTypes = new Map<number, UserType>();
  for (const local of source.types) {
    const atHome = byName.get(logicalType(local.name));
    if (!atHome || atHome === local) continue;
    types.set(local.id, atHome);
    if (atHome.name === local.name) localTypes.set(atHome.id, local);
  }
  return { tables, types, localTypes };
}
