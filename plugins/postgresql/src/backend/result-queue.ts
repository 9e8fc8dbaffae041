import type { ResultEvent, ResultStream, SqlError } from '@shardloom/spi';

/** How much of a result may wait for its reader. */
export const readAhead = 256 * 1024;

/** Holds a result's events between the socket and the reader. */
export class ResultQueue implements ResultStream {
  /** Nobody will read what is pushed. */
  closed = false;
  #events: ResultEvent[] = [];
  #unreadBytes = 0;
  #error: SqlError | undefined;
  #resolve: ((event: ResultEvent) => void) | undefined;
  #reject: ((error: SqlError) => void) | undefined;

  /** `onRoom` is called when rows have been taken or thrown away. */
  constructor(private readonly onRoom: () => void) {}

  get full(): boolean {
    return this.#unreadBytes >= readAhead;
  }

  poll(): ResultEvent | undefined {
    const event = this.#events.shift();
    if (event?.kind === 'rows') {
      this.#unreadBytes -= event.bytes.length;
      this.onRoom();
    }
    return event;
  }

  read(): Promise<ResultEvent> {
    const event = this.poll();
    if (event !== undefined) return Promise.resolve(event);
    if (this.#error !== undefined) return Promise.reject(this.#error);
    return new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
  }

  close(): void {
    this.closed = true;
    this.#events = [];
    this.#unreadBytes = 0;
    this.onRoom();
  }

  push(event: ResultEvent): void {
    const resolve = this.#resolve;
    if (resolve !== undefined) {
      this.#resolve = this.#reject = undefined;
      resolve(event);
    } else if (!this.closed) {
      this.#events.push(event);
      if (event.kind === 'rows') this.#unreadBytes += event.bytes.length;
    }
  }

  /** The error comes after the events that are waiting. */
  fail(error: SqlError): void {
    this.#error ??= error;
    this.#reject?.(this.#error);
    this.#resolve = this.#reject = undefined;
  }

  /** The error comes in place of the events that are waiting. */
  abandon(reason: SqlError): void {
    this.fail(reason);
    this.close();
  }
}
