import { randomBytes, randomInt } from 'node:crypto';
import { sameSecret } from '../wire/passwords.ts';

/** Above every real process id, so that `pg_cancel_backend` with one of these hits nobody. */
const firstId = 2 ** 24;

/** The keys that let a second connection cancel a client's statement: an id, then a secret. */
export class CancelKeys {
  readonly #holders = new Map<number, { readonly key: Buffer; readonly cancel: () => void }>();

  issue(cancel: () => void): Buffer {
    let id: number;
    do id = randomInt(firstId, 2 ** 31);
    while (this.#holders.has(id));
    const key = randomBytes(8);
    key.writeInt32BE(id);
    this.#holders.set(id, { key, cancel });
    return key;
  }

  revoke(key: Buffer): void {
    this.#holders.delete(key.readInt32BE());
  }

  /** A wrong key is ignored without a word. */
  use(key: Buffer): void {
    const holder = key.length === 8 ? this.#holders.get(key.readInt32BE()) : undefined;
    if (holder !== undefined && sameSecret(holder.key, key)) holder.cancel();
  }
}
