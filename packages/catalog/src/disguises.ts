import type { Disguise, PhysicalTable, TableColumn } from '@shardloom/spi';

/** A table's columns, each with the disguise that a rule gives it. */
export function withDisguises(
  { name, columns }: PhysicalTable,
  disguises: readonly Disguise[],
): readonly TableColumn[] {
  const own = disguises.filter(({ table }) => table.toLowerCase() === name.toLowerCase());
  if (own.length === 0) return columns;
  return columns.map((column) => ({
    ...column,
    disguise: own.find(({ storedAs }) => storedAs.toLowerCase() === column.name.toLowerCase()),
  }));
}
