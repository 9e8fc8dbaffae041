import type { ResultStream } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';

/**
 * The results that a transaction is fetching page by page. A server drops its end of one when the
 * transaction rolls back past its start, and asking for another page would then be an error.
 */
export class Cursors {
  opened = 0;
  private readonly open = new Map<number, ResultStream>();

  track(stream: ResultStream): ResultStream {
    const { open } = this;
    const id = this.opened++;
    open.set(id, stream);
    return {
      async read() {
        if (!open.has(id))
          throw new SqlError({ code: '34000', message: 'the portal was rolled back' });
        const event = await stream.read();
        if (event.kind === 'done') open.delete(id);
        return event;
      },
      close() {
        if (open.delete(id)) stream.close();
      },
    };
  }

  /** Closes all but the first `count` that were opened. */
  closeSince(count: number): void {
    for (const [id, stream] of this.open) if (id >= count && this.open.delete(id)) stream.close();
  }
}
