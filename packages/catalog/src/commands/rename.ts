import type { AlterTable, Identifier, RenameTables } from '@shardloom/ast';
import type { CommandStep, LogicalTable, RenderContext, StepChange } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import {
  awayFromHome,
  changed,
  entryFor,
  hasAwayShell,
  isDistributed,
  lookUp,
  lookUpNew,
  relisting,
  restartCounter,
  stepOn,
  targetsOf,
} from './command.ts';
import type { Command, Target } from './command.ts';
import { keysOf } from './constraints.ts';
import { withMarkers, type Outcome } from './markers.ts';

/** A table's change of name, target by target. Parts keep their names, and are found by them. */
export interface Move {
  readonly from: readonly Target[];
  readonly to: readonly Target[];
  /** The table as it will be. */
  readonly table: LogicalTable;
  readonly withShell: boolean;
  readonly outcomes: readonly Outcome[];
}

export function moveByAlter(
  command: Command,
  { actions }: AlterTable,
  table: LogicalTable,
): (Move & { readonly name: Identifier }) | undefined {
  const action = actions.findLast((each) => each.type === 'renameTable');
  if (!action) return undefined;
  const to = command.catalog.table(table.schema, action.to.name, []);
  return { ...move(command, table, to, hasAwayShell(command, table)), name: action.to };
}

/** Each source gets one statement, in which the pairs take effect in order. */
export function renameTables(command: Command, { pairs }: RenameTables): CommandStep[] {
  const moved = new Map<string, Move>();
  const outcomes = new Map<string, Outcome>();
  const entries = pairs.flatMap((pair) => {
    const earlier = moved.get(pair.from.name.name.name);
    const table = earlier?.table ?? lookUp(command, pair.from.name);
    const to = lookUpNew(command, pair.to.name);
    const made = move(command, table, to, earlier?.withShell ?? hasAwayShell(command, table));
    moved.set(to.name, made);
    for (const outcome of made.outcomes) outcomes.set(outcome.name, outcome);
    return made.from.map((from, at) => {
      const paired = required(made.to[at], 'a paired node');
      return {
        pair,
        from,
        to: paired,
        names: [changed(table, from), changed(to, paired)] as const,
      };
    });
  });

  const text = (context: RenderContext, { pair, from, to }: (typeof entries)[number]): string =>
    entryFor(command, context, { start: pair.start, stop: pair.to.start }, pair.from.name, from) +
    entryFor(command, context, pair.to, pair.to.name, to);
  const steps = command.catalog.dataSources.flatMap((dataSource) => {
    const own = entries.filter(({ from }) => from.dataSource === dataSource);
    const render = (context: RenderContext): string =>
      own.map((entry) => text(context, entry)).join(', ');
    const change = renaming(own.map(({ names }) => names));
    return own.length > 0 ? stepOn(dataSource, relisting(pairs, render), change) : [];
  });
  return withMarkers(command, steps, [...outcomes.values()]);
}

type Name = StepChange['tables'][number];

function renaming(pairs: readonly (readonly [from: Name, to: Name])[]): StepChange {
  const sorted = (side: 0 | 1): string =>
    JSON.stringify(pairs.map((pair) => pair[side].physical).sort());
  const tables = new Map(pairs.flat().map((name) => [name.physical, name]));
  return { kind: sorted(0) === sorted(1) ? 'swap' : 'rename', tables: [...tables.values()] };
}

function move(command: Command, from: LogicalTable, named: LogicalTable, withShell: boolean): Move {
  const { catalog } = command;
  const { schema, name } = named;
  const refuse = (why: string): Refusal =>
    new Refusal(
      `a rename of "${from.name}" to "${name}": ${why}`,
      'Make a new table and copy the rows into it.',
    );
  // An unsharded table is found wherever it is, unless a rule says where to look.
  const placement =
    catalog.ruleFor(schema, name) ?? (isDistributed(from) ? named.placement : from.placement);
  const table = { ...from, schema, name, placement };
  const targets = {
    from: targetsOf(command, from, withShell),
    to: targetsOf(command, table, withShell),
  };
  const difference = layoutDifference(from, table, targets);
  if (difference !== undefined) throw refuse(difference);

  const isAway = awayFromHome(command, from) !== undefined;
  const atHome = catalog.atHome(schema, name);
  if (isAway && atHome.table && !(withShell && atHome.marker))
    throw refuse(`${catalog.home} has a table of that name`);
  restartCounter(command, from);
  restartCounter(command, table);
  const outcomes: Outcome[] =
    isAway && !withShell
      ? []
      : [
          { schema: from.schema, name: from.name, becomes: 'free' },
          { schema, name, becomes: withShell ? 'shell' : 'table' },
        ];
  return { ...targets, table, withShell, outcomes };
}

const kinds = { whole: 'unsharded', replicated: 'broadcast', partitioned: 'sharded' };

/** Why rows would not be where the new name's rule looks for them. */
function layoutDifference(
  from: LogicalTable,
  to: LogicalTable,
  targets: Pick<Move, 'from' | 'to'>,
): string | undefined {
  const [a, b] = [from.placement, to.placement];
  if (a.kind !== b.kind)
    return `the rules make the one ${kinds[a.kind]} and the other ${kinds[b.kind]}`;
  if (a.kind === 'partitioned' && b.kind === 'partitioned') {
    if (a.group !== b.group) return 'they are not binding tables of each other';
    if (keysOf(from).join() !== keysOf(to).join()) return 'their sharding keys differ';
  }
  const places = (list: readonly Target[]): string =>
    JSON.stringify(list.map(({ dataSource, position }) => [dataSource, position]));
  return places(targets.from) === places(targets.to)
    ? undefined
    : 'the rules put their tables in different places';
}
