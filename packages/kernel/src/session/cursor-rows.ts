import type { ResultStream, RowBatch, RowCodec } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { RowStore, type KeptRows } from './row-store.ts';

interface Page {
  /** The number of its first row, counting from 1. */
  readonly first: number;
  readonly kept: KeptRows;
}

/** A result's rows by number, read no further than they are asked for. */
export class CursorRows {
  private count = 0;
  private ended = false;
  private readonly pages: Page[] = [];
  private readonly store = new RowStore();
  private opened: { readonly page: Page; readonly rows: Buffer[] } | undefined;

  /** Unless it `keepsAll`, only the rows that were read last can be had. */
  constructor(
    private readonly stream: ResultStream,
    private readonly codec: RowCodec,
    private readonly keepsAll: boolean,
  ) {}

  /** Reads as far as a row, and gives its number, or that of the last if there are fewer. */
  async reach(row: number): Promise<number> {
    while (this.count < row && !this.ended) {
      const event = await this.stream.read();
      this.ended = event.kind === 'done';
      if (event.kind !== 'rows') continue;
      if (!this.keepsAll) this.pages.pop();
      const kept = this.keepsAll ? await this.store.keep(event) : event;
      this.pages.push({ first: this.count + 1, kept });
      this.count += event.count;
    }
    return Math.min(row, this.count);
  }

  /** From a row that has been reached towards another, in either direction, as far as its page goes. */
  async between(from: number, to: number): Promise<RowBatch> {
    const page = this.pageOf(from);
    const { first, kept } = page;
    if (from === first && to >= first + kept.count - 1) return this.store.load(kept);
    if (this.opened?.page !== page)
      this.opened = { page, rows: this.codec.rows(await this.store.load(kept)) };
    const rows = this.opened.rows.slice(
      Math.max(0, Math.min(from, to) - first),
      Math.max(from, to) - first + 1,
    );
    return this.codec.batch(to < from ? rows.reverse() : rows);
  }

  close(): void {
    this.stream.close();
    this.store.close();
  }

  private pageOf(row: number): Page {
    let [low, high] = [0, this.pages.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (required(this.pages[middle], 'a page').first <= row) low = middle;
      else high = middle - 1;
    }
    return required(this.pages[low], 'a page');
  }
}
