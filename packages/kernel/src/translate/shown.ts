import type {
  Catalog,
  Dialect,
  Disguise,
  LogicalTable,
  Placement,
  TableColumn,
} from '@shardloom/spi';
import { isHelper, shownAs } from '@shardloom/spi';

const catalogs = new WeakMap<Catalog, Catalog>();

/** The catalog with the columns that clients know in place of those that are stored. */
export function shownCatalog(stored: Catalog, dialect: Dialect): Catalog {
  if (stored.disguised.length === 0) return stored;
  const known = catalogs.get(stored);
  if (known) return known;
  const tables = new Map(
    stored.disguised.map((table) => [table, { ...table, columns: shownColumns(table, dialect) }]),
  );
  const shown: Catalog = {
    ...stored,
    table(...name) {
      const table = stored.table(...name);
      return tables.get(table) ?? table;
    },
  };
  catalogs.set(stored, shown);
  return shown;
}

function shownColumns({ columns }: LogicalTable, dialect: Dialect): TableColumn[] {
  return columns.flatMap((column) => {
    const shown = shownAs(column, dialect);
    if (shown) return { ...column, ...shown };
    return isHelper(column, columns) ? [] : column;
  });
}

/** Rules name a sharding key as clients do, and the pipeline as it is stored. */
export function withStoredKeys(
  table: string,
  placement: Placement,
  disguises: readonly Disguise[],
): Placement {
  const own = disguises.filter((each) => each.table.toLowerCase() === table.toLowerCase());
  if (placement.kind !== 'partitioned' || own.length === 0) return placement;
  const stored = (key: string): string =>
    own.find(({ column }) => column.toLowerCase() === key)?.storedAs.toLowerCase() ?? key;
  const twins = own.flatMap(({ storedAs, twin }) =>
    twin === undefined ? [] : [[storedAs.toLowerCase(), twin.toLowerCase()] as const],
  );
  return { ...placement, keys: placement.keys.map(stored), twins: new Map(twins) };
}
