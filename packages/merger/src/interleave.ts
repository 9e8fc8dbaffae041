import type { MergeInput, Route } from '@shardloom/spi';
import { Budget, objectBytes } from './budget.ts';
import { Output } from './output.ts';
import { columnsIn, type Events, type Units } from './units.ts';

/** Puts the rows that an INSERT returns back into the order in which they were given. */
export async function* interleave(
  units: Units,
  { route, codecOf, summarizeInsert, maxBytes }: MergeInput,
): Events {
  const opening = await units.opening();
  const codec = codecOf(columnsIn(opening));
  const budget = new Budget(maxBytes);
  const returned: Buffer[][] = [];
  for await (const unit of units.inTurn()) {
    const rows: Buffer[] = [];
    for (let batch = await unit.batch(); batch; batch = await unit.batch()) {
      budget.hold(batch.bytes.length + batch.count * objectBytes);
      // The batch may be a small part of a large read, which it would keep alive.
      for (const row of codec.rows({ ...batch, bytes: Buffer.from(batch.bytes) })) rows.push(row);
    }
    returned.push(rows);
  }

  if (opening.kind !== 'done') yield opening;
  const output = new Output(codec);
  for (const row of inInputOrder(returned, route)) {
    output.add(row);
    if (output.ripe) yield output.take();
  }
  if (output.pending) yield output.take();
  const parts = units.all.flatMap(({ completion }) => completion ?? []);
  yield {
    ...units.completion(),
    insertId: parts[unitOfLastRow(route)]?.insertId,
    info: summarizeInsert?.(parts),
  };
}

/** When the rows bring their own ids, a server reports the last row's. */
function unitOfLastRow(route: Route): number {
  const lasts = route.map(({ rows }) => rows?.at(-1) ?? 0);
  return lasts.indexOf(Math.max(...lasts));
}

function inInputOrder(returned: readonly Buffer[][], route: Route): Buffer[] {
  // A conflict clause or a trigger may skip rows, and nothing tells which.
  if (returned.some((rows, unit) => rows.length !== route[unit]?.rows?.length))
    return returned.flat();
  return returned
    .flatMap((rows, unit) =>
      rows.map((row, index) => ({ row, place: route[unit]?.rows?.[index] ?? 0 })),
    )
    .sort((a, b) => a.place - b.place)
    .map(({ row }) => row);
}
