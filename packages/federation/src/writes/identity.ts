import type { LogicalTable, TableColumn } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import { nullConstant, type Constants } from './constants.ts';

/** A key that lacks the sharding columns holds only on each shard, so those are added, and first. */
export function uniqueKeyOf(table: LogicalTable): TableColumn[] | undefined {
  const total = table.parts.filter(({ unique }) => unique?.total);
  const unique = (total.find(({ primary }) => primary) ?? total[0])?.unique;
  const own = table.columns.filter(({ name }) => unique?.columns.includes(name));
  return unique && [...new Set([...shardingKeyOf(table), ...own])];
}

export function shardingKeyOf({ columns, placement }: LogicalTable): TableColumn[] {
  const keys = placement.kind === 'partitioned' ? placement.keys : [];
  return columns.filter(({ name }) => keys.includes(name.toLowerCase()));
}

/** Any number of rows can share a unique key that has NULL in it. */
export function requireIdentified(
  { name, parts }: LogicalTable,
  identity: readonly TableColumn[],
  row: Constants,
): void {
  const isKnown = (column: string): boolean =>
    (row[identity.findIndex((it) => it.name === column)] ?? nullConstant) !== nullConstant;
  if (parts.some(({ unique }) => unique?.total && unique.columns.every(isKnown))) return;
  throw new Refusal(
    `a write that has to find a row of "${name}" again, whose unique key has NULL in it`,
    'Give the table a primary key.',
  );
}

/** A condition that just these rows meet, and by which the router can find their shards. */
export function among(
  survey: Survey,
  identity: readonly TableColumn[],
  rows: readonly Constants[],
): string {
  const names = identity.map(({ name }) => survey.quote(name));
  const last = names.at(-1) ?? '';
  const lists = new Map<string, string[]>();
  for (const row of rows) {
    const terms = row.map((value, at) =>
      value === nullConstant ? `${names[at] ?? ''} IS NULL` : `${names[at] ?? ''} = ${value}`,
    );
    const value = row.at(-1) ?? nullConstant;
    const listed = value !== nullConstant;
    const shared = (listed ? terms.slice(0, -1) : terms).join(' AND ');
    const list = lists.get(shared) ?? [];
    if (listed) list.push(value);
    lists.set(shared, list);
  }
  return [...lists]
    .map(([shared, list]) =>
      [shared, list.length > 0 ? `${last} IN (${list.join(', ')})` : '']
        .filter(Boolean)
        .join(' AND '),
    )
    .join(' OR ');
}
