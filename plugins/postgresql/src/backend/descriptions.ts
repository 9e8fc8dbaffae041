import { LRUCache } from 'lru-cache';
import type { IdMap, ResultColumn, RowBatch } from '@shardloom/spi';
import type { Message } from '../wire/message.ts';
import { readColumn } from '../wire/results.ts';
import { columnAtHome, rowTranslator } from './ids.ts';

/** A RowDescription as clients are to see it. */
export interface Described {
  readonly columns: readonly ResultColumn[];
  readonly translate: ((batch: RowBatch) => void) | undefined;
}

interface Remembered extends Described {
  readonly bytes: Buffer;
}

/** Each shard's description has its own table's id, so one query may have a thousand. */
const limits = { max: 4096, maxSize: 1024 * 1024, maxEntrySize: 4096 };
const asTheyAre = {};
const caches = new WeakMap<object, LRUCache<number, Remembered>>();

/** A source sends the same descriptions over and over, so each is decoded once. */
export function readDescription(message: Message, ids: IdMap | undefined): Described {
  const { buffer, start, stop } = message;
  let cache = caches.get(ids ?? asTheyAre);
  if (!cache) caches.set(ids ?? asTheyAre, (cache = new LRUCache(limits)));
  let hash = 0;
  for (let at = start; at < stop; at++) hash = (Math.imul(hash, 1021) + (buffer[at] ?? 0)) | 0;
  const known = cache.get(hash);
  if (known && message.is(known.bytes)) return known;

  const local = message.list(readColumn);
  const described = {
    columns: ids ? local.map((column) => columnAtHome(column, ids)) : local,
    translate: ids && rowTranslator(local, ids),
    // `Buffer.from` would take it from Node's pool, and so keep 8 KB alive for each entry.
    bytes: Buffer.alloc(stop - start, buffer.subarray(start, stop)),
  };
  cache.set(hash, described, { size: stop - start });
  return described;
}
