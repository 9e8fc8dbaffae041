import { Refusal } from '@shardloom/spi';
import type { Survey } from './survey.ts';
import { replace, type Edit } from './text.ts';

/** Staged rows can take the place of a table only in a query. */
export function exportAsQuery({ statement: { ast, tables }, quote, write }: Survey): Edit[] {
  if (ast.kind !== 'copy' || ast.direction !== 'to' || ast.subject.kind !== 'table') return [];
  const { subject, columns, options } = ast;
  if (options.some(({ start }) => start < subject.start))
    throw new Refusal('COPY BINARY over several shards', 'Put (FORMAT binary) at its end.');
  const stored = tables[0]?.table.columns.filter(({ computed }) => !computed) ?? [];
  // A query would take such a list, where the table does not.
  if (stored.filter(({ name }) => columns.some((it) => it.name === name)).length < columns.length)
    throw new Refusal(
      'a COPY of a column that is unknown, generated or named twice',
      'List only stored columns, once each.',
    );
  const last = columns.at(-1);
  const names = (last ? columns : stored).map(({ name }) => quote(name));
  // The parenthesis that closed a list now closes the query.
  const query = ` (SELECT ${names.join(', ')} FROM ${write(subject)} ${last ? '' : ') '}`;
  return [replace({ start: subject.start, stop: (last ?? subject).stop }, query)];
}
