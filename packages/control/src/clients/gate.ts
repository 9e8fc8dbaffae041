import { setTimeout as sleep } from 'node:timers/promises';
import { SqlError, type Process } from '@shardloom/spi';

const drainMs = 5000;
const holdMs = 30_000;

/** A client's session, as the gate and the process list see it. */
export interface Passer {
  /** It may have written rows that are not committed yet. */
  readonly writing: boolean;
  describe(): Omit<Process, 'node'>;
}

/** Holds statements back while the rules change. */
export class Gate {
  /** While `draining`, those who have begun may go on, so that they can finish. */
  state: 'open' | 'draining' | 'closed' = 'open';
  readonly passers = new Set<Passer>();
  private readonly waiting = new Set<(error?: SqlError) => void>();

  close(): void {
    this.state = 'closed';
  }

  open(): void {
    this.state = 'open';
    for (const resume of this.waiting) resume();
  }

  /** Closes it once nobody is writing. */
  async drain(): Promise<void> {
    this.state = 'draining';
    const deadline = Date.now() + drainMs;
    // The change may be given up meanwhile.
    const isDraining = (): boolean => this.state === 'draining';
    while (isDraining()) {
      const writer = [...this.passers].find(({ writing }) => writing);
      if (!writer) this.close();
      else if (Date.now() > deadline) throw stillWriting(writer.describe());
      else await sleep(10);
    }
  }

  /** `onWait` is given the means to end the wait with an error. */
  wait(onWait: (abandon: (error: SqlError) => void) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const resume = (error?: SqlError): void => {
        clearTimeout(timer);
        this.waiting.delete(resume);
        if (error) reject(error);
        else resolve();
      };
      const timer = setTimeout(() => resume(unsettled()), holdMs);
      this.waiting.add(resume);
      onWait(resume);
    });
  }
}

function stillWriting({ id, user }: Omit<Process, 'node'>): SqlError {
  const who = `${id === undefined ? 'a session' : `session ${id}`} of user "${user}"`;
  return new SqlError({
    code: '55006',
    message: `the change concerns tables that exist, and ${who} has gone on writing for ${drainMs / 1000} seconds`,
    hint: 'Try it again when that transaction has ended.',
  });
}

function unsettled(): SqlError {
  return new SqlError({
    code: '55000',
    message: 'this proxy cannot tell which rules hold: a change has not been settled. See its log',
  });
}
