import { createHash } from 'node:crypto';
import type { DataNode, LogicalTable } from '@shardloom/spi';
import type { Inventory } from './inventory.ts';

/**
 * Index names are unique in a schema, so each node's gets its table's name as a suffix. One that
 * would be too long ends in a hash of the whole instead. Databases store these: never change them.
 */
export function suffixed(
  part: string,
  logicalTable: string,
  node: DataNode,
  maxBytes: number,
): string {
  if (node.table === logicalTable) return part;
  const name = `${part}_${node.table}`;
  if (Buffer.byteLength(name) <= maxBytes) return name;
  const hash = `_${createHash('sha256').update(name).digest('hex').slice(0, 8)}`;
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(maxBytes - hash.length));
  return name.slice(0, read) + hash;
}

/** Finds a part on a node, also when the server or an earlier owner chose its name. */
export function findPart(
  inventory: Inventory,
  table: Pick<LogicalTable, 'name' | 'parts'>,
  name: string,
  node: DataNode,
  maxBytes: number,
): string | undefined {
  const ours = (part: string): string => suffixed(part, table.name, node, maxBytes);
  const logical = table.parts.find((part) => part.name === name);
  const physical = inventory.find(node.dataSource, node.table)?.parts;
  if (!logical || !physical) return ours(name);

  const named = (part: string): string | undefined =>
    [ours(part), part].find((candidate) => physical.some((other) => other.name === candidate));
  const exact = named(name);
  if (exact !== undefined) return exact;

  // Parts with one definition are interchangeable, so those left over pair off in order.
  const taken = new Set(table.parts.map((part) => named(part.name)));
  const alike = (part: { signature: string }): boolean => part.signature === logical.signature;
  const rank = table.parts.filter((part) => alike(part) && !named(part.name)).indexOf(logical);
  return physical.filter((part) => alike(part) && !taken.has(part.name))[rank]?.name;
}

/** The reverse of `findPart`, and of the mapping from tables to nodes. */
export function logicalNamer(inventory: Inventory, maxBytes: number): (physical: string) => string {
  let parts: Map<string | undefined, string> | undefined;

  function allParts(): Map<string | undefined, string> {
    const found = new Map<string | undefined, string>();
    for (const [name, placement] of inventory.placements) {
      const shell = inventory.find(inventory.home, name);
      if (!shell || placement.kind !== 'partitioned') continue;
      for (const node of placement.nodes) {
        for (const part of shell.parts) {
          found.set(findPart(inventory, shell, part.name, node, maxBytes), part.name);
        }
      }
    }
    return found;
  }

  return (physical) => {
    const known = inventory.logicalOf.get(physical) ?? (parts ??= allParts()).get(physical);
    if (known !== undefined) return known;
    // A part that is being made is in no catalog yet.
    for (const [table, logical] of inventory.logicalOf) {
      if (physical.endsWith(`_${table}`)) return physical.slice(0, -table.length - 1);
      if (physical.startsWith(`${table}_`)) return logical + physical.slice(table.length);
    }
    return physical;
  };
}
