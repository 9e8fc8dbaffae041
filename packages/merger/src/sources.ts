import type { RowCodec } from '@shardloom/spi';
import type { Order, SortValues } from './order.ts';
import type { Unit, Units } from './units.ts';

export interface Row {
  readonly bytes: Buffer;
  readonly sortValues: SortValues;
}

/**
 * Rows in their final order, in runs that can be read without waiting. A run is lazy, and is read
 * to its end before the next is asked for. Once `wanted` is false, no more rows are fetched.
 */
export type Runs = AsyncGenerator<Iterable<Row>, void>;

/** One unit after another. */
export async function* inTurn(units: Units, codec: RowCodec, wanted: () => boolean): Runs {
  for await (const unit of units.inTurn()) {
    while (wanted()) {
      const batch = await unit.batch();
      if (!batch) break;
      yield codec.rows(batch).map((bytes) => ({ bytes, sortValues: [] }));
    }
  }
}

interface Cursor {
  readonly unit: Unit;
  readonly ordinal: number;
  readonly rest: Iterator<Buffer, undefined>;
  row: Row;
}

/** A k-way merge of sorted units, which holds one batch of each. Ties go to the earlier unit. */
export async function* sideBySide(
  units: Units,
  codec: RowCodec,
  order: Order,
  wanted: () => boolean,
): Runs {
  const rowOf = (bytes: Buffer): Row => ({ bytes, sortValues: order.values(bytes) });
  const compare = (a: Cursor, b: Cursor): number =>
    order.compare(a.row.sortValues, b.row.sortValues) || a.ordinal - b.ordinal;

  async function fetch(unit: Unit, ordinal: number): Promise<Cursor | undefined> {
    const batch = await unit.batch();
    const rest = (batch ? codec.rows(batch) : []).values();
    const first = rest.next().value;
    return first && { unit, ordinal, rest, row: rowOf(first) };
  }

  if (!wanted()) return;
  const cursors = await Promise.all(units.all.map(fetch));
  // A sorted array is a heap.
  const heap = cursors.filter((cursor) => cursor !== undefined).sort(compare);

  /** Ends with the cursor whose batch has run out on top. */
  function* run(): Generator<Row, void> {
    for (let top = heap[0]; top; top = heap[0]) {
      yield top.row;
      const next = top.rest.next().value;
      if (!next) return;
      top.row = rowOf(next);
      sink(heap, top, compare);
    }
  }

  for (;;) {
    yield run();
    const [spent] = heap;
    if (!spent || !wanted()) return;
    const successor = (await fetch(spent.unit, spent.ordinal)) ?? heap.pop();
    if (successor && heap.length > 0) sink(heap, successor, compare);
  }
}

/** Replaces the top of a binary heap with `item`, and moves that down to its place. */
function sink<Item>(heap: Item[], item: Item, compare: (a: Item, b: Item) => number): void {
  let at = 0;
  for (;;) {
    const left = heap[2 * at + 1];
    const right = heap[2 * at + 2];
    const child = left && right && compare(right, left) < 0 ? right : left;
    if (!child || compare(item, child) <= 0) break;
    heap[at] = child;
    at = 2 * at + (child === left ? 1 : 2);
  }
  heap[at] = item;
}
