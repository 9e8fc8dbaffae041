import type { Writable } from 'node:stream';

/** Small, since every idle client keeps one. */
const slabSize = 4 * 1024;
/** From this size on, handing bytes to the socket as they are is cheaper than copying them. */
const passThroughSize = 4 * 1024;

/** How much output is worth a write of its own. */
export const flushSize = 64 * 1024;

/**
 * Gathers a protocol's messages for one write. They lie end to end in a slab that is never
 * overwritten, so a flush copies nothing. A message counts only once `open` has moved past it.
 */
export abstract class SlabWriter {
  protected slab = Buffer.allocUnsafe(slabSize);
  /** The slab holds sent bytes, then from `unsent` whole messages, then from `open` to `at` a part. */
  private unsent = 0;
  protected open = 0;
  protected at = 0;
  private readonly sealed: Buffer[] = [];
  private sealedBytes = 0;

  /** The bytes that a flush would write. */
  get size(): number {
    return this.sealedBytes + this.open - this.unsent;
  }

  byte(value: number): this {
    this.reserve(1);
    this.slab[this.at++] = value;
    return this;
  }

  bytes(bytes: Buffer): this {
    this.reserve(bytes.length);
    this.slab.set(bytes, this.at);
    this.at += bytes.length;
    return this;
  }

  /** Adds messages that are framed already, and that must not change afterwards. */
  framed(messages: Buffer): void {
    this.at = this.open;
    if (messages.length < passThroughSize) {
      this.open = this.bytes(messages).at;
    } else {
      this.seal();
      this.add(messages);
    }
  }

  flush(socket: Writable): void {
    const parts = this.finish();
    if (parts.length === 1) {
      socket.write(parts.pop());
    } else if (parts.length > 1) {
      socket.cork();
      for (const part of parts.splice(0)) socket.write(part);
      socket.uncork();
    }
  }

  /** In place of `flush`, gives the bytes. */
  take(): Buffer {
    return Buffer.concat(this.finish().splice(0));
  }

  protected reserve(length: number): void {
    if (this.at + length <= this.slab.length) return;
    this.seal();
    const begun = this.at - this.open;
    this.moveTo(Buffer.allocUnsafe(2 * begun + length + slabSize), begun);
  }

  private finish(): Buffer[] {
    this.seal();
    this.sealedBytes = 0;
    if (this.slab.length > 2 * slabSize) this.moveTo(Buffer.allocUnsafe(slabSize), 0);
    return this.sealed;
  }

  /** Changes slab, bringing along the `begun` bytes of the open message. */
  private moveTo(slab: Buffer<ArrayBuffer>, begun: number): void {
    this.at = this.slab.copy(slab, 0, this.open, this.open + begun);
    this.slab = slab;
    this.unsent = this.open = 0;
  }

  private seal(): void {
    if (this.open > this.unsent) this.add(this.slab.subarray(this.unsent, this.open));
    this.unsent = this.open;
  }

  private add(part: Buffer): void {
    this.sealed.push(part);
    this.sealedBytes += part.length;
  }
}
