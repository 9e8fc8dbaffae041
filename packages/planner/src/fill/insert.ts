import type { Call, Expression, Insert } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundInsert, Fill, LogicalTable } from '@shardloom/spi';
import { awaitedKey } from '../counters.ts';
import type { Planning } from '../planning.ts';
import { supplyRows, type Cell } from './cells.ts';
import { canEvaluate, differsByNode, entangles, isNumbered, suppliedColumns } from './columns.ts';
import type { Supplied } from './columns.ts';
import { assignsCounter } from './counter-update.ts';
import { insertTokens } from './insert-tokens.ts';

/** Gives the rows of an INSERT their keys, and whatever else must be worked out once. */
export function fillInsert(planning: Planning): Fill | undefined {
  const { root, target, insert } = planning.statement;
  const { node } = root;
  const rows = insert?.rows;
  if (node.kind !== 'insert' || !target || !rows || target.table.placement.kind === 'whole')
    return undefined;
  const { table } = target;
  if (planning.fresh ?? !isWellFormed(planning, node, table, insert)) return undefined;

  if (awaitedKey(planning) !== undefined) return undefined;

  const cellOf = cellReader(planning, node, table, insert);
  const calls: Call[] = [];
  let evaluates = false;
  const columns = suppliedColumns(planning, table).filter((supplied) => {
    let wanted = isNumbered(supplied);
    // Most columns can have nothing to work out, and there may be a million rows.
    if (!supplied.needed && !supplied.homeDefault && planning.statement.calls.length === 0)
      return false;
    for (const { node: row } of rows) {
      const cell = cellOf(row?.elements, supplied);
      if (cell.kind === 'expression') {
        calls.push(...findAll(cell.expression, 'call'));
        evaluates = wanted = true;
      } else if (cell.kind === 'default' && supplied.homeDefault) {
        calls.push(...supplied.homeDefault);
        wanted = true;
      }
    }
    return wanted;
  });
  if (columns.length === 0) return undefined;
  // A server works out one row in the table's order, but several as written and their defaults last.
  const place = ({ column }: Supplied): number =>
    insert.columns.includes(column.name)
      ? insert.columns.indexOf(column.name)
      : table.columns.length;
  if (rows.length > 1) columns.sort((a, b) => place(a) - place(b));

  const follows = assignsCounter(planning).length > 0;
  return {
    kind: 'statement',
    entangled: entangles(planning, calls),
    evaluates,
    async complete(values, home) {
      const { cells, numbers, fresh } = await supplyRows(
        planning,
        table,
        columns,
        {
          count: rows.length,
          cell: (row, supplied) => cellOf(rows[row]?.node?.elements, supplied),
          values: () => values,
        },
        home,
      );
      const tokens = insertTokens(planning, node, insert, columns, cells);
      const { counters } = home;
      const afterwards = follows && counters ? () => counters.follow(table) : undefined;
      return { tokens, numbers, fresh, afterwards };
    },
  };
}

/** A mistake is left for the server to report, where adding columns might mend or disguise it. */
function isWellFormed(
  { dialect }: Planning,
  node: Insert,
  table: LogicalTable,
  { columns, rows = [] }: BoundInsert,
): boolean {
  const width = rows[0]?.node?.elements.length ?? 0;
  const generated = table.placement.kind === 'partitioned' && table.placement.generated?.column;
  const short =
    node.columns.length === 0 &&
    width > 0 &&
    table.columns.some(
      ({ name, invisible }) =>
        !invisible && name.toLowerCase() !== generated && !columns.includes(name),
    );
  return width === columns.length && (!short || dialect.supply.shortRows);
}

type InsertCell =
  | Exclude<Cell, { kind: 'expression' }>
  | { readonly kind: 'expression'; readonly expression: Expression };

function cellReader(
  planning: Planning,
  node: Insert,
  table: LogicalTable,
  { columns }: BoundInsert,
): (row: readonly Expression[] | undefined, supplied: Supplied) => InsertCell {
  const positions = new Map(columns.map((name, position) => [name, position]));
  return (row, { column, needed }) => {
    const position = positions.get(column.name) ?? -1;
    const expression = row?.[position];
    if (!expression || expression.kind === 'default') return { kind: 'default' };
    if (node.columns[position]?.path) return { kind: 'other' };
    const operand = planning.statement.operand(expression);
    if (operand) return { kind: 'operand', operand };
    const atHome = needed || differsByNode(planning, table, findAll(expression, 'call'));
    return atHome && canEvaluate(planning, expression)
      ? { kind: 'expression', expression }
      : { kind: 'other' };
  };
}
