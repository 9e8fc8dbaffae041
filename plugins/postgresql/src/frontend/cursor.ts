import type { Completion, ResultColumn, ResultStream, RowBatch } from '@shardloom/spi';
import { fromServer } from '../wire/codes.ts';
import { splitBatch } from '../wire/framer.ts';
import { writeBulkShape } from '../wire/results.ts';
import type { Channel } from './channel.ts';

export type OnColumns = (columns: readonly ResultColumn[]) => void;

/** A result on its way to the client, which may take it a few rows at a time. */
export class Cursor {
  /** Unset once it has ended, failed or been closed. */
  #stream: ResultStream | undefined;
  #leftover: RowBatch | undefined;
  #resumed = false;

  constructor(
    private readonly channel: Channel,
    stream: ResultStream,
    private readonly onColumns: OnColumns,
  ) {
    this.#stream = stream;
  }

  /** Relays up to `limit` rows, and gives the completion if the result ends before that many. */
  async relay(limit: number): Promise<Completion | undefined> {
    const { channel } = this;
    let sent = 0;
    let exporting = false;
    try {
      while (sent < limit && this.#stream !== undefined) {
        channel.checkOpen();
        const event = this.#leftover ?? this.#stream.poll?.() ?? (await this.#stream.read());
        this.#leftover = undefined;
        switch (event.kind) {
          case 'columns':
            this.onColumns(event.columns);
            break;
          case 'export':
            exporting = true;
            writeBulkShape(channel.out, fromServer.copyOutResponse, event.shape);
            break;
          case 'rows': {
            let batch = event;
            if (sent + event.count > limit)
              [batch, this.#leftover] = splitBatch(event, limit - sent);
            sent += batch.count;
            channel.out.framed(batch.bytes);
            if (event.urgent) channel.flush();
            const room = channel.room();
            if (room !== undefined) await room;
            break;
          }
          case 'next':
            throw new Error('internal error: a PostgreSQL statement has one result');
          case 'done':
            this.#stream = undefined;
            if (exporting) channel.out.signal(fromServer.copyDone);
            // As in PostgreSQL, the count is that of the last Execute alone.
            return this.#resumed && event.rows !== undefined ? { ...event, rows: sent } : event;
        }
      }
    } catch (error) {
      this.close();
      throw error;
    }
    this.#resumed = true;
    return undefined;
  }

  close(): void {
    this.#stream?.close();
    this.#stream = this.#leftover = undefined;
  }
}
