import type { RowBatch, RowCodec, RowWindow } from '@shardloom/spi';

const batchBytes = 64 * 1024;

/** Gathers the rows that fall inside a window into batches, keeping `width` cells of each. */
export class Output {
  /** How many rows have fallen inside the window. */
  count = 0;
  private skip: number;
  private readonly limit: number;
  private rows: Buffer[] = [];
  private bytes = 0;

  constructor(
    private readonly codec: RowCodec,
    window?: RowWindow,
    private readonly width?: number,
  ) {
    this.skip = window?.offset ?? 0;
    this.limit = window?.count ?? Infinity;
  }

  isFull(): boolean {
    return this.count >= this.limit;
  }

  get pending(): boolean {
    return this.rows.length > 0;
  }

  get ripe(): boolean {
    return this.bytes >= batchBytes;
  }

  add(row: Buffer): void {
    if (this.skip > 0) {
      this.skip--;
      return;
    }
    this.rows.push(row);
    this.bytes += row.length;
    this.count++;
  }

  take(): RowBatch {
    const batch = this.codec.batch(this.rows, this.width);
    this.rows = [];
    this.bytes = 0;
    return batch;
  }
}
