import { MessageBuffer, query, sync } from './messages.ts';

/**
 * Cuts a client's bytes into exchanges, each ending in a Query or a Sync. PGlite cannot wait for
 * input, so it has to get an exchange all at once, the data of a COPY included.
 */
export class Exchanges {
  readonly #messages = new MessageBuffer();
  #held: Buffer[] = [];
  #heldBytes = 0;

  /** The bytes of the exchange that is not complete yet. */
  get pendingBytes(): number {
    return this.#heldBytes + this.#messages.size;
  }

  push(chunk: Buffer): Buffer[] {
    const ends: number[] = [];
    this.#messages.push(chunk);
    const whole = this.#messages.take((type, end) => {
      if (type === query || type === sync) ends.push(end);
    });
    const exchanges = ends.map((end, index) => {
      this.#heldBytes = 0;
      return Buffer.concat([...this.#held.splice(0), whole.subarray(ends[index - 1], end)]);
    });
    const rest = whole.subarray(ends.at(-1));
    this.#held.push(rest);
    this.#heldBytes += rest.length;
    return exchanges;
  }
}
