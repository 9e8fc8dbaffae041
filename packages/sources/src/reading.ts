import type {
  Batches,
  EngineEvent,
  EngineInput,
  Pushdown,
  SourceColumn,
  SourceTable,
} from '@shardloom/spi';
import { Refusal, SqlError, unreadable } from '@shardloom/spi';
import { constantSql, inputName, quoteName } from './engine-sql.ts';
import { engineOf } from './mounts.ts';
import { columnsUsed, pushdownOf } from './pushdown.ts';
import type { Reference, Running } from './statement.ts';

export function columnsAt({ columns }: SourceTable, positions: readonly number[]): SourceColumn[] {
  return positions.flatMap((at) => columns[at] ?? []);
}

/** A table's rows by its own means. It may have applied any of the filters. */
async function* scanned(
  { signal, onProgress }: Running,
  table: SourceTable,
  pushdown: Pushdown,
): Batches {
  const rows =
    table.filter?.({ ...pushdown, signal, onProgress }) ?? table.scan?.({ signal, onProgress });
  if (!rows)
    throw new Refusal(
      'a read of a table that only another engine can read',
      'Add the plugin @shardloom/duckdb.',
    );
  for await (const batch of rows) {
    signal.throwIfAborted();
    yield table.filter ? batch : batch.map((row) => pushdown.columns.map((at) => row[at] ?? null));
  }
}

/** Runs a query over these tables. A translation that gives up is replaced by its table's next. */
export async function* runInEngine(
  running: Running,
  sql: string,
  references: readonly Reference[],
): AsyncGenerator<EngineEvent, void> {
  const engine = engineOf(running.mounts);
  const translations = references.map(
    (each) => each.table.translate?.(engine.name, columnsUsed(running, each)) ?? [],
  );
  const canScan = references.map(
    ({ table }) => table.scan !== undefined || table.filter !== undefined,
  );
  function inputsOf(attempt: number): EngineInput[] {
    return references.map((reference, at) => {
      const { table } = reference;
      const translated = translations[at]?.[canScan[at] ? attempt : 0];
      if (translated !== undefined)
        return { name: inputName(at), columns: table.columns, content: translated };
      const pushdown = pushdownOf(running, reference);
      return {
        name: inputName(at),
        columns: columnsAt(table, pushdown.columns),
        content: scanned(running, table, pushdown),
      };
    });
  }

  let sent = false;
  for (let attempt = 0; ; attempt++) {
    // The columns wait for the first rows, since until then the query can still start again.
    let held: EngineEvent[] = [];
    try {
      for await (const event of engine.run({ sql, inputs: inputsOf(attempt) }, running)) {
        held.push(event);
        if ('columns' in event) continue;
        sent = true;
        yield* held;
        held = [];
      }
      yield* held;
      return;
    } catch (error) {
      const hasNext = translations.some((own, at) => canScan[at] && attempt < own.length);
      if (!(error instanceof SqlError) || error.diagnostic.code !== unreadable || !hasNext)
        throw error;
      if (sent) throw await explained(running, references);
    }
  }
}

/** Only a scan can say where a file is at fault. */
async function explained(running: Running, references: readonly Reference[]): Promise<Refusal> {
  for (const reference of references.filter(({ table }) => 'scan' in table || 'filter' in table)) {
    const rows = scanned(running, reference.table, pushdownOf(running, reference))[
      Symbol.asyncIterator
    ]();
    while (!(await rows.next()).done);
  }
  return new Refusal(
    'the rest of a query of a file that is written less plainly than at its start',
    'Give the source the flavor filterable.',
  );
}

/** One table's rows for a database to finish the statement with, by the quickest way. */
export async function* rowsOf(running: Running, reference: Reference, pushdown: Pushdown): Batches {
  const { table } = reference;
  const { engine } = running.mounts;
  const leavesFilters = !table.filter && pushdown.filters.length > 0;
  if (!engine || !(leavesFilters || table.translate?.(engine.name, pushdown.columns).length)) {
    yield* scanned(running, table, pushdown);
    return;
  }
  const nameOf = (at: number): string => quoteName(table.columns[at]?.name ?? '');
  const conditions = pushdown.filters.map(({ column, operator, values }) => {
    const kind = /^(text|date)$/.test(table.columns[column]?.type.name ?? '') ? 'text' : 'number';
    return `${nameOf(column)} ${operator === '=' ? 'IN' : operator} (${values.map((text) => constantSql({ kind, text })).join(', ')})`;
  });
  const sql = `SELECT ${pushdown.columns.map(nameOf).join(', ')} FROM ${inputName(0)} WHERE ${['true', ...conditions].join(' AND ')}`;
  for await (const event of runInEngine(running, sql, [reference]))
    if ('rows' in event) yield event.rows;
}
