import { fourShards, queryOnce, type Engine } from '@shardloom/e2e';
import type { Endpoint } from '@shardloom/testkit';

export interface Table {
  readonly name: string;
  /** Its primary key, by which every tier shards it. */
  readonly key: string;
  readonly columns: string;
  readonly index?: string;
  readonly rows: number;
  /** The SQL values of the row with this key. */
  readonly row: (key: number) => string;
}

/** Like sysbench's own: digits that sort in no relation to the key. */
function digits(key: number, groups: number): string {
  const group = (at: number): string =>
    String((key * 2654435761 + at * 40503) % 1e11).padStart(11, '0');
  return Array.from({ length: groups }, (_, at) => group(at)).join('-');
}

const accounts: Table = {
  name: 'pgbench_accounts',
  key: 'aid',
  columns: 'aid int NOT NULL, bid int, abalance int, filler char(84)',
  rows: 200_000,
  row: (key) => `${key}, 1, 0, ''`,
};

export const sbtest: Table = {
  name: 'sbtest1',
  key: 'id',
  columns:
    "id int NOT NULL, k int NOT NULL DEFAULT 0, c char(120) NOT NULL DEFAULT '', pad char(60) NOT NULL DEFAULT ''",
  index: 'k',
  rows: 200_000,
  row: (key) => `${key}, ${(key * 7919) % 200_000}, '${digits(key, 10)}', '${digits(key, 5)}'`,
};

export const facts: Table = {
  name: 'facts',
  key: 'id',
  columns: 'id int NOT NULL, kind int, amount int, label varchar(60)',
  rows: 100_000,
  row: (key) => `${key}, ${(key * 7919) % 50}, ${key % 1000}, '${digits(key, 4)}'`,
};

export const loaded: Table = { ...facts, name: 'loaded', rows: 0 };

export function tablesFor({ protocol }: Engine): readonly Table[] {
  return [...(protocol === 'postgresql' ? [accounts] : []), sbtest, facts, loaded];
}

export function rulesFor(tables: readonly Table[]): string {
  return fourShards(tables.map(({ name, key }) => ({ name, column: key })));
}

export function create({ name: own, key, columns, index }: Table, name = own): string[] {
  return [
    `CREATE TABLE ${name} (${columns}, PRIMARY KEY (${key}))`,
    ...(index ? [`CREATE INDEX ${name}_${index} ON ${name} (${index})`] : []),
  ];
}

/** INSERTs of `size` rows each, for the keys from 1 to `rows`. */
export function inserts({ name, row }: Table, rows: number, size = 1000): string[] {
  return Array.from({ length: rows / size }, (_, at) => {
    const values = Array.from({ length: size }, (_, offset) => row(at * size + offset + 1));
    return `INSERT INTO ${name} VALUES (${values.join('), (')})`;
  });
}

/** A tier that lost rows would be quick for the wrong reason. */
export async function fill(engine: Engine, endpoint: Endpoint, table: Table): Promise<void> {
  const count = `SELECT count(*) FROM ${table.name}`;
  const [[found] = []] = await queryOnce(engine, endpoint, ...inserts(table, table.rows), count);
  if (Number(found) !== table.rows)
    throw new Error(`${table.name} has ${String(found)} rows, not ${table.rows}`);
}
