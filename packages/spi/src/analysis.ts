import type { Assignment, Call, Expression, Node } from '@shardloom/ast';
import { walk } from '@shardloom/ast';
import { sourcesOf } from './blocks.ts';
import type { Block, BoundColumn, BoundStatement } from './bound.ts';
import type { Routine, TableColumn } from './metadata.ts';
import type { Semantics } from './semantics.ts';
import type { StatementContext } from './stages.ts';
import type { Key, Operand, Values } from './values.ts';

/** A statement and its surroundings, which nearly every step of planning needs. */
export interface Planning extends StatementContext {
  readonly statement: BoundStatement;
}

/** Reads a sharding key. Rows are placed by the value that a disguised column stands for. */
export function keyReaderOf(
  semantics: Semantics,
  operand: Operand,
  { type, disguise }: TableColumn,
  use: 'compare' | 'assign',
): (values: Values) => Key | undefined {
  const read = semantics.keyReader(operand, type, use);
  if (!disguise) return read;
  return (values) => {
    const key = read(values);
    if (key?.type !== 'text') return key;
    const value = disguise.reveal(key.value);
    return value === undefined ? undefined : { type: 'text', value };
  };
}

export function routineOf({ catalog }: Planning, call: Call): Routine | undefined {
  return catalog.routine(call.name.name.name);
}

/** The column that an expression is, if it is nothing more. */
export function columnOf(
  { statement }: Planning,
  expression: Expression | undefined,
): BoundColumn | undefined {
  return expression?.kind === 'column' ? statement.column(expression) : undefined;
}

/** The calls in some expressions that belong to their own query, not to one inside them. */
export function ownCalls(nodes: readonly (Node | undefined)[]): Call[] {
  const calls: Call[] = [];
  for (const root of nodes) {
    if (!root) continue;
    walk(root, (node) => {
      if (node.kind === 'call') calls.push(node);
      return node.kind !== 'query';
    });
  }
  return calls;
}

export function isAggregate(planning: Planning, call: Call): boolean {
  return !call.over && routineOf(planning, call)?.aggregate === true;
}

/** The calls in the clauses of a block that may hold aggregates and window functions. */
export function resultCalls({ select, query }: Block): Call[] {
  if (!select) return [];
  const windows = select.windows.map(({ window }) => window);
  const { items, distinctOn, having } = select;
  return ownCalls([...items, ...distinctOn, having, ...windows, ...(query?.orderBy ?? [])]);
}

export function isGrouped(planning: Planning, block: Block): boolean {
  const { havingGroups } = planning.dialect.semantics;
  const grouped = block.groupBy.length > 0 || (havingGroups && block.select?.having !== undefined);
  return grouped || resultCalls(block).some((call) => isAggregate(planning, call));
}

/** The columns of a block's own FROM items. */
export function ownColumns(block: Block): BoundColumn[] {
  return sourcesOf(block).flatMap((source) => {
    if (source.kind === 'join') return [];
    return source.kind === 'table' ? source.table.columns : source.columns;
  });
}

export function assignmentsOf(write: Node): readonly Assignment[] {
  if (write.kind === 'insert') return write.onConflict?.assignments ?? [];
  if (write.kind === 'copy') return write.assignments ?? [];
  return write.kind === 'update' || write.kind === 'joinedWrite' ? write.assignments : [];
}

/** Whether a value may have more digits inside the server than it shows, even through subqueries. */
export function hidesDigits(planning: Planning, expression: Expression): boolean {
  const { statement, dialect } = planning;
  const inColumn = (column: BoundColumn | undefined): boolean => {
    const output = column?.output;
    if (!output) return false;
    return output.expression ? hidesDigits(planning, output.expression) : inColumn(output.column);
  };
  let hides = false;
  walk(expression, (node) => {
    const verdict = dialect.semantics.hidesDigits?.(node);
    hides ||= verdict ?? (node.kind === 'column' && inColumn(statement.column(node)));
    return verdict === undefined;
  });
  return hides;
}
