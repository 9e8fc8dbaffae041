import type { Expression, InList, Node } from '@shardloom/ast';
import { walk } from '@shardloom/ast';
import type { BoundStatement, DataNode, Operand, Semantics, Token, Values } from '@shardloom/spi';
import type { TableColumn } from '@shardloom/spi';
import { keyReaderOf, required, SqlError } from '@shardloom/spi';
import { nodesOf, slotOf, type Sharded } from './route/sharded.ts';
import { nowhere, type Positions } from './tree/positions.ts';
import { nodesWhere } from './tree/tree.ts';

/** The values of a list, by their indexes, sorted by where a row that equals them would be. */
interface Shares {
  readonly byNode: ReadonlyMap<DataNode, readonly (readonly number[])[]>;
  /** No row equals these, but one unit must see them, in case the server has an objection. */
  readonly homeless: readonly number[];
}

/** Leaves out of an IN list on a sharding column the values that no row of a unit's node can have. */
export function inListTokens(
  statement: BoundStatement,
  tables: readonly Sharded[],
  semantics: Semantics,
): Token[] {
  return filteringLists(statement.ast).flatMap((list) => {
    const subject = list.operand.kind === 'column' ? statement.column(list.operand) : undefined;
    const table = tables.find((each) => slotOf(each, subject) >= 0);
    if (!table || !subject?.base) return [];
    const operands = list.values.map((value) => statement.operand(value));
    if (!operands.every((operand) => operand !== undefined)) return [];
    return tokenOf(list, table, sharer(table, subject.base.column, operands, semantics));
  });
}

/**
 * Lists that only decide which rows count, so that false and NULL are alike. Subqueries inside
 * expressions are left alone: their text may name a result column, or have to match GROUP BY.
 */
function filteringLists(ast: Node): InList[] {
  const lists: InList[] = [];
  function gather(predicate: Expression | undefined): void {
    if (predicate?.kind === 'logical') predicate.operands.forEach(gather);
    if (predicate?.kind === 'in' && !predicate.negated && predicate.values.length > 1)
      lists.push(predicate);
  }
  walk(ast, (node) => {
    switch (node.kind) {
      case 'select':
      case 'update':
      case 'delete':
      case 'joinedWrite':
        gather(node.where);
        return true;
      case 'join':
        gather(node.on);
        return true;
      default:
        return !['subquery', 'quantified', 'values', 'in'].includes(node.kind);
    }
  });
  return lists;
}

function tokenOf(
  { start, stop, operand, values: items }: InList,
  { bound }: Sharded,
  share: (values: Values) => Shares | undefined,
): Token {
  const item = (index: number): Expression => required(items[index], 'a value of a list');
  // A span leaves out the parentheses around it, so only the whole test is sure to be balanced.
  const span = { start, stop };
  const gap = operand.start > start ? ' ' : '';
  const shared = new WeakMap<Values, Shares | undefined>();
  return {
    ...span,
    render(context) {
      const { values, unit, ordinal } = context;
      if (!shared.has(values)) shared.set(values, share(values));
      const [shares, node] = [shared.get(values), unit.nodes[bound.id]];
      if (!shares || !node) return context.text(span);
      const own = [...(shares.byNode.get(node) ?? []), ordinal === 0 ? shares.homeless : []].flat();
      if (own.length === items.length) return context.text(span);
      // A list cannot be empty, and another node's value matches nothing here.
      const kept = own.length > 0 ? own.sort((a, b) => a - b) : [0];
      const subject = gap + context.text(operand);
      return `${subject} IN (${kept.map((index) => context.text(item(index))).join(', ')})`;
    },
  };
}

/** Gives nothing for values under which the list has to stay whole. */
function sharer(
  table: Sharded,
  column: TableColumn,
  operands: readonly Operand[],
  semantics: Semantics,
): (values: Values) => Shares | undefined {
  const { rule, columns } = table;
  const readers = operands.map((operand) => keyReaderOf(semantics, operand, column, 'compare'));
  const numeric = column.type.keyType === 'int' || column.type.keyType === 'long';

  function groupsOf(values: Values): Map<Positions, number[]> | undefined {
    const groups = new Map<Positions, number[]>();
    for (const [index, read] of readers.entries()) {
      const key = read(values);
      if (!key) return undefined;
      const facts = columns.map((each) => (each === column ? key : undefined));
      const positions = key.type === 'null' ? nowhere : nodesWhere(rule, facts);
      if (positions.length === rule.nodes.length) return undefined;
      const group = groups.get(positions);
      if (group) group.push(index);
      else groups.set(positions, [index]);
    }
    return groups;
  }

  return (values) => {
    const forms = new Set(operands.map((operand) => formOf(operand, values, numeric)));
    forms.delete(undefined);
    try {
      const groups = forms.size > 1 ? undefined : groupsOf(values);
      return groups && sharesOf(groups, nodesOf(table));
    } catch (error) {
      // A user's algorithm may insist on its other columns.
      if (error instanceof SqlError) return undefined;
      throw error;
    }
  };
}

/**
 * A server gives a list one type, which it takes from all of the values. So where they differ in
 * form, leaving some out could change how the rest are read. Whole numbers are the same in any type.
 */
function formOf(operand: Operand, values: Values, numeric: boolean): string | number | undefined {
  switch (operand.kind) {
    case 'null':
      return undefined;
    case 'negate':
      return 'number';
    case 'cast':
      return numeric ? 'number' : `as ${operand.type.name}`;
    case 'parameter': {
      const parameter = values.parameters[operand.index];
      if (!parameter?.bytes) return undefined;
      return numeric ? 'number' : parameter.type;
    }
    case 'slot': {
      const { type } = values.literal(operand.index);
      return numeric && type !== 'string' ? 'number' : type;
    }
  }
}

function sharesOf(groups: ReadonlyMap<Positions, number[]>, nodes: readonly DataNode[]): Shares {
  const byNode = new Map<DataNode, number[][]>();
  for (const [positions, indexes] of groups) {
    for (const position of positions) {
      const node = required(nodes[position], 'a node');
      const lists = byNode.get(node);
      if (lists) lists.push(indexes);
      else byNode.set(node, [indexes]);
    }
  }
  return { byNode, homeless: groups.get(nowhere) ?? [] };
}
