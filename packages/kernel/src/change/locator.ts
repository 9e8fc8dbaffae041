import type { Cell, Key, LogicalTable, Parameter, TableColumn, Values } from '@shardloom/spi';
import { keyReaderOf, noSettings, SqlError } from '@shardloom/spi';
import type { DatabaseView } from '../kernel.ts';

/** The positions of the nodes where a row belongs. Unset if that cannot be told. */
export type Locate = (row: readonly Cell[]) => ReadonlySet<number> | undefined;

const nowhere: ReadonlySet<number> = new Set();

/** Reads stored keys as the fields of a load are read. `columns` has one for each of the keys. */
export function locator(
  { dialect, decorators, executor }: Pick<DatabaseView, 'dialect' | 'decorators' | 'executor'>,
  table: LogicalTable,
  columns: readonly TableColumn[],
): Locate {
  const readers = columns.map((column, index) => {
    const operand = { kind: 'parameter', index } as const;
    const assigned = keyReaderOf(dialect.semantics, operand, column, 'assign');
    // An insert cannot be trusted to store some values, such as 0 in a counter, that a query finds.
    const compared = keyReaderOf(dialect.semantics, operand, column, 'compare');
    return (values: Values): Key | undefined => assigned(values) ?? compared(values);
  });

  const noLiterals = (): never => {
    throw new Error('internal error: a stored row has no literals');
  };
  const drawn = {
    values: new Map<string, string>(),
    last: undefined,
    onConnection: new Set<string>(),
  };
  const withFields = (parameters: readonly Parameter[]): Values => ({
    parameters,
    withFields,
    text: noLiterals,
    literal: noLiterals,
    settings: noSettings,
    server: executor.serverSettings,
    facts: undefined,
    drawn,
    transactionTime: NaN,
  });

  return (row) => {
    const values = withFields(row.map((bytes) => ({ type: 0, format: 'text', bytes })));
    const keys = readers.map((read) => read(values));
    if (!keys.every((key) => key !== undefined)) return undefined;
    try {
      for (const decorator of decorators) {
        const positions = decorator.locate?.(table, keys);
        if (positions) return positions;
      }
      return undefined;
    } catch (error) {
      // An insert of this row would be refused.
      if (error instanceof SqlError) return nowhere;
      throw error;
    }
  };
}
