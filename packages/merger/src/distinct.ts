import type { MergeKey } from '@shardloom/spi';
import { objectBytes, type Budget } from './budget.ts';
import { identity, type Columns } from './columns.ts';
import type { Order, SortValues } from './order.ts';
import type { Row } from './sources.ts';

/** Says whether a row is the first of its kind. Equal rows tie in `order`, so only ties are kept. */
export function firstOfItsKind(
  keys: readonly MergeKey[],
  columns: Columns,
  order: Order,
  budget: Budget,
): (row: Row) => boolean {
  const identify = identity(keys.map((key) => columns.key(key, 'DISTINCT')));
  const seen = new Set<string>();
  let tie: SortValues = [];
  let held = 0;

  return ({ bytes, sortValues }) => {
    if (order.compare(tie, sortValues) !== 0) {
      seen.clear();
      budget.release(held);
      held = 0;
      tie = sortValues;
    }
    const key = identify(bytes);
    if (seen.has(key)) return false;
    budget.hold(key.length + objectBytes);
    held += key.length + objectBytes;
    seen.add(key);
    return true;
  };
}
