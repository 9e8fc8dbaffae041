import { SqlError } from '@shardloom/spi';
import { WaitQueue, type Waiting } from './queue.ts';

/**
 * Limits the clients that may hold a connection while they wait for another. Transactions reach
 * the sources in any order, so without it each pool could fill with clients that need the next.
 * With no more of them than the smallest pool has connections, one can always go on.
 */
export class Turnstile {
  private inside = 0;
  private readonly queue: WaitQueue<undefined>;

  constructor(
    private readonly capacity: number,
    timeoutMs: number,
  ) {
    const message = `no turn to use the data sources came in ${timeoutMs} ms`;
    const hint = `This database serves at most ${capacity} transaction(s) at a time. End one, or raise maxPoolSize.`;
    this.queue = new WaitQueue(timeoutMs, () => new SqlError({ code: '53300', message, hint }));
  }

  get crowded(): boolean {
    return this.queue.length > 0;
  }

  get waiting(): number {
    return this.queue.length;
  }

  tryEnter(): boolean {
    if (this.inside === this.capacity) return false;
    this.inside++;
    return true;
  }

  async enter(waiting: Waiting): Promise<void> {
    if (!this.tryEnter()) await this.queue.wait(waiting);
  }

  leave(): void {
    if (!this.queue.grant(undefined)) this.inside--;
  }
}
