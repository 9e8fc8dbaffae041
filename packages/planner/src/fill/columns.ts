import type { Call, Expression } from '@shardloom/ast';
import { walk } from '@shardloom/ast';
import type { GeneratedKey, LogicalTable, TableColumn } from '@shardloom/spi';
import { parseDefault } from '../defaults.ts';
import { routineOf, type Planning } from '../planning.ts';

/** A column of a distributed table, and why a shard may not be left to fill it. */
export interface Supplied {
  readonly column: TableColumn;
  readonly generator: GeneratedKey | undefined;
  /** Its value is needed here: to find the row's node, or to see whether it needs a number. */
  readonly needed: boolean;
  /** The calls in its default, if that has to be worked out at home. */
  readonly homeDefault: readonly Call[] | undefined;
}

export function suppliedColumns(planning: Planning, table: LogicalTable): Supplied[] {
  const { placement } = table;
  const rule = placement.kind === 'partitioned' ? placement : undefined;
  return table.columns.flatMap((column) => {
    if (column.computed) return [];
    const name = column.name.toLowerCase();
    const generator = rule?.generated?.column === name ? rule.generated : undefined;
    const needed = Boolean(generator ?? column.counter) || rule?.keys.includes(name) === true;
    const parsed = generator ? undefined : parseDefault(planning, column);
    const atHome = parsed && canEvaluate(planning, parsed.tree);
    const homeDefault =
      atHome && (needed || differsByNode(planning, table, parsed.calls)) ? parsed.calls : undefined;
    return { column, generator, needed, homeDefault };
  });
}

export function isNumbered({ column, generator }: Supplied): boolean {
  return generator !== undefined || column.counter === true;
}

/** Each row is on one shard, where it may be as random as it likes; copies have to agree. */
export function differsByNode(
  planning: Planning,
  { placement }: LogicalTable,
  calls: readonly Call[],
): boolean {
  return calls.some((call) => {
    const behaviour = routineOf(planning, call)?.behaviour;
    return behaviour === 'local' || (behaviour === 'random' && placement.kind === 'replicated');
  });
}

/** Whether it means the same in a select list of its own. */
export function canEvaluate(planning: Planning, expression: Expression): boolean {
  let can = true;
  walk(expression, (node) => {
    if (node.kind === 'call') {
      const routine = routineOf(planning, node);
      can &&= !node.over && !routine?.aggregate && !routine?.returnsSet;
      can &&= !/^(default|values?)$/.test(node.name.name.name);
    } else if (node.kind === 'binary') can &&= node.operator !== ':=';
    else can &&= !['query', 'star', 'column'].includes(node.kind);
  });
  return can;
}

/** The time, and what a routine does, belong to the statement's own transaction. */
export function entangles(planning: Planning, calls: readonly Call[]): boolean {
  return calls.some((call) => {
    const routine = routineOf(planning, call);
    return routine?.behaviour === 'clock' || routine?.code !== undefined;
  });
}
