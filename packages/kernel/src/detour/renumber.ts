import type { Catalog, IdMap, UserType } from '@shardloom/spi';

/**
 * Gives an alternate catalog's types the ids that they have in the main one. A statement is
 * described before its parameters say where it runs, so a client can know only one set.
 */
export function renumbered(catalog: Catalog, main: Catalog): Catalog {
  const known = new Map([...main.types.values()].map(({ name, id }) => [name, id]));
  const shown = (type: UserType): UserType => ({ ...type, id: known.get(type.name) ?? type.id });
  const atHome = [...catalog.types.values()];

  function idsOf(dataSource: string): IdMap | undefined {
    const own = catalog.ids(dataSource);
    if (!own) return undefined;
    const shared = dataSource === catalog.home ? catalog.types : [];
    return {
      tables: own.tables,
      types: new Map([...shared, ...own.types].map(([id, type]) => [id, shown(type)])),
      localTypes: new Map(
        atHome.flatMap((type) => {
          const local = dataSource === catalog.home ? type : own.localTypes.get(type.id);
          return local ? [[shown(type).id, local] as const] : [];
        }),
      ),
    };
  }

  const ids = new Map(catalog.dataSources.map((name) => [name, idsOf(name)]));
  return {
    ...catalog,
    types: new Map(atHome.map(shown).map((type) => [type.id, type])),
    ids: (dataSource) => ids.get(dataSource),
  };
}
