import type { IdMap } from '@shardloom/spi';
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
  const pairs = source.types.flatMap((local) => {
    const atHome = byName.get(local.name);
    return atHome && dataSource !== home ? [{ local, atHome }] : [];
  });
  return {
    tables,
    types: new Map(pairs.map(({ local, atHome }) => [local.id, atHome])),
    localTypes: new Map(pairs.map(({ local, atHome }) => [atHome.id, local])),
  };
}
