import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import type { Batches, Filter, OpenSource, Plugin, Reading, SourceColumn } from '@shardloom/spi';
import type { SourceRow, SourceTable, SourceType } from '@shardloom/spi';
import { isNumeric } from '@shardloom/spi';
import { mistake, serviceOf, textProps, type Configured } from './subject.ts';

/** A data source as its YAML would have it. Its tables must be small, and stay as they are. */
export interface SourceContract extends Omit<Configured, 'type'> {
  readonly url: string;
  readonly username?: string;
  readonly password?: string;
}

const maxRows = 100_000;
const [date, time] = [/\d{4}-\d\d-\d\d/.source, /\d\d:\d\d:\d\d(\.\d+)?/.source];
const spellings: Readonly<Record<SourceType['name'], RegExp>> = {
  text: /^/,
  json: /^/,
  boolean: /^(true|false)$/,
  int: /^-?\d+$/,
  bigint: /^-?\d+$/,
  decimal: /^-?\d+(\.\d+)?$/,
  double: /^(-?(\d+(\.\d+)?([eE][-+]?\d+)?|Infinity)|NaN)$/,
  date: RegExp(`^${date}$`),
  time: RegExp(`^${time}$`),
  timestamp: RegExp(`^${date} ${time}$`),
};
const holds: Readonly<Record<Filter['operator'], (order: number) => boolean>> = {
  '=': (order) => order === 0,
  '<>': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};
const reading: Reading = { signal: new AbortController().signal };

/** Reads every table through `scan` and `filter`, and rejects at the first row that is malformed or lost. */
export async function checkSource(plugin: Plugin, contract: SourceContract): Promise<void> {
  const { url, username, password, folder = '.' } = contract;
  const open = serviceOf(plugin, 'source', url.split(':', 1)[0] ?? '') as OpenSource;
  const pool = {
    maxSize: 1,
    minSize: 0,
    acquireTimeoutMs: 30_000,
    idleTimeoutMs: 0,
    maxLifetimeMs: 0,
  };
  const schema = open(
    { name: 'source', url, username, password, pool, props: textProps(contract), mistake },
    { folder, describe: () => assert.fail('the contract has no engine to describe a query') },
  );
  const names = await schema.tables();
  assert(names.length > 0, 'it has no table to check');
  assert(new Set(names).size === names.length, 'it lists a table twice');
  for (const name of names) await checkTable(name, await schema.table(name));
}

async function checkTable(name: string, table: SourceTable): Promise<void> {
  const { columns } = table;
  const names = new Set(columns.map((column) => column.name));
  assert(names.size === columns.length, `${name}: two columns have one name`);
  for (const { name: column, type } of columns)
    assert(Object.hasOwn(spellings, type.name), `${name}.${column}: unknown type ${inspect(type)}`);

  const positions = columns.map((_, at) => at);
  const whole = (): Batches =>
    table.scan?.(reading) ??
    table.filter?.({ ...reading, columns: positions, filters: [] }) ??
    assert.fail(`${name}: it has neither scan nor filter`);
  const rows = await collect(name, whole());
  for (const row of rows) checkRow(name, columns, row);
  const again = await collect(name, whole());
  assert(
    again.length === rows.length && !firstMissing(rows, again),
    `${name}: a second reading gives other rows`,
  );
  if (!table.filter) return;

  for (const filters of [[], ...filtersFor(columns, rows).map((filter) => [filter])]) {
    const matching = rows.filter((row) => filters.every((each) => passes(row, each, columns)));
    // Out of order and incomplete, as a statement may ask for them.
    for (const wanted of [positions.toReversed(), [filters[0]?.column ?? 0]]) {
      const project = (row: SourceRow): SourceRow => wanted.map((at) => row[at] ?? null);
      const given = await collect(name, table.filter({ ...reading, columns: wanted, filters }));
      const asked = `${name}: filter(${JSON.stringify({ columns: wanted, filters })})`;
      const invented = firstMissing(given, rows.map(project));
      assert(!invented, `${asked} gives ${invented}, which is not those columns of a row`);
      const lost = firstMissing(matching.map(project), given);
      assert(!lost, `${asked} leaves out ${lost}`);
    }
  }
}

async function collect(name: string, batches: Batches): Promise<SourceRow[]> {
  const rows: SourceRow[] = [];
  for await (const batch of batches) {
    const isBatch = Array.isArray(batch) && batch.every(Array.isArray);
    assert(isBatch, `${name}: it must yield batches, each an array of rows`);
    assert(rows.length + batch.length <= maxRows, `${name}: check at most ${maxRows} rows`);
    rows.push(...(batch as SourceRow[]));
  }
  return rows;
}

function checkRow(name: string, columns: readonly SourceColumn[], row: readonly unknown[]): void {
  assert(row.length === columns.length, `${name}: a row has ${row.length} cells`);
  columns.forEach(({ name: column, type }, at) => {
    const cell = row[at];
    if (
      cell !== null &&
      !(typeof cell === 'string' && spellings[type.name].test(cell) && isInRange(cell, type))
    )
      assert.fail(
        `${name}.${column}: ${inspect(cell)} is not null or ${type.name} written as text`,
      );
  });
}

function isInRange(cell: string, { name }: SourceType): boolean {
  if (name === 'int' || name === 'bigint')
    return BigInt.asIntN(name === 'int' ? 32 : 64, BigInt(cell)) === BigInt(cell);
  if (name !== 'date' && name !== 'time' && name !== 'timestamp') return true;
  const moment = {
    date: `${cell}T00:00:00`,
    time: `2000-01-01T${cell}`,
    timestamp: cell.replace(' ', 'T'),
  }[name];
  // A day past the month's end is carried over, not refused.
  return (
    (new Date(`${moment}Z`).toJSON() as string | null)?.startsWith(moment.slice(0, 19)) === true
  );
}

/** Each operator with values from the table. Only equality is the same for text in every collation. */
function filtersFor(columns: readonly SourceColumn[], rows: readonly SourceRow[]): Filter[] {
  return columns.flatMap(({ type }, column): Filter[] => {
    const cells = rows.flatMap((row) => row[column] ?? []);
    const middle = cells[cells.length >> 1];
    if (middle === undefined || type.name === 'json') return [];
    const operators = isNumeric(type) ? (Object.keys(holds) as Filter['operator'][]) : [];
    return [
      { column, operator: '=', values: [middle, ...cells.slice(-1)] },
      ...operators.map((operator) => ({ column, operator, values: [middle] })),
    ];
  });
}

function passes(row: SourceRow, filter: Filter, columns: readonly SourceColumn[]): boolean {
  const cell = row[filter.column] ?? null;
  if (cell === null) return false;
  const { type } = columns[filter.column] ?? assert.fail();
  return filter.values.some((value) => {
    if (cell === value) return holds[filter.operator](0);
    // Numbers that a double cannot tell apart prove nothing.
    const order = isNumeric(type) ? Number(cell) - Number(value) : 0;
    return Boolean(order) && holds[filter.operator](order);
  });
}

/** A row that `wanted` has more often than `given`. */
function firstMissing(
  wanted: readonly SourceRow[],
  given: readonly SourceRow[],
): string | undefined {
  const counts = new Map<string, number>();
  for (const row of given.map((each) => JSON.stringify(each)))
    counts.set(row, (counts.get(row) ?? 0) + 1);
  return wanted
    .map((each) => JSON.stringify(each))
    .find((row) => {
      const count = counts.get(row) ?? 0;
      counts.set(row, count - 1);
      return count <= 0;
    });
}
