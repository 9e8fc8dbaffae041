import type { Completion } from '@shardloom/spi';
import { addSummaries, SqlError } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import { clause } from '../text.ts';
import type { Changing } from './change.ts';

/** One of the plain statements that a write becomes. */
export interface Step {
  readonly sql: string;
  /** Set for the two halves of a move, which count as one update of this many rows. */
  readonly removes?: number;
  readonly restores?: number;
}

/** A server looks a row up in a list of composite keys one by one. */
export const rowsPerStep = 500;

export function returningOf({ write }: Survey, node: Changing): string {
  return clause('RETURNING', node.kind === 'joinedWrite' ? [] : node.returning.map(write));
}

export function slices<Item>(items: readonly Item[], size: number): Item[][] {
  const length = Math.ceil(items.length / size);
  return Array.from({ length }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Gathers the rows that get the same text, though `inOrder` only those that are neighbours. */
export function alike<Row>(
  rows: readonly Row[],
  textOf: (row: Row) => string,
  inOrder: boolean,
): [string, Row[]][] {
  const groups: [string, Row[]][] = [];
  const open = new Map<string, Row[]>();
  for (const row of rows) {
    const text = textOf(row);
    const group = open.get(text) ?? [];
    if (group.push(row) > 1) continue;
    if (inOrder) open.clear();
    open.set(text, group);
    groups.push([text, group]);
  }
  return groups;
}

export function total(
  { staging: { writing } }: Survey,
  updates: boolean,
  steps: readonly Step[],
  completions: readonly Completion[],
): Completion {
  const none: Completion = updates
    ? writing.updated(0)
    : { kind: 'done', command: 'DELETE', rows: 0 };
  const parts = steps.flatMap(({ removes, restores }, at) => {
    const done = completions[at] ?? none;
    if (removes === undefined) return restores === undefined ? done : writing.updated(restores);
    if (done.rows === removes) return [];
    const message = 'a row that was to move to another shard could not be deleted from its own';
    throw new SqlError({ code: '40001', message });
  });
  const rows = parts.reduce((sum, part) => sum + (part.rows ?? 0), 0);
  return { ...none, rows, info: addSummaries([none, ...parts]) };
}
