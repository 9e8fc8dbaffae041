import type {
  Batches,
  Filter,
  Pushdown,
  Reading,
  SourceColumn,
  SourceRow,
  SourceTable,
} from '@shardloom/spi';
import { isNumeric } from '@shardloom/spi';
import type { Options } from './options.ts';

/** Records as they are in the file, and the means to make cells of them. */
export interface Records<Record> {
  readonly columns: readonly SourceColumn[];
  read(reading: Reading, follows: boolean): AsyncIterable<readonly Record[]>;
  cell(record: Record, column: number): string | null;
}

/** Cells are converted only as filters and columns need them. */
export function tableOf<Record>(
  records: Records<Record>,
): Required<Omit<SourceTable, 'translate'>> {
  const { columns } = records;
  const everything = { columns: [...columns.keys()], filters: [] };
  async function* rows(reading: Reading, pushdown: Pushdown, follows = false): Batches {
    const tests = pushdown.filters.map(
      (filter) => [filter.column, testOf(filter, columns)] as const,
    );
    for await (const batch of records.read(reading, follows)) {
      yield batch
        .filter((record) => tests.every(([column, passes]) => passes(records.cell(record, column))))
        .map((record): SourceRow => pushdown.columns.map((column) => records.cell(record, column)));
    }
  }
  return {
    columns,
    scan: (reading) => rows(reading, everything),
    filter: (reading) => rows(reading, reading),
    follow: (reading) => rows(reading, everything, true),
  };
}

export function withFlavor(table: SourceTable, flavor: Options['flavor']): SourceTable {
  // Only the engine reads Parquet.
  if (flavor === 'translatable' || !table.scan) return table;
  return { ...table, translate: undefined, ...(flavor === 'scannable' && { filter: undefined }) };
}

/** It keeps a row wherever it cannot be sure, as for numbers that are one double. */
function testOf(
  { column, operator, values }: Filter,
  columns: readonly SourceColumn[],
): (cell: string | null) => boolean {
  const type = columns[column]?.type;
  const numeric = type !== undefined && isNumeric(type);
  const bounds = new Set(values.map((value) => (numeric ? Number(value) : value)));
  const [bound = ''] = bounds;
  return (cell) => {
    if (cell === null) return false;
    const value = numeric ? Number(cell) : cell;
    if (operator === '=') return bounds.has(value);
    if (operator === '<>') return numeric || value !== bound;
    return operator.startsWith('<') ? value <= bound : value >= bound;
  };
}
