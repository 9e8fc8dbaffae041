import type { DataNode } from '@shardloom/spi';
import type { ShardingTargets } from '../algorithms/index.ts';
import type { Strategy } from './strategies.ts';
import type { Level } from './table.ts';

const nowhere: ReadonlySet<number> = new Set();

export function levelsOf(
  logicalName: string,
  nodes: readonly DataNode[],
  byDatabase: Strategy | undefined,
  byTable: Strategy | undefined,
): Level[] {
  const sources = positionsBy(nodes, 'dataSource');
  const [firstSource = nowhere] = sources.values();
  // With no level above it, the table level must bring even NULL down to one node.
  const firstTables = new Set(byDatabase ? [...sources.values()].map(([first = 0]) => first) : [0]);

  function level(picks: keyof DataNode, strategy: Strategy, forNull: ReadonlySet<number>): Level {
    const exact = positionsBy(nodes, picks);
    const folded = new Map([...exact].map(([name, positions]) => [name.toLowerCase(), positions]));
    const names = [...exact.keys()];
    const sharder = strategy.sharder(targetsOf(names, picks === 'table' ? logicalName : ''));
    return {
      picks,
      column: strategy.column.toLowerCase(),
      target: (key) => (key.type === 'null' ? names[0] : sharder.exact(key)),
      positions(key) {
        if (key.type === 'null') return forNull;
        const name = sharder.exact(key);
        if (name === undefined) return undefined;
        return exact.get(name) ?? folded.get(name.toLowerCase()) ?? nowhere;
      },
    };
  }

  return [
    ...(byDatabase ? [level('dataSource', byDatabase, firstSource)] : []),
    ...(byTable ? [level('table', byTable, firstTables)] : []),
  ];
}

export function positionsBy(
  nodes: readonly DataNode[],
  part: keyof DataNode,
): Map<string, Set<number>> {
  const positions = new Map<string, Set<number>>();
  nodes.forEach((node, position) => {
    positions.set(node[part], (positions.get(node[part]) ?? new Set<number>()).add(position));
  });
  return positions;
}

/** Digits that end `stem`, the logical table's own name, are not part of a target's number. */
function targetsOf(names: readonly string[], stem: string): ShardingTargets {
  const [first = ''] = names;
  const kept = first.toLowerCase().startsWith(stem.toLowerCase()) ? stem.length : 0;
  const prefix = first.slice(0, kept) + first.slice(kept).replace(/\d+$/, '');
  const width = names.reduce(
    (least, name) => Math.min(least, name.length - prefix.length),
    Infinity,
  );
  return { names, numbered: (digits) => prefix + digits.padStart(width, '0') };
}
