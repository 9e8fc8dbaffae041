import type { TextRow } from '@shardloom/spi';
import { quoteName } from '../dialect/quoting.ts';
import { noLimit } from '../dialect/syntax.ts';
import type { MysqlCarrier, Session } from './carrier.ts';
import { jsonRows, rowsForAnyPlan } from './json-rows.ts';
import { standIn } from './models.ts';
import { unpadded } from './numbers.ts';

interface Column {
  readonly name: string;
  readonly carrier: MysqlCarrier;
}

/**
 * Rows are written into the statement, not into a temporary table, which an XA branch or a
 * read-only transaction could not have. LIMIT makes the server store them, and index what it joins on.
 */
export function stagedTable(
  columns: readonly Column[],
  rows: readonly TextRow[],
  session: Session,
): string {
  const modelled = columns.some(({ carrier }) => carrier.model);
  const writers = columns.map(({ carrier: { json, stagedAs } }) =>
    modelled && stagedAs.endsWith('zerofill') ? unpadded : (json ?? JSON.stringify),
  );
  function* written(): Iterable<string> {
    for (const row of rows)
      yield `[${writers.map((write, at) => (row[at] == null ? 'null' : write(row[at]))).join()}]`;
  }
  const { before, document } = jsonRows(written(), session);
  const source = before + jsonTable(columns, document);
  if (modelled) return modelledTable(columns, source);
  const items = named(columns, restored(columns));
  return `(SELECT ${items || '1 AS shardloom_row'} FROM ${source} ${noLimit})`;
}

/** Declares strings no longer than they are, since the server indexes only short columns. */
export function narrowed(columns: readonly Column[], rows: readonly TextRow[]): readonly Column[] {
  if (rows.length <= rowsForAnyPlan) return columns;
  return columns.map(({ name, carrier }, at) => {
    const longest = (): number =>
      rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 1);
    return { name, carrier: { ...carrier, ...carrier.fitting?.(longest()) } };
  });
}

/** A recursive table has the types of its first part, and converts the rest as an INSERT would. */
function modelledTable(columns: readonly Column[], source: string): string {
  const values = restored(columns);
  const models = columns.map(({ carrier }) => carrier.model);
  const types = models.map((model, at) =>
    model ? `${quoteName(model.table)}.${quoteName(model.column)}` : values[at],
  );
  const joins = [...new Set(models.flatMap((model) => model?.table ?? []))].map((table) => {
    const own = models.flatMap((model) => (model?.table === table ? model.column : []));
    return ` LEFT JOIN ${standIn(table, own)} ON FALSE`;
  });
  const names = columns.map((_, at) => `v${at}`);
  const first = `SELECT 0, ${types.join(', ')} FROM ${jsonTable(columns, "'[[]]'")}${joins.join('')}`;
  const rest = `SELECT 1, ${values.join(', ')} FROM typed_rows STRAIGHT_JOIN ${source} WHERE shardloom_step = 0`;
  const typed = `typed_rows (shardloom_step, ${names.join(', ')}) AS (${first} UNION ALL ${rest})`;
  return `(WITH RECURSIVE ${typed} SELECT ${named(columns, names)} FROM typed_rows WHERE shardloom_step = 1 ${noLimit})`;
}

function restored(columns: readonly Column[]): string[] {
  return columns.map(({ carrier }, at) => carrier.restore(`shardloom_rows.c${at}`));
}

function named(columns: readonly Column[], values: readonly string[]): string {
  return columns.map(({ name }, at) => `${values[at] ?? ''} AS ${quoteName(name)}`).join(', ');
}

function jsonTable(columns: readonly Column[], rows: string): string {
  const declared = columns.map(
    ({ carrier }, at) => `c${at} ${carrier.stagedAs} PATH _utf8mb4'$[${at}]' ERROR ON ERROR`,
  );
  return `JSON_TABLE(${rows}, _utf8mb4'$[*]' COLUMNS (${declared.join(', ') || 'n FOR ORDINALITY'})) AS shardloom_rows`;
}
