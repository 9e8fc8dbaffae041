import { required, type DataNode } from '@shardloom/spi';
import type { ShardingKey, ShardingTargets } from '../algorithms/index.ts';
import type { Choose } from './choosers.ts';
import type { Positions } from './positions.ts';
import type { Branch, Level, Slot, Tree } from './tree.ts';

/** A strategy of the rule, which any number of tables may use. */
export interface Strategy {
  readonly kind: Level['kind'];
  readonly tableCount: number | undefined;
  /** `slot` is where its facts start. */
  chooser(targets: ShardingTargets, slot: number): Chooser;
}

export interface Chooser {
  readonly columns: readonly string[];
  readonly choose: Choose;
  readonly signature?: string | undefined;
  readonly edges?: () => readonly ShardingKey[];
}

interface Tier {
  readonly level: Level;
  chooserAmong(names: readonly string[]): Chooser;
}

export function buildTree(
  table: string,
  nodes: readonly DataNode[],
  strategies: Readonly<Record<keyof DataNode, Strategy | undefined>>,
  aliases: ReadonlyMap<string, string> = new Map(),
): Tree {
  const everywhere = nodes.map((_, position) => position);
  const slots: Slot[] = [];
  const tiers = (['dataSource', 'table'] as const).flatMap((picks) => {
    const strategy = strategies[picks];
    if (!strategy) return [];
    const names = [...groupsOf(nodes, everywhere, picks).keys()];
    const tier = tierOf(strategy, picks, slots.length, targetsOf(table, names, picks));
    slots.push(...(strategy.kind === 'hint' ? [undefined] : tier.level.columns));
    return [tier];
  });

  function grow(positions: Positions, [tier, ...lower]: readonly Tier[]): Branch {
    if (!tier) return { positions, fork: undefined };
    const groups = [...groupsOf(nodes, positions, tier.level.picks)];
    const exact = new Map(groups.map(([name, own]) => [name, grow(own, lower)]));
    const folded = new Map([...exact].map(([name, branch]) => [name.toLowerCase(), branch]));
    // A table that lists no nodes is on the groups, where an algorithm may still give an alias.
    for (const [alias, name] of tier.level.picks === 'dataSource' ? aliases : []) {
      const branch = exact.get(name);
      if (branch) folded.set(alias.toLowerCase(), branch);
    }
    const branches = [...exact.values()];
    const alike = new Set(branches.map(({ fork }) => fork?.choose)).size === 1;
    const fork = {
      level: tier.level,
      choose: tier.chooserAmong([...exact.keys()]).choose,
      branches,
      across: alike ? grow(positions, lower) : undefined,
      named: (name: string) => exact.get(name) ?? folded.get(name.toLowerCase()),
    };
    return { positions, fork };
  }

  const twin = slots.find((column, slot) => column && slots.indexOf(column) < slot);
  return {
    root: grow(everywhere, tiers),
    levels: tiers.map(({ level }) => level),
    slots,
    twins: slots.flatMap((column, slot) => (twin && column === twin ? [slot] : [])),
  };
}

/** Data sources that have the same tables share a chooser. */
function tierOf(
  strategy: Strategy,
  picks: keyof DataNode,
  slot: number,
  targets: ShardingTargets,
): Tier {
  const choosers = new Map<string, Chooser>();
  function chooserAmong(names: readonly string[]): Chooser {
    const identity = names.join('\0');
    const chooser = choosers.get(identity) ?? strategy.chooser({ ...targets, names }, slot);
    choosers.set(identity, chooser);
    return chooser;
  }
  const { columns, signature, edges = () => [] } = chooserAmong(targets.names);
  const folded = columns.map((column) => column.toLowerCase());
  return {
    level: { picks, kind: strategy.kind, columns: folded, slot, signature, edges },
    chooserAmong,
  };
}

/** Sorts positions by a part of their nodes, in the order in which the names first appear. */
export function groupsOf(
  nodes: readonly DataNode[],
  positions: Positions,
  part: keyof DataNode,
): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const position of positions) {
    const name = required(nodes[position], 'a node')[part];
    const group = groups.get(name);
    if (group) group.push(position);
    else groups.set(name, [position]);
  }
  return groups;
}

/** Digits that end the logical table's own name are not part of a physical table's number. */
function targetsOf(
  table: string,
  names: readonly string[],
  picks: keyof DataNode,
): ShardingTargets {
  const [first = ''] = names;
  const stem = picks === 'table' ? table : '';
  const kept = first.toLowerCase().startsWith(stem.toLowerCase()) ? stem.length : 0;
  const prefix = first.slice(0, kept) + first.slice(kept).replace(/\d+$/, '');
  const width = names.reduce(
    (least, name) => Math.min(least, name.length - prefix.length),
    Infinity,
  );
  return { table, names, numbered: (digits) => prefix + digits.padStart(width, '0') };
}
