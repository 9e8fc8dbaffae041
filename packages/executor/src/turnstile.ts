import { SqlError } from '@shardloom/spi';
import { WaitQueue, type Waiting } from './queue.ts';

/**
 * Admits one client at a time. With one connection for each source, two transactions that reached
 * the sources in different orders would wait for each other forever.
 */
export class Turnstile {
  private taken = false;
  private readonly queue: WaitQueue<undefined>;

  constructor(timeoutMs: number) {
    const message = `another client has held this single-session database for ${timeoutMs} ms`;
    const hint = 'It serves one transaction at a time. End the one that is open.';
    this.queue = new WaitQueue(timeoutMs, () => new SqlError({ code: '55P03', message, hint }));
  }

  async enter(waiting: Waiting): Promise<void> {
    if (this.taken) await this.queue.wait(waiting);
    this.taken = true;
  }

  leave(): void {
    this.taken = this.queue.grant(undefined);
  }
}
