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
  readonly ids: IdMap | undefined;
}

const remembered = 16;
const maxRememberedBytes = 4096;

/** A connection sees the same few descriptions over and over, so each is decoded once. */
export class DescriptionCache {
  readonly #recent: Remembered[] = [];

  read(message: Message, ids: IdMap | undefined): Described {
    for (const known of this.#recent)
      if (known.ids === ids && message.is(known.bytes)) return known;
    const local = message.list(readColumn);
    const described = {
      columns: ids ? local.map((column) => columnAtHome(column, ids)) : local,
      translate: ids && rowTranslator(local, ids),
    };
    if (message.stop - message.start <= maxRememberedBytes) {
      const bytes = Buffer.from(message.buffer.subarray(message.start, message.stop));
      if (this.#recent.unshift({ ...described, bytes, ids }) > remembered) this.#recent.pop();
    }
    return described;
  }
}
