import type { DataNode, LogicalTable, PhysicalTable, Placement } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import type { Database } from '../database.ts';

/** A logical table, with the physical ones in which its rules look for rows. */
export interface Holding {
  readonly table: LogicalTable;
  readonly nodes: readonly Spot[];
}

export interface Spot extends DataNode {
  /** The same under any rules and any names of data sources. */
  readonly place: string;
  readonly found: PhysicalTable | undefined;
}

/** The tables that have at least one of their nodes. Views and Shardloom's own tables are not among them. */
export function holdingsOf(database: Database): Holding[] {
  const { sources, catalog } = database.schema.current;
  const keyOf = (...parts: string[]): string => parts.join('\0');
  const physical = new Map<string, PhysicalTable>();
  const names = new Map<string, readonly [string, string]>();
  for (const [dataSource, { tables, defaultSchema }] of sources) {
    for (const table of tables) {
      if (table.isView || /^shardloom_/i.test(table.name)) continue;
      const isDefault = table.schema === defaultSchema;
      const schema = isDefault ? catalog.defaultSchema : table.schema;
      const name = isDefault ? catalog.names(dataSource).table(table.name) : table.name;
      physical.set(keyOf(dataSource, schema, table.name), table);
      names.set(keyOf(schema, name), [schema, name]);
    }
  }
  return [...names.values()].flatMap(([schema, name]) => {
    const table = visibleTable(database, schema, name);
    if (!table) return [];
    const nodes = nodesOf(name, table.placement).map((node) => ({
      ...node,
      place: keyOf(addressOf(database, node.dataSource), schema, node.table),
      found: physical.get(keyOf(node.dataSource, schema, node.table)),
    }));
    return nodes.some(({ found }) => found) ? { table, nodes } : [];
  });
}

/** Gives nothing for a name that clients may not use. */
export function visibleTable(
  database: Database,
  schema: string,
  name: string,
): LogicalTable | undefined {
  try {
    return database.schema.current.catalog.table(schema, name, []);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function nodesOf(table: string, placement: Placement): readonly DataNode[] {
  if (placement.kind === 'partitioned') return placement.nodes;
  const dataSources = placement.kind === 'whole' ? [placement.dataSource] : placement.dataSources;
  return dataSources.map((dataSource) => ({ dataSource, table }));
}

/** The tables on the groups' alternate members, as a database whose addresses are theirs. */
export function alternateOf({ detours }: Database): Database | undefined {
  const main = detours?.alternate;
  return main && { ...main.database, detours: { ...detours, main } };
}

/** That of a group is its primary's. */
export function addressOf({ backing, detours }: Database, dataSource: string): string {
  const member = detours?.main.forCatalog.memberOf(dataSource) ?? dataSource;
  return backing.sources.find(({ config }) => config.name === member)?.driver.address ?? member;
}
