import { randomBytes, randomInt } from 'node:crypto';
import type { Siblings, User } from '@shardloom/spi';
import { sameSecret } from '../wire/passwords.ts';

/** Above every real process id, so that `pg_cancel_backend` with one of these hits nobody. */
const firstId = 2 ** 24;

interface Holder {
  readonly key: Buffer;
  readonly user: User;
  readonly cancel: () => void;
}

/** A cancel, with what entitles its sender: the whole key in hex, or who has logged in. */
type Order = { readonly id: number } & ({ readonly key: string } | Pick<User, 'name' | 'admin'>);

/** The keys that let a second connection cancel a client's statement: an id, then a secret. */
export class CancelKeys {
  readonly #holders = new Map<number, Holder>();

  constructor(private readonly siblings?: Siblings) {
    siblings?.answerWith((order) => (this.#obey(JSON.parse(order) as Order) ? 'done' : undefined));
  }

  issue(user: User, cancel: () => void): Buffer {
    // Processes that share a port take turns at the numbers.
    const { index = 0, count = 1 } = this.siblings ?? {};
    let id: number;
    do id = randomInt(firstId, 2 ** 31);
    while (id % count !== index || this.#holders.has(id));
    const key = randomBytes(8);
    key.writeInt32BE(id);
    this.#holders.set(id, { key, user, cancel });
    return key;
  }

  revoke(key: Buffer): void {
    this.#holders.delete(key.readInt32BE());
  }

  /** A wrong key is ignored without a word. */
  async use(key: Buffer): Promise<void> {
    if (key.length === 8) await this.#send({ id: key.readInt32BE(), key: key.toString('hex') });
  }

  /** Without the secret, a user reaches only its own clients, unless it is an admin. */
  cancelFor({ name, admin }: User, id: number): Promise<boolean> {
    return this.#send({ id, name, admin });
  }

  async #send(order: Order): Promise<boolean> {
    return this.#obey(order) || (await this.siblings?.ask(JSON.stringify(order))) !== undefined;
  }

  #obey(order: Order): boolean {
    const holder = this.#holders.get(order.id);
    if (holder === undefined) return false;
    const entitled =
      'key' in order
        ? sameSecret(holder.key, Buffer.from(order.key, 'hex'))
        : order.admin || order.name === holder.user.name;
    if (entitled) holder.cancel();
    return entitled;
  }
}
