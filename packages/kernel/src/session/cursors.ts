import type { ResultStream } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import type { DeclaredCursor } from './declared.ts';

/** The place of a cursor that has outlived its transaction. */
const outside = -1;

/**
 * The results that a transaction is fetching page by page. A server drops its end of one when the
 * transaction rolls back past its start, and asking for another page would then be an error.
 */
export class Cursors {
  opened = 0;
  /** By name, each with its place among those opened. */
  private readonly declared = new Map<string, { id: number; cursor: DeclaredCursor }>();
  private readonly open = new Map<number, ResultStream>();

  get any(): boolean {
    return this.declared.size > 0;
  }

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

  declare(name: string, cursor: DeclaredCursor): void {
    this.declared.set(name, { id: this.opened++, cursor });
  }

  named(name: string | undefined): DeclaredCursor | undefined {
    return name === undefined ? undefined : this.declared.get(name)?.cursor;
  }

  /** Without a name, closes all that were declared. */
  close(name: string | undefined): void {
    for (const [own, { cursor }] of this.declared)
      if (own === (name ?? own) && this.declared.delete(own)) cursor.close();
  }

  /** Takes those WITH HOLD out of the transaction that declared them, and gives their names. */
  hold(): string[] {
    const names: string[] = [];
    for (const [name, entry] of this.declared) {
      if (entry.id === outside || !entry.cursor.options.hold) continue;
      entry.id = outside;
      names.push(name);
    }
    return names;
  }

  /** Closes all but the first `count` that were opened. */
  closeSince(count: number): void {
    for (const [name, { id }] of this.declared) if (id >= count) this.close(name);
    for (const [id, stream] of this.open) if (id >= count && this.open.delete(id)) stream.close();
  }
}
