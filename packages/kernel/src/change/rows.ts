import type { Cell } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import { beside } from '../backing.ts';
import type { Database } from '../database.ts';
import type { Holding, Spot } from './holdings.ts';
import { locator } from './locator.ts';

/** Statements wait while rows are checked, so the number is bounded. */
export const maxRowsChecked = 100_000;

export async function hasRows(database: Database, node: Spot): Promise<boolean> {
  return node.found !== undefined && (await read(database, node, ['1'], 1)).length > 0;
}

/** Whether two nodes hold the same rows. It is unset if they have too many to tell. */
export async function areAlike(
  database: Database,
  one: Spot,
  other: Spot,
): Promise<boolean | undefined> {
  const names = required(one.found, 'a node').columns.map(({ name }) =>
    database.dialect.syntax.identifier(name, true),
  );
  const [first = [], second = []] = await Promise.all(
    [one, other].map(async (node) =>
      (await read(database, node, names, maxRowsChecked + 1))
        .map((row) => row.map((cell) => cell?.toString('base64') ?? '-').join())
        .sort(),
    ),
  );
  if (first.length !== second.length) return false;
  return first.length > maxRowsChecked ? undefined : first.every((row, at) => row === second[at]);
}

/** Whether the rules would look for each row where it is. It is `unknown` if too many rows, or hints, decide. */
export async function placementOf(
  database: Database,
  { table, nodes }: Holding,
): Promise<'right' | 'wrong' | 'unknown'> {
  const { placement } = table;
  if (placement.kind !== 'partitioned') return 'right';
  let left = maxRowsChecked;
  for (const [position, node] of nodes.entries()) {
    const { columns: all } = required(node.found, 'a node');
    const columns = placement.keys.map((key) => {
      const column = all.find(({ name }) => name.toLowerCase() === key);
      if (column) return column;
      throw new Refusal(`a rule that shards "${table.name}" by "${key}"`, 'It has no such column.');
    });
    if (nodes.length === 1) break;
    const locate = locator(database, { ...table, columns: all }, columns);
    const names = columns.map(({ name }) => database.dialect.syntax.identifier(name, true));
    const rows = await read(database, node, [...names, '1'], left + 1);
    for (const row of rows) {
      const homes = placement.hinted ? undefined : locate(row);
      if (!homes) return 'unknown';
      if (!homes.has(position)) return 'wrong';
    }
    left -= rows.length;
    if (left < 0) return 'unknown';
  }
  return 'right';
}

async function read(
  database: Database,
  { dataSource, found }: Spot,
  columns: readonly string[],
  limit: number,
): Promise<(readonly Cell[])[]> {
  const { dialect, schema } = database;
  const table = required(found, 'a node');
  const isDefault = table.schema === schema.current.sources.get(dataSource)?.defaultSchema;
  const path = isDefault ? [table.name] : [table.schema, table.name];
  const name = path.map((part) => dialect.syntax.identifier(part, true)).join('.');
  const lease = beside(database).lease();
  try {
    await lease.connect([dataSource]);
    const sql = `SELECT ${columns.join(', ')} FROM ${name} LIMIT ${limit}`;
    const stream = lease.run(dataSource, { sql, reads: true });
    const rows: (readonly Cell[])[] = [];
    let codec = dialect.rows([]);
    for (let event = await stream.read(); event.kind !== 'done'; event = await stream.read()) {
      if (event.kind === 'columns') codec = dialect.rows(event.columns);
      if (event.kind === 'rows') for (const row of codec.rows(event)) rows.push(codec.cells(row));
    }
    return rows;
  } finally {
    lease.close();
  }
}
