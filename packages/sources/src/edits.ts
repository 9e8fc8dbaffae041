import type { Span } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { schemaNamed } from './mounts.ts';
import type { Sourced } from './statement.ts';

export interface Edit extends Span {
  readonly text: string;
}

/** `between` gets the text that no edit covers. An edit inside an earlier one is dropped. */
export function applyEdits(
  sql: string,
  span: Span,
  edits: readonly Edit[],
  between = (text: string): string => text,
): string {
  let [text, position] = ['', span.start];
  for (const edit of edits.toSorted(
    (a, b) =>
      a.start - b.start ||
      Number(b.start === b.stop) - Number(a.start === a.stop) ||
      b.stop - a.stop,
  )) {
    if (edit.start < position || edit.stop > span.stop) continue;
    text += between(sql.slice(position, edit.start)) + edit.text;
    position = edit.stop;
  }
  return text + between(sql.slice(position, span.stop));
}

/** What takes a table's place has no schema for `csv.depts.name` to name. */
export function withoutSchemas({ ast, mounts }: Sourced, also = /(?!)/): Edit[] {
  return [...findAll(ast, 'column'), ...findAll(ast, 'star')].flatMap(({ qualifiers }) => {
    const [schema, table] = qualifiers.slice(-2);
    const mounted =
      schema && (schemaNamed(mounts, schema.name) !== undefined || also.test(schema.name));
    return mounted && table ? { start: schema.start, stop: table.start, text: '' } : [];
  });
}
