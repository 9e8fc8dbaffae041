import type {
  Layout,
  PhysicalTable,
  Placement,
  SourceCatalog,
  SourceCatalogs,
} from '@shardloom/spi';
import { required } from '@shardloom/spi';

/** What the sources hold and what the rules place, indexed for look-up. */
export interface Inventory {
  readonly home: string;
  readonly homeCatalog: SourceCatalog;
  readonly sources: SourceCatalogs;
  readonly placements: ReadonlyMap<string, Placement>;
  /** The logical table behind each physical one that has a name of its own. */
  readonly logicalOf: ReadonlyMap<string, string>;
  /** An unset schema, or the home's default one, means the source's own default. */
  find(dataSource: string, name: string, schema?: string): PhysicalTable | undefined;
}

export function takeInventory(sources: SourceCatalogs, layout: Layout): Inventory {
  const homeCatalog = required(sources.get(layout.home), 'the catalog of the home source');
  const key = (...parts: (string | undefined)[]): string => parts.join('\0');
  const tables = new Map<string, PhysicalTable>();
  for (const [dataSource, source] of sources) {
    for (const table of source.tables) tables.set(key(dataSource, table.schema, table.name), table);
  }

  const placements = withFoldedNames(layout.placements);
  const logicalOf = new Map<string, string>();
  for (const [name, placement] of placements) {
    for (const { table } of placement.kind === 'partitioned' ? placement.nodes : []) {
      if (!placements.has(table)) logicalOf.set(table, name);
    }
  }

  return {
    home: layout.home,
    homeCatalog,
    sources,
    placements,
    logicalOf,
    find(dataSource, name, schema = homeCatalog.defaultSchema) {
      const isDefault = schema === homeCatalog.defaultSchema;
      return tables.get(
        key(dataSource, isDefault ? sources.get(dataSource)?.defaultSchema : schema, name),
      );
    },
  };
}

/** A rule for `T_Order` also serves the table that those letters name when they are not quoted. */
function withFoldedNames(placements: Layout['placements']): Map<string, Placement> {
  const fold = (placement: Placement): Placement =>
    placement.kind === 'partitioned'
      ? {
          ...placement,
          nodes: placement.nodes.map((n) => ({ ...n, table: n.table.toLowerCase() })),
        }
      : placement;
  const folded = [...placements].map(([name, p]) => [name.toLowerCase(), fold(p)] as const);
  return new Map([...folded, ...placements]);
}
