import { Refusal } from '@shardloom/spi';
import type { Inventory } from './inventory.ts';
import { isOwnTable, lazyOwnTables, ownSchema } from './own-tables.ts';
import type { PartNames } from './part-names.ts';

/** The names that one database would not have, and that no client may use. */
export interface Hidden {
  /** By each hidden table's name in lower case, the logical table behind it, or else itself. */
  readonly tables: ReadonlyMap<string, string>;
  /** For a table's name, where the statement says which schema it means. */
  requireVisibleTable(schema: string, name: string): void;
  /** For a word of a statement that is not parsed. */
  readonly requireVisible: (word: string) => void;
}

export function hiddenNames(inventory: Inventory, parts: PartNames): Hidden {
  const { bare, logicalOf, placements, homeCatalog } = inventory;
  const sources = [...inventory.sources.values()];
  const stored = sources.flatMap((source) => source.tables.map(({ name }) => name));
  const own = bare ? [] : [...stored.filter(isOwnTable), ...lazyOwnTables];
  const tables = new Map([
    ...[...logicalOf].map(([physical, logical]) => [physical.toLowerCase(), logical] as const),
    ...own.map((name) => [name.toLowerCase(), name] as const),
  ]);
  const shardSchemas = new Set(sources.map(({ defaultSchema }) => defaultSchema));
  const requireVisibleSchema = (name: string): void => {
    if (bare || name !== ownSchema || shardSchemas.has(name)) return;
    throw new Refusal(`a statement on "${name}", which is its own schema`, 'Choose another name.');
  };

  return {
    tables,
    requireVisibleTable(schema, name) {
      if (!bare && isOwnTable(name)) throw ownTable(name);
      requireVisibleSchema(schema);
      if (!shardSchemas.has(schema)) return;
      const logical = logicalOf.get(name);
      if (logical !== undefined) throw shard(name, 'one shard', logical);
      const owner = inventory.holderOf(schema, name)
        ? undefined
        : parts.ownerOfHidden(name.toLowerCase());
      if (owner !== undefined) throw shard(name, 'part of one shard', owner);
      // Another source keeps its nodes in this schema, and there they may have the logical name.
      const { kind = 'whole' } = placements.get(name) ?? {};
      if (schema !== homeCatalog.defaultSchema && kind !== 'whole')
        throw shard(`${schema}.${name}`, 'one shard', name);
    },
    requireVisible(word) {
      requireVisibleSchema(word.toLowerCase());
      const logical = tables.get(word.toLowerCase());
      if (logical !== undefined)
        throw isOwnTable(word) ? ownTable(word) : shard(word, 'one shard', logical);
      const owner = parts.ownerOfHidden(word.toLowerCase());
      if (owner !== undefined) throw shard(word, 'part of one shard', owner);
    },
  };
}

function shard(name: string, what: string, logical: string): Refusal {
  return new Refusal(
    `a statement on "${name}", which is ${what} of "${logical}"`,
    `Use "${logical}".`,
  );
}

function ownTable(name: string): Refusal {
  return new Refusal(
    `a statement on "${name}": tables named shardloom_* are its own`,
    'Choose another name.',
  );
}
