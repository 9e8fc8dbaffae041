import type { Carrier, Lookup, StagedColumn, TextRow } from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/syntax.ts';

/** Up to here even the worst plan is quick, and changing settings would cost more. */
export const rowsForAnyPlan = 300;
/** Below this, a scan for each outer row is as quick as a look-up. */
const rowsWorthIndexing = 50;
/** Equal values of these have one text, which a cast gives as well. */
const indexable = ['integer', 'text', 'uuid'];

/**
 * Rows are written into the statement, not into a temporary table, which a read-only or prepared
 * transaction could not have, and which would outlast a failure.
 */
export function stagedTable(
  columns: readonly StagedColumn[],
  rows: readonly TextRow[],
  lookup?: Lookup,
): string {
  if (columns.length === 0) return `(SELECT FROM pg_catalog.generate_series(1, ${rows.length}))`;
  const select = (cell: (at: number) => string): string =>
    `SELECT ${columns.map(({ name, carrier }, at) => `${carrier.restore(cell(at))} AS ${quoteName(name)}`).join(', ')}`;

  const key = rows.length > rowsWorthIndexing ? lookup && columns[lookup.column] : undefined;
  if (lookup && key) {
    const found = lookedUp(key.carrier, rows, lookup);
    const elements = `pg_catalog.jsonb_array_elements(${found})`;
    const weighs = lookup.joined && rows.length > rowsForAnyPlan;
    const from = `${weighs ? seemingHuge(elements) : elements} AS shardloom_rows (shardloom_row)`;
    return `(${select((at) => `(shardloom_row ->> ${at})`)} FROM ${from})`;
  }
  const arrays = columns.map(
    (_, at) => `pg_catalog.unnest(${quoteText(arrayOf(rows, at))}::text[])`,
  );
  const names = columns.map((_, at) => `c${at}`);
  return `(${select((at) => `c${at}`)} FROM ROWS FROM (${arrays.join(', ')}) AS shardloom_rows (${names.join(', ')}))`;
}

/**
 * The same rows, of which the planner expects a million times as many. So a join hashes its other
 * side, once, where it would otherwise scan that for each outer row.
 */
function seemingHuge(rows: string): string {
  const once = 'pg_catalog.generate_series(1, pg_catalog.generate_series(1, (SELECT 1)))';
  return `(SELECT shardloom_row, ${once} FROM ${rows} AS shardloom_rows (shardloom_row))`;
}

/** A jsonb object keeps its keys sorted, and so is an index that can be written as a constant. */
function lookedUp(key: Carrier, rows: readonly TextRow[], { column, value }: Lookup): string {
  const index = `${quoteText(byKey(rows, column))}::pg_catalog.jsonb`;
  if (indexable.includes(key.keys?.family ?? '')) return `${index} -> CAST(${value} AS text)`;
  // Equal values of other types have one hash, by which the server files the rows again, once.
  const hash = (sql: string): string => `CAST(pg_catalog.hash_array(ARRAY[${sql}]) AS text)`;
  const each = `pg_catalog.jsonb_each(${index}) AS e (k, v), pg_catalog.jsonb_array_elements(e.v) AS a (r)`;
  const groups = `SELECT ${hash(key.restore('e.k'))}, pg_catalog.jsonb_agg(a.r) FROM ${each} GROUP BY 1`;
  return `(SELECT pg_catalog.jsonb_object_agg(g.h, g.v) FROM (${groups}) AS g (h, v)) -> ${hash(value)}`;
}

function arrayOf(rows: readonly TextRow[], column: number): string {
  const element = (cell: string | null = null): string =>
    cell === null ? 'NULL' : `"${cell.replace(/["\\]/g, '\\$&')}"`;
  return `{${rows.map((row) => element(row[column])).join()}}`;
}

function byKey(rows: readonly TextRow[], column: number): string {
  const groups = new Map<string, TextRow[]>();
  for (const row of rows) {
    const key = row[column] ?? null;
    if (key === null) continue;
    const group = groups.get(key);
    if (group) group.push(row);
    else groups.set(key, [row]);
  }
  return JSON.stringify(Object.fromEntries(groups));
}
