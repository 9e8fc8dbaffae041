import type { Dialect } from './dialect.ts';
import type { LogicalTable, TableColumn } from './metadata.ts';

/** What clients take a stored column for, if it is in disguise. */
export function shownAs(
  { name, type, disguise }: TableColumn,
  { semantics, text }: Pick<Dialect, 'semantics' | 'text'>,
): Pick<TableColumn, 'name' | 'type'> | undefined {
  if (!disguise) return undefined;
  // Where the server has folded the stored name, it would have folded the other too.
  const folds = semantics.names.partsIgnoreCase || name !== disguise.storedAs;
  return {
    name: folds ? disguise.column.toLowerCase() : disguise.column,
    type: text.widened(type, type.length === undefined ? undefined : disguise.length(type.length)),
  };
}

/** Whether a stored column is hidden, because it serves another that is in disguise. */
export function isHelper({ name }: TableColumn, columns: readonly TableColumn[]): boolean {
  return columns.some(({ disguise }) =>
    disguise?.helpers.some((helper) => helper.toLowerCase() === name.toLowerCase()),
  );
}

/** What a catalog has to say in place of one stored column. */
export interface Substitution {
  readonly table: LogicalTable;
  readonly stored: TableColumn;
  /** As the rule spells it, where a catalog keeps a name's case. */
  readonly name: string;
  readonly length: number | undefined;
  /** It is left out of lists of columns, though an index on it counts as on the logical column. */
  readonly hidden: boolean;
}

export function substitutionsOf(
  tables: readonly LogicalTable[],
  dialect: Pick<Dialect, 'semantics' | 'text'>,
): Substitution[] {
  return tables.flatMap((table) =>
    table.columns.flatMap((column) => {
      const shown = shownAs(column, dialect);
      if (!shown || !column.disguise) return [];
      const name = dialect.semantics.names.partsIgnoreCase ? column.disguise.column : shown.name;
      const helpers = table.columns.filter((other) => isHelper(other, [column]));
      return [column, ...helpers].map((stored) => ({
        table,
        stored,
        name,
        length: shown.type.length,
        hidden: stored !== column,
      }));
    }),
  );
}
