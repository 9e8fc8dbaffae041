import type { Condition, Crossing, DataNode, Route } from '@shardloom/spi';
import { equalTo, keyColumnsOf, Deferral, required } from '@shardloom/spi';
import { shareSources } from '../rule/index.ts';
import { groupsOf } from '../tree/build.ts';
import { intersect, nowhere, product, type Positions } from '../tree/positions.ts';
import { apart, pairs } from './pairs.ts';
import { keyTypes, nodesOf, type Sharded } from './sharded.ts';
import { anyUnit, nodeAt, unitOf } from './units.ts';

const mostUnits = 4096;

/** Tables that are joined on all their keys, and so have one position in each unit. */
type Class = readonly Sharded[];

/** Routes a join to every combination of nodes, one for each class, that can hold a match. */
export function crossedRoute(
  { classes: listed, conditions }: Crossing,
  tables: readonly Sharded[],
  preferred: string | undefined,
): (found: readonly Positions[]) => Route {
  const classes: Class[] = listed.map((members) =>
    tables.filter(({ bound }) => members.includes(bound)),
  );
  const leader = (members: Class | undefined): Sharded => required(members?.[0], 'a table');
  const [unpaired] = classes.flatMap((members) =>
    members.flatMap((a) => members.flatMap((b) => (pairs(a, b) ? [] : [[a, b] as const]))),
  );
  const clusters = clustersOf(classes, conditions);

  return (found) => {
    if (unpaired) throw apart(...unpaired);
    const bySource = new Map(
      classes.map((members) => {
        const lists = members.map((table) => found[tables.indexOf(table)] ?? nowhere);
        const nodes = nodesOf(leader(members));
        return [members, groupsOf(nodes, lists.reduce(intersect), 'dataSource')];
      }),
    );
    const on = (members: Class, source: string): Positions =>
      bySource.get(members)?.get(source) ?? nowhere;
    const sourcesOf = (cluster: readonly Class[]): string[] =>
      [...(bySource.get(cluster[0] ?? [])?.keys() ?? [])].filter((source) =>
        cluster.every((members) => on(members, source).length > 0),
      );

    const possible = clusters.map(sourcesOf);
    const sources = [...new Set(possible.flat())];
    const refusal = (): Deferral =>
      apart(leader(classes[0]), leader(clusters[1]?.[0] ?? classes[1]));
    if (possible.some(({ length }) => length === 0)) {
      const route = emptyRoute(tables, preferred);
      if (!route) throw refusal();
      return route;
    }
    if (clusters.length > 1 && sources.length > 1) throw refusal();

    const choices = sources.map((source) => classes.map((members) => on(members, source)));
    requireFewUnits(choices, tables);
    return choices.flatMap(product).map((positions) => {
      const nodes = classes.flatMap((members, at) =>
        members.map((table): DataNode => nodeAt(table, positions[at])),
      );
      return unitOf(classes.flat(), nodes);
    });
  };
}

/** Gathers the classes whose matching rows are proven to be on one data source. */
function clustersOf(classes: readonly Class[], conditions: readonly Condition[]): Class[][] {
  const linked = (a: Class, b: Class): boolean =>
    a.some((ours) => b.some((theirs) => sameSource(ours, theirs, conditions)));
  const left = new Set(classes);
  const clusters: Class[][] = [];
  for (const first of left) {
    const cluster = new Set([first]);
    for (const member of cluster) {
      left.delete(member);
      for (const other of left) if (linked(member, other)) cluster.add(other);
    }
    clusters.push([...cluster]);
  }
  return clusters;
}

function sameSource(a: Sharded, b: Sharded, conditions: readonly Condition[]): boolean {
  const [level] = a.rule.levels;
  if (!level || level.kind === 'hint') return false;
  const theirs = keyColumnsOf(b.bound);
  const joined = keyColumnsOf(a.bound)
    .slice(0, level.columns.length)
    .every((key, at) => [...equalTo(key, conditions)].some((column) => theirs[at]?.has(column)));
  if (!joined) return false;
  if (level.picks === 'dataSource' && pairs(a, b)) return true;
  return shareSources(a.rule, keyTypes(a), b.rule, keyTypes(b));
}

function emptyRoute(tables: readonly Sharded[], preferred: string | undefined): Route | undefined {
  const sources = tables.flatMap(nodesOf).map(({ dataSource }) => dataSource);
  for (const source of new Set([preferred ?? [], sources].flat())) {
    const route = anyUnit(tables, source);
    if (route) return route;
  }
  return undefined;
}

function requireFewUnits(choices: readonly Positions[][], tables: readonly Sharded[]): void {
  const size = (lists: readonly Positions[]): number => lists.reduce((n, l) => n * l.length, 1);
  const count = choices.reduce((sum, lists) => sum + size(lists), 0);
  if (count <= mostUnits) return;
  const names = [...new Set(tables.map(({ bound }) => `"${bound.table.name}"`))].join(' and ');
  throw new Deferral(
    `a join of ${names} over ${count} combinations of shards, when the limit is ${mostUnits}`,
    'Join them on every one of their sharding keys, with both in one entry of bindingTables, or restrict those keys.',
  );
}
