import { SqlError } from '@shardloom/spi';

const maxRowMegabytes = 256;
const maxRowBytes = maxRowMegabytes * 2 ** 20;

export function checkRowSize(bytes: number): void {
  if (bytes <= maxRowBytes) return;
  throw new SqlError({
    code: '54000',
    message: `a row of COPY data exceeds the limit of ${maxRowMegabytes} MB`,
  });
}

/**
 * The data that is not yet cut into rows, in one piece. Rows are views of it, so no byte is ever
 * overwritten, and its room doubles so that a row of many chunks is copied in linear time.
 */
export class Backlog {
  private store: Buffer = Buffer.alloc(0);
  private start = 0;
  private end = 0;

  /** Adds a chunk, and gives all that is waiting. */
  append(chunk: Buffer): Buffer {
    const waiting = this.end - this.start;
    if (waiting === 0) {
      this.store = chunk;
      this.start = 0;
      this.end = chunk.length;
      return chunk;
    }
    if (this.end + chunk.length > this.store.length) {
      const larger = Buffer.allocUnsafe(Math.min(2 * waiting, maxRowBytes) + chunk.length);
      this.end = this.store.copy(larger, 0, this.start, this.end);
      this.start = 0;
      this.store = larger;
    }
    this.end += chunk.copy(this.store, this.end);
    return this.store.subarray(this.start, this.end);
  }

  /** Drops the bytes that have become rows. What is left is part of one row. */
  consume(bytes: number): void {
    this.start += bytes;
    checkRowSize(this.end - this.start);
  }
}
