import { randomInt } from 'node:crypto';
import type { Kill } from '@shardloom/ast';
import type { Siblings, User } from '@shardloom/spi';
import { fault } from './faults.ts';

/** Some clients hold an id in a signed 32-bit integer. */
const greatestId = 2 ** 31 - 1;

export interface Member {
  readonly user: User;
  kill(scope: Kill['scope']): void;
}

/** A KILL, with who has sent it. */
interface Order extends Pick<User, 'name' | 'admin'> {
  readonly id: number;
  readonly scope: Kill['scope'];
}

/** The clients of one front end, by the ids that their greetings gave them. */
export class Roster {
  readonly members = new Map<number, Member>();
  questions = 0;
  readonly #started = Date.now();
  /** Were every process to count from 1, a KILL that reached another would hit a stranger. */
  #lastId = randomInt(greatestId);

  constructor(private readonly siblings?: Siblings) {
    siblings?.answerWith((request) => this.#killHere(JSON.parse(request) as Order));
  }

  /** Processes that share a port take turns at the numbers. */
  newId(): number {
    const { index = 0, count = 1 } = this.siblings ?? {};
    do this.#lastId = (this.#lastId % greatestId) + 1;
    while (this.#lastId % count !== index || this.members.has(this.#lastId));
    return this.#lastId;
  }

  async kill(id: bigint, scope: Kill['scope'], { name, admin }: User): Promise<void> {
    const order = { id: Number(id), scope, name, admin };
    const outcome = this.#killHere(order) ?? (await this.siblings?.ask(JSON.stringify(order)));
    if (outcome === undefined) throw fault('unknownThread', `Unknown thread id: ${id}`);
    if (outcome === 'denied') throw fault('killDenied', `You are not owner of thread ${id}`);
  }

  #killHere({ id, scope, name, admin }: Order): 'done' | 'denied' | undefined {
    const victim = this.members.get(id);
    if (victim === undefined) return undefined;
    if (!admin && name !== victim.user.name) return 'denied';
    victim.kill(scope);
    return 'done';
  }

  /** In the servers' wording, which clients take apart. A proxy opens no tables. */
  statistics(): string {
    const uptime = Math.floor((Date.now() - this.#started) / 1000);
    return [
      `Uptime: ${uptime}`,
      `Threads: ${this.members.size}`,
      `Questions: ${this.questions}`,
      'Slow queries: 0  Opens: 0  Open tables: 0',
      `Queries per second avg: ${(this.questions / Math.max(uptime, 1)).toFixed(3)}`,
    ].join('  ');
  }
}
