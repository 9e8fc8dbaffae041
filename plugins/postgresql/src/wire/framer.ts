import type { RowBatch } from '@shardloom/spi';
import { untyped } from './codes.ts';
import { Message, ProtocolViolation } from './message.ts';

const headerSize = 5;
const nothing: Buffer = Buffer.alloc(0);

/** Cuts a stream of chunks into messages. Only a message that spans chunks is copied, once. */
export class Framer {
  /** False while the packets that open a connection are expected. */
  typed = true;
  readonly #waiting: Buffer[] = [];
  #waitingBytes = 0;
  #chunk = nothing;
  #at = 0;
  #partial: { readonly buffer: Buffer; filled: number } | undefined;

  /** `limit` is the greatest length that a message may declare. */
  constructor(public limit: number) {}

  /** Bytes that `next` has not reached. */
  get backlog(): number {
    return this.#waitingBytes + this.#chunk.length - this.#at;
  }

  push(chunk: Buffer): void {
    this.#waiting.push(chunk);
    this.#waitingBytes += chunk.length;
  }

  /** The next message, if all of it has arrived. */
  next(): Message | undefined {
    if (this.#partial === undefined) {
      const offset = this.typed ? 1 : 0;
      while (this.#chunk.length - this.#at < offset + 4) {
        if (!this.#nextChunk()) return undefined;
      }
      const start = this.#at;
      const size = offset + this.#checked(this.#chunk.readInt32BE(start + offset));
      if (start + size <= this.#chunk.length) {
        this.#at += size;
        return this.#message(this.#chunk, start, this.#at);
      }
      this.#partial = { buffer: Buffer.allocUnsafe(size), filled: 0 };
    }
    const partial = this.#partial;
    do {
      const copied = this.#chunk.copy(partial.buffer, partial.filled, this.#at);
      this.#at += copied;
      partial.filled += copied;
      if (partial.filled === partial.buffer.length) {
        this.#partial = undefined;
        return this.#message(partial.buffer, 0, partial.filled);
      }
    } while (this.#nextChunk());
    return undefined;
  }

  /** Takes the message that `next` just gave, with the like ones that follow it in its chunk. */
  batch(first: Message): RowBatch {
    const { buffer, type } = first;
    let stop = first.stop;
    let count = 1;
    if (buffer === this.#chunk) {
      while (stop + headerSize <= buffer.length && buffer[stop] === type) {
        const following = stop + 1 + lengthAt(buffer, stop + 1);
        // `next` reports a length that cannot be.
        if (following < stop + headerSize || following > buffer.length) break;
        stop = following;
        count++;
      }
      this.#at = stop;
    }
    return { kind: 'rows', bytes: buffer.subarray(first.start - headerSize, stop), count };
  }

  #checked(length: number): number {
    if (length < 4) throw new ProtocolViolation('invalid message length');
    if (length > this.limit) {
      throw new ProtocolViolation(
        `a message of ${length} bytes is over the limit of ${this.limit}`,
      );
    }
    return length;
  }

  #message(buffer: Buffer, start: number, stop: number): Message {
    return this.typed
      ? new Message(buffer.readUInt8(start), buffer, start + headerSize, stop)
      : new Message(untyped, buffer, start + 4, stop);
  }

  /** Moves on, carrying over the few bytes of a header that was cut. */
  #nextChunk(): boolean {
    const chunk = this.#waiting.shift();
    if (chunk === undefined) return false;
    this.#waitingBytes -= chunk.length;
    const used = this.#at === this.#chunk.length;
    this.#chunk = used ? chunk : Buffer.concat([this.#chunk.subarray(this.#at), chunk]);
    this.#at = 0;
    return true;
  }
}

/** Cuts a batch after its first `count` rows. */
export function splitBatch(batch: RowBatch, count: number): [RowBatch, RowBatch] {
  let at = 0;
  for (let row = 0; row < count; row++) at += 1 + batch.bytes.readInt32BE(at + 1);
  return [
    { kind: 'rows', bytes: batch.bytes.subarray(0, at), count },
    { kind: 'rows', bytes: batch.bytes.subarray(at), count: batch.count - count },
  ];
}

/** `readInt32BE` without its checks, which a scan would pay for every row. */
function lengthAt(bytes: Buffer, at: number): number {
  return (
    ((bytes[at] ?? 0) << 24) |
    ((bytes[at + 1] ?? 0) << 16) |
    ((bytes[at + 2] ?? 0) << 8) |
    (bytes[at + 3] ?? 0)
  );
}
