import type { CursorCommand, DeclareCursor, Statement } from '@shardloom/ast';
import type { ExecuteOptions, ResultStream } from '@shardloom/spi';
import { formatAt, Refusal, SqlError } from '@shardloom/spi';
import type { Execute } from '../fill/home.ts';
import type { Client } from '../session/client.ts';
import { CursorRows } from '../session/cursor-rows.ts';
import { DeclaredCursor } from '../session/declared.ts';
import { compileChecked } from './second-opinion.ts';
import { completed } from './streams.ts';
import { scan } from './text.ts';

/** Starts the query now, and leaves its rows to be fetched. */
export async function declareCursor(
  client: Client,
  { ast, sql }: { readonly ast: DeclareCursor; readonly sql: string },
  options: ExecuteOptions,
  execute: Execute,
): Promise<ResultStream> {
  const { transaction, settings, database } = client;
  const { name, binary, scroll, hold, query } = ast;
  if ((hold || scroll) && query.locking.length > 0)
    throw new Refusal(
      'a cursor that locks rows, with SCROLL or WITH HOLD',
      'Leave one of them out.',
    );
  if (transaction.state === 'none' && !hold) {
    const message = 'DECLARE CURSOR can only be used in transaction blocks';
    throw new SqlError({ code: '25P01', message });
  }
  requireNewCursor(client, ast);

  const text = scan(settings.parser, sql);
  const compiled = await compileChecked(client, text);
  if (compiled.kind !== 'data' && compiled.kind !== 'translated')
    throw new Refusal('this query in a cursor', 'Run it by itself.');
  const formats = [binary ? 'binary' : 'text'] as const;
  const { parameters = [] } = options;
  const own = { ...options, parameters, formats, more: true, suspendable: true, recurring: false };
  const outcome = await execute(client, compiled, text, own);
  const first = outcome.kind === 'result' ? await outcome.stream.read() : undefined;
  if (outcome.kind !== 'result' || first?.kind !== 'columns')
    throw new Error('internal error: a cursor has no columns');
  const { columns } = first;
  const stream = client.detour?.kept(client, outcome.stream) ?? outcome.stream;
  const rows = new CursorRows(stream, database.dialect.rows(columns), hold || !!scroll);
  transaction.cursors.declare(name.name, new DeclaredCursor(rows, columns, { scroll, hold }));
  // It will outlast the transaction's connections.
  if (hold) await rows.reach(Infinity);
  return completed('DECLARE CURSOR');
}

export function requireNewCursor({ transaction }: Client, { name: { name } }: DeclareCursor): void {
  if (transaction.cursors.named(name))
    throw new SqlError({ code: '42P03', message: `cursor "${name}" already exists` });
}

/** Gives nothing for a command that the home source has to run. */
export function useCursor(
  { transaction: { cursors } }: Client,
  { command, name, move }: CursorCommand,
  { parameters, formats = [] }: ExecuteOptions,
): ResultStream | undefined {
  const cursor = cursors.named(name?.name);
  if (command === 'close') cursors.close(name?.name);
  if (!cursor) return undefined;
  if (!move) return completed('CLOSE CURSOR');
  const recodes = cursor.columns.some(({ format }, index) => format !== formatAt(formats, index));
  if (command === 'fetch' && parameters && recodes) {
    throw new Refusal(
      'a FETCH in another format than that of its cursor over shards',
      'Declare the cursor with BINARY, or without it.',
    );
  }
  return cursor.move(command === 'fetch' ? 'FETCH' : 'MOVE', move);
}

/** No server knows where a cursor over shards stands. */
export function requireServerCursor({ transaction }: Client, ast: Statement): void {
  if (
    (ast.kind === 'update' || ast.kind === 'delete') &&
    transaction.cursors.named(ast.cursor?.name)
  )
    throw new Refusal('WHERE CURRENT OF a cursor over shards', 'Use the primary key.');
}
