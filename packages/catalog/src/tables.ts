import type { Catalog, Disguise, LogicalTable, PhysicalTable, Placement } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { withDisguises } from './disguises.ts';
import type { Hidden } from './hidden.ts';
import type { AwayTable, Inventory } from './inventory.ts';
import { firstOf, type Reach } from './reach.ts';
import { codeOnNodes } from './triggers.ts';
import { unevenOn } from './uneven.ts';

export function tableFinder(
  inventory: Inventory,
  away: readonly AwayTable[],
  hidden: Hidden,
  reach: Reach,
  disguises: readonly Disguise[],
): Catalog['table'] {
  const { home, dataSources } = inventory;
  const { defaultSchema } = inventory.homeCatalog;
  const on = (dataSource: string): Placement => ({ kind: 'whole', dataSource });
  const awaySequences = new Map(
    away.flatMap(({ dataSource, schema, table: { sequences = [] } }) =>
      sequences.map((name) => [`${schema}\0${name}`, dataSource] as const),
    ),
  );

  const known = new Map<PhysicalTable, LogicalTable>();
  function logical(table: PhysicalTable, schema: string, placement: Placement): LogicalTable {
    const result = known.get(table) ?? {
      ...table,
      ...codeOnNodes(inventory, reach, table, placement),
      columns: withDisguises(table, disguises),
      uneven: unevenOn(inventory, table, placement),
      schema,
      placement,
      known: true,
    };
    known.set(table, result);
    return result;
  }

  function tableIn(schema: string, name: string): LogicalTable | undefined {
    hidden.requireVisibleTable(schema, name);
    const rule = inventory.ruleFor(schema, name);
    const holder = inventory.holderOf(schema, name) ?? (rule && home);
    const found = holder === undefined ? undefined : inventory.find(holder, name, schema);
    if (found && holder) return logical(found, schema, rule ?? on(holder));
    if (rule) return undefined;
    // Neither a shell's sequence nor a shell whose table is gone may answer in its place.
    const elsewhere = inventory.find(home, name, schema)
      ? sourceForOrphan(name)
      : awaySequences.get(`${schema}\0${name}`);
    return elsewhere === undefined ? undefined : unlisted(schema, name, on(elsewhere));
  }

  function sourceForOrphan(name: string): string {
    if (dataSources[1] !== undefined) return dataSources[1];
    throw new Refusal(
      `a statement on "${name}", of which only the empty shell is left`,
      'Configure the data source that has the table, or drop the shell on the server.',
    );
  }

  return (schema, name, searchPath) => {
    const searched = schema === undefined ? searchPath : [schema];
    const found = firstOf(searched, (candidate) => tableIn(candidate, name));
    if (found) return found;
    const rule = searched.includes(defaultSchema) ? inventory.placements.get(name) : undefined;
    return unlisted(rule ? defaultSchema : (searched[0] ?? defaultSchema), name, rule ?? on(home));
  };
}

function unlisted(schema: string, name: string, placement: Placement): LogicalTable {
  return { schema, name, columns: [], parts: [], code: [], placement, known: false, reaches: {} };
}
