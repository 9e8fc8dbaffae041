import type { Catalog, CatalogStage, LogicalNames } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { hiddenNames } from './hidden.ts';
import { mapIds } from './ids.ts';
import { awayTables, takeInventory } from './inventory.ts';
import { partIndex } from './part-index.ts';
import { findPart, partNames } from './part-names.ts';
import { firstOf, reachFinder } from './reach.ts';
import { routineFinder } from './routines.ts';
import { tableFinder } from './tables.ts';

export const build: CatalogStage['build'] = (sources, layout, dialect): Catalog => {
  const inventory = takeInventory(sources, layout);
  const { home, homeCatalog, dataSources } = inventory;
  const { defaultSchema } = homeCatalog;
  const { maxIdentifierBytes } = dialect.syntax;
  const parts = partNames(inventory, maxIdentifierBytes);
  const { logicalName } = parts;
  const hidden = hiddenNames(inventory, parts);
  const names = new Map(
    [...sources].map(([name, { server }]): [string, LogicalNames] => [
      name,
      {
        database: (physical) => (physical === server?.database ? defaultSchema : physical),
        table: (physical) => inventory.logicalOf.get(physical) ?? physical,
        object: logicalName,
      },
    ]),
  );
  const all = [...sources.values()];
  const routines = new Map(
    [...all, homeCatalog]
      .flatMap((source) => source.routines)
      .map((routine) => [routine.name, routine]),
  );
  const away = awayTables(inventory);
  const reach = reachFinder(inventory, routines.values(), away, hidden.tables);
  const { disguises = [] } = layout;
  const table = tableFinder(inventory, away, hidden, reach, disguises);
  const inDisguise = new Set(disguises.map((disguise) => disguise.table.toLowerCase()));
  const disguised = all
    .flatMap(({ tables }) => tables.filter(({ name }) => inDisguise.has(name.toLowerCase())))
    .map(({ schema, name }) => table(schema, name, []));
  const byPart = partIndex(inventory);
  const ids = new Map(dataSources.map((name) => [name, mapIds(inventory, name)]));
  const schemas = new Set(all.flatMap((source) => source.schemas));

  return {
    home,
    dataSources,
    defaultSchema,
    table,
    disguised: [...new Set(disguised)],
    searchPath: (setting) =>
      dialect.settings
        .searchPath(setting ?? homeCatalog.searchPath, homeCatalog.user)
        .filter((schema) => schemas.has(schema)),
    ruleFor: inventory.ruleFor,
    atHome: (schema, name) => ({
      table: inventory.find(home, name, schema) !== undefined,
      marker: inventory.isMarked(home, name, schema),
    }),
    requireVisible: hidden.requireVisible,
    referrers: (parent) =>
      byPart.referrers(parent).map(({ schema, name }) => table(schema, name, [])),
    indexOwner(schema, name, searchPath) {
      const owner = firstOf(schema === undefined ? searchPath : [schema], (each) =>
        byPart.indexOwner(each, name),
      );
      return owner && table(owner.schema, owner.name, []);
    },
    partName(owner, part, node) {
      const spelled = dialect.semantics.names.partsIgnoreCase
        ? owner.parts.find(({ name }) => name.toLowerCase() === part.toLowerCase())
        : undefined;
      return findPart(inventory, owner, spelled?.name ?? part, node, maxIdentifierBytes);
    },
    logicalName,
    names: (dataSource) => required(names.get(dataSource), 'a data source'),
    server: (dataSource) => sources.get(dataSource)?.server,
    physicalTables: [...inventory.logicalOf.keys()],
    reachedBy: reach.inCode,
    codeBehind: reach.codeBehind,
    routine: routineFinder(routines, reach.codeBehind),
    collation(name) {
      // A property holds only if it holds on every source.
      const each = all.map((source) => source.collations.get(name));
      if (each.includes(undefined)) return undefined;
      return {
        deterministic: each.every((collation) => collation?.deterministic),
        binary: each.every((collation) => collation?.binary),
        weighable: each.every((collation) => collation?.weighable),
      };
    },
    userType: (name) => homeCatalog.types.find((type) => type.name.endsWith(`.${name}`)),
    types: new Map(homeCatalog.types.map((type) => [type.id, type])),
    ids: (dataSource) => ids.get(dataSource),
  };
};
