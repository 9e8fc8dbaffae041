import { Readable } from 'node:stream';
import type { Query } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { EngineEvent, EngineInput, SourceRow } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { inputName } from './engine-sql.ts';
import { engineOf } from './mounts.ts';
import type { Running, Sourced } from './statement.ts';

/** The keyword, unless it is a column's name. */
const streamKeyword =
  /^(\s*(?:\/\*[^*]*\*\/\s*)*select\s+)stream(?=\s*\*\s*(?:,|from\b)|\s+(?!(?:from|as|is|in|i?like|between|and|or)\b)[\p{L}_"`'(\d])/iu;

/** No grammar has the keyword, so it is blanked out. */
export function withoutStream(sql: string): string {
  return sql.replace(streamKeyword, '$1      ');
}

/** What a followed table is to the engine: as in Calcite, each row starts with the time when it was read. */
export function followedInput(
  { references: [reference, another], others }: Sourced,
  query: Query,
): EngineInput {
  const { body } = query;
  const plain =
    body.kind === 'select' && !body.distinct && body.groupBy.length === 0 && !body.having;
  const whole =
    query.orderBy.length > 0 ||
    query.limit !== undefined ||
    findAll(query, 'call').some(({ over }) => over);
  if (!plain || whole || another || others.length > 0 || !reference) throw onlyRows();
  const { columns } = reference.table;
  if (!('follow' in reference.table))
    throw new Refusal('SELECT STREAM of a table that cannot be followed', 'Leave STREAM out.');
  const timed = columns.some(({ name }) => name.toLowerCase() === 'rowtime');
  return {
    name: inputName(0),
    columns: timed ? columns : [{ name: 'ROWTIME', type: { name: 'timestamp' } }, ...columns],
  };
}

function onlyRows(): Refusal {
  return new Refusal(
    'SELECT STREAM with anything but a select list, one source and WHERE',
    'Leave STREAM out.',
  );
}

/** Runs the query on each batch of new rows, for as long as the client listens. */
export async function* follow(
  running: Running,
  query: Query,
  sql: string,
): AsyncGenerator<EngineEvent, void> {
  const engine = engineOf(running.mounts);
  const input = followedInput(running, query);
  const over = (rows: readonly SourceRow[]): AsyncGenerator<EngineEvent, void> =>
    engine.run(
      { sql, inputs: [{ ...input, content: Readable.from([rows]) }] },
      { signal: running.signal },
    );

  const ofNothing: EngineEvent[] = [];
  for await (const event of over([])) ofNothing.push(event);
  // Only an aggregate makes a row of none.
  if (ofNothing.length > 1) throw onlyRows();
  yield* ofNothing;
  for await (const rows of running.references[0]?.table.follow?.({ signal: running.signal }) ??
    []) {
    if (rows.length === 0) continue;
    const now = new Date().toISOString().replace('T', ' ').slice(0, -1);
    const timed = rows.map((row) => (row.length < input.columns.length ? [now, ...row] : row));
    for await (const event of over(timed)) if ('rows' in event) yield event;
  }
}
