import type { SqlError } from '@shardloom/spi';

/** Lets a waiting client be woken with an error. It waits in at most one queue at a time. */
export interface Waiting {
  abort: ((error: Error) => void) | undefined;
}

/** Clients waiting their turn for something, first come first served. */
export class WaitQueue<Granted> {
  private readonly waiters = new Map<(granted: Granted) => void, (error: Error) => void>();

  constructor(
    private readonly timeoutMs: number,
    private readonly timedOut: () => SqlError,
  ) {}

  get length(): number {
    return this.waiters.size;
  }

  wait(waiting: Waiting): Promise<Granted> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiters.delete(waiter);
        waiting.abort = undefined;
        clearTimeout(timer);
      };
      const waiter = (granted: Granted): void => {
        leave();
        resolve(granted);
      };
      const abort = (error: Error): void => {
        leave();
        reject(error);
      };
      const timer = setTimeout(() => abort(this.timedOut()), this.timeoutMs);
      waiting.abort = abort;
      this.waiters.set(waiter, abort);
    });
  }

  /** Says whether anyone was waiting. */
  grant(granted: Granted): boolean {
    for (const waiter of this.waiters.keys()) {
      waiter(granted);
      return true;
    }
    return false;
  }

  abort(error: Error): void {
    for (const abort of this.waiters.values()) abort(error);
  }
}
