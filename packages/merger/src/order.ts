import type { SortKey } from '@shardloom/spi';
import type { Columns, KeyText } from './columns.ts';

export type SortValues = readonly KeyText[];

export interface Order {
  values(row: Buffer): SortValues;
  compare(a: SortValues, b: SortValues): number;
}

/** With no keys, all rows tie. */
export function orderBy(keys: readonly SortKey[], columns: Columns): Order {
  const readers = keys.map((key) => columns.key(key, 'ORDER BY'));
  return {
    values: (row) => readers.map((read) => read(row)),
    compare(a, b) {
      let index = 0;
      for (const { descending, nullsFirst } of keys) {
        const ours = a[index] ?? null;
        const theirs = b[index++] ?? null;
        if (ours === theirs) continue;
        if (ours === null || theirs === null) return (ours === null) === nullsFirst ? -1 : 1;
        return ours < theirs === descending ? 1 : -1;
      }
      return 0;
    },
  };
}
