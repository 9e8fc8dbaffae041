import type { Copy, Insert, RowValue } from '@shardloom/ast';
import type { BoundInsert, InsertRow, LogicalTable, Operand, TableColumn } from '@shardloom/spi';
import type { Binding } from './binding.ts';

export function bindInsert(binding: Binding, insert: Insert, table: LogicalTable): BoundInsert {
  const { source } = insert;
  if (!source) return { columns: [], rows: [{ node: undefined, operand: defaultOf }] };

  const plain = !source.with && !source.limit && source.orderBy.length === 0;
  const values = plain && source.body.kind === 'values' ? source.body.rows : undefined;
  // Without a column list, a short row fills the first columns and leaves out the rest.
  const columns = insert.columns.length
    ? insert.columns.map(({ column }) => column.name)
    : table.columns.slice(0, values?.[0]?.elements.length).map(({ name }) => name);

  const row = (node: RowValue): InsertRow => ({
    node,
    operand(column) {
      const position = columns.indexOf(column.name);
      const value = node.elements[position];
      if (position < 0 || value?.kind === 'default') return defaultOf(column);
      return value && !insert.columns[position]?.path ? binding.operand(value) : undefined;
    },
  });
  return { columns, rows: values?.map(row) };
}

export function bindLoad(copy: Copy, table: LogicalTable): BoundInsert {
  const listed = copy.columns.length ? copy.columns : table.columns.filter((c) => !c.computed);
  const columns = listed.map(({ name }) => name);
  const operand = (column: TableColumn): Operand | undefined => {
    const index = columns.indexOf(column.name);
    return index < 0 ? defaultOf(column) : { kind: 'parameter', index };
  };
  return { columns, rows: [{ node: undefined, operand }] };
}

function defaultOf(column: TableColumn): Operand | undefined {
  return column.default === undefined && !column.computed ? { kind: 'null' } : undefined;
}
