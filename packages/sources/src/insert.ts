import type { Insert, Query } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Completion, EngineEvent, SourceColumn } from '@shardloom/spi';
import { drain, isNumeric, required, SqlError } from '@shardloom/spi';
import { commentsOf } from './comments.ts';
import { plainNumber } from './pushdown.ts';
import type { Running, Sourced } from './statement.ts';

const cellsPerBatch = 20_000;
const bytesPerBatch = 2 ** 20;
const savepoint = 'shardloom_load';

/** The query of an INSERT that reads nothing but sources, and whose rows can go in batches. */
export function bulkSource({ ast, others }: Sourced): Query | undefined {
  if (ast.kind !== 'insert' || others.length !== 1 || ast.with || ast.returning.length > 0)
    return undefined;
  // An update could refer to the query's columns, or meet a row of an earlier batch.
  const updates = Boolean(ast.onConflict?.assignments.length);
  const isQuery =
    ast.source !== undefined &&
    findAll(ast.source, 'select').length > 0 &&
    ast.source.body.kind !== 'values';
  return isQuery && !updates ? ast.source : undefined;
}

/** Inserts the rows a batch at a time, all or none. Gives nothing if there are none. */
export async function insertAll(
  running: Running,
  insert: Insert,
  source: Query,
  events: AsyncGenerator<EngineEvent, void>,
): Promise<Completion | undefined> {
  const { session, sql, options, mounts } = running;
  // The query may be in parentheses of its own.
  const head = sql.slice(0, source.start).replace(/[\s(]+$/, ' ');
  const { onConflict } = insert;
  const tail = `${onConflict ? sql.slice(onConflict.start, onConflict.stop) : ''} ${commentsOf(running.parser, sql)}`;
  const limit = mounts.dialect
    .staging?.(session.settings, session.serverSettings, insert)
    .timeLimit();
  const began = performance.now();
  const done: Completion[] = [];
  async function add(text: string, more: boolean): Promise<void> {
    running.signal.throwIfAborted();
    // A server times each batch by itself, where the client meant the whole statement.
    if (limit && performance.now() - began > limit.ms) throw new SqlError(limit.error);
    done.push(await run(text, more));
  }
  async function run(text: string, more: boolean): Promise<Completion> {
    const outcome = await session.execute(required(session.split(text)[0], 'a statement'), {
      more,
      continues: done.length > 0,
      facts: options.facts,
    });
    if (outcome.kind !== 'result') throw new Error('internal error: an insert has no result');
    return drain(outcome.stream);
  }

  // There an error undoes only its own statement, which here is just one batch.
  const saves =
    mounts.dialect.transactions === 'implicit' &&
    (session.transaction === 'open' || /0|off/i.test(session.settings.get('autocommit') ?? ''));
  let waiting: string | undefined;
  if (saves) await run(`SAVEPOINT ${savepoint}`, false);
  try {
    for await (const values of batches(running, events)) {
      if (waiting !== undefined) await add(waiting, true);
      waiting = `${head} VALUES ${values} ${tail}`;
    }
    if (waiting !== undefined) await add(waiting, options.more);
  } catch (error) {
    if (saves)
      await session
        .fail()
        .then(() => run(`ROLLBACK TO SAVEPOINT ${savepoint}`, false))
        .catch(() => undefined);
    throw error;
  }
  const [first] = done;
  const total = (field: 'rows' | 'warnings'): number =>
    done.reduce((sum, each) => sum + (each[field] ?? 0), 0);
  return (
    first && {
      ...first,
      rows: total('rows'),
      warnings: total('warnings'),
      info: done.length > 1 ? undefined : first.info,
    }
  );
}

async function* batches(
  { mounts: { dialect }, session }: Running,
  events: AsyncGenerator<EngineEvent, void>,
): AsyncGenerator<string> {
  let columns: readonly SourceColumn[] = [];
  function literal(cell: string | null, at: number): string {
    if (cell === null) return 'NULL';
    const { type } = required(columns[at], 'a column');
    return type.name === 'boolean' || (isNumeric(type) && plainNumber.test(cell))
      ? cell
      : (dialect.sources.asTyped?.(cell, session) ?? dialect.supply.literal(cell));
  }
  let [rows, bytes]: [string[], number] = [[], 0];
  for await (const event of events) {
    if ('columns' in event) columns = event.columns;
    for (const row of 'rows' in event ? event.rows : []) {
      const written = `(${row.map(literal).join(', ')})`;
      bytes += written.length;
      if (rows.push(written) * columns.length < cellsPerBatch && bytes < bytesPerBatch) continue;
      yield rows.join(', ');
      [rows, bytes] = [[], 0];
    }
  }
  if (rows.length > 0) yield rows.join(', ');
}
