import type { Completion, Numbered, ResultStream } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { finishing } from '../run/streams.ts';
import { ask, type Underway } from './home.ts';
import type { Ready } from './statement.ts';

export function reportFill(
  statement: Underway,
  { numbers, afterwards }: Ready,
  result: ResultStream,
): ResultStream {
  if (statement.data.explains || (!numbers && !afterwards)) return result;
  return finishing(result, async (completion) => {
    await afterwards?.();
    return reportNumbers(statement, numbers, completion);
  });
}

/** The shards were given every id, so they cannot say which was the first to be generated. */
export async function reportNumbers(
  statement: Underway,
  numbers: Numbered['numbers'],
  completion: Completion,
): Promise<Completion> {
  const { settings, database } = statement.client;
  if (!numbers || database.dialect.settings.roles.lastDrawn === undefined) return completion;
  const first = await firstStored(statement, numbers, completion);
  if (first === undefined) return completion;
  settings.noteDrawn(first);
  const loads = statement.data.statement.ast.kind === 'copy';
  return loads ? completion : { ...completion, insertId: first };
}

/** A row that met another under the same key was not stored, and its number with it. */
async function firstStored(
  statement: Underway,
  { column, drawn }: NonNullable<Numbered['numbers']>,
  { insertId, rows }: Completion,
): Promise<bigint | undefined> {
  const { root, target, insert } = statement.data.statement;
  const { node } = root;
  const skips = node.kind === 'insert' && (node.onConflict ?? node.duplicates === 'ignore');
  if (!skips) return rows === 0 && node.kind === 'copy' ? undefined : drawn[0];
  // A server reports only the value of a column that counts.
  const counts = target?.table.columns.some(({ name, counter }) => counter && name === column);
  if (counts && insert?.rows?.length === 1 && node.returning.length === 0)
    return insertId === drawn[0] ? insertId : undefined;

  const { syntax } = statement.client.database.dialect;
  const { schema, name } = required(target, 'the table of an insert').table;
  const [id, table] = [[column], [schema, name]].map((path) =>
    path.map((part) => syntax.identifier(part, true)).join('.'),
  );
  const sql = `SELECT CONCAT(${id ?? ''}) FROM ${table ?? ''} WHERE ${id ?? ''} IN (${drawn.join(', ')}) LIMIT ${drawn.length}`;
  const stored = new Set((await ask(statement, { sql, parameters: [] })).flat());
  return drawn.find((number) => stored.has(String(number)));
}
