import type { Writable } from 'node:stream';
import { SqlError } from '@shardloom/spi';
import { untyped } from './codes.ts';

const slabSize = 16 * 1024;
/** From this size on, handing bytes to the socket as they are is cheaper than copying them. */
const passThroughSize = 4 * 1024;

/** Up to this length, as for names and tags, a loop costs less than the call into Node's encoder. */
const tinyText = 32;

/** How much output is worth a write of its own. */
export const flushSize = 64 * 1024;

/** A NUL would end a string early and turn its remainder into the next field. */
export function checkNoNul(text: string): void {
  if (text.includes('\0')) {
    throw new SqlError({
      code: '22021',
      message: 'invalid byte sequence for encoding "UTF8": 0x00',
    });
  }
}

/**
 * Frames messages and gathers them for one write. They are laid end to end in a slab that is never
 * overwritten, so a flush allocates nothing. A message counts only once `end` is called.
 */
export class Writer {
  #slab = Buffer.allocUnsafe(slabSize);
  /** The slab holds sent bytes, then from `#unsent` whole messages, then from `#open` a part. */
  #unsent = 0;
  #open = 0;
  #at = 0;
  #lengthOffset = 0;
  readonly #parts: Buffer[] = [];
  #partBytes = 0;

  /** The bytes that a flush would write. */
  get size(): number {
    return this.#partBytes + this.#open - this.#unsent;
  }

  begin(type: number): this {
    this.#at = this.#open;
    this.#lengthOffset = type === untyped ? 0 : 1;
    if (type !== untyped) this.byte(type);
    return this.int32(0);
  }

  end(): void {
    const lengthAt = this.#open + this.#lengthOffset;
    this.#slab.writeInt32BE(this.#at - lengthAt, lengthAt);
    this.#open = this.#at;
  }

  /** A message with no body. */
  signal(type: number): void {
    this.begin(type).end();
  }

  byte(value: number): this {
    this.#reserve(1);
    this.#slab[this.#at++] = value;
    return this;
  }

  /** Signed or not. */
  int16(value: number): this {
    this.#reserve(2);
    this.#at = this.#slab.writeUInt16BE(value & 0xffff, this.#at);
    return this;
  }

  /** Signed or not. */
  int32(value: number): this {
    this.#reserve(4);
    this.#at = this.#slab.writeInt32BE(value | 0, this.#at);
    return this;
  }

  bytes(bytes: Buffer): this {
    this.#reserve(bytes.length);
    this.#slab.set(bytes, this.#at);
    this.#at += bytes.length;
    return this;
  }

  /** Bytes after their length, where -1 stands for NULL. */
  value(bytes: Buffer | null): this {
    return bytes === null ? this.int32(-1) : this.int32(bytes.length).bytes(bytes);
  }

  string(text: string): this {
    // Short text is not worth measuring: a UTF-16 unit takes three bytes at most.
    this.#reserve(text.length < 512 ? text.length * 3 : Buffer.byteLength(text));
    if (text.length > tinyText || !this.#ascii(text)) {
      checkNoNul(text);
      this.#at += this.#slab.write(text, this.#at);
    }
    return this.byte(0);
  }

  /** Writes text that is all ASCII, and says whether it was. */
  #ascii(text: string): boolean {
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code === 0 || code > 0x7f) return false;
      this.#slab[this.#at + index] = code;
    }
    this.#at += text.length;
    return true;
  }

  /** Adds bytes that are framed already. */
  framed(bytes: Buffer): void {
    this.#at = this.#open;
    if (bytes.length < passThroughSize) {
      this.#open = this.bytes(bytes).#at;
    } else {
      this.#seal();
      this.#addPart(bytes);
    }
  }

  flush(socket: Writable): void {
    this.#seal();
    const parts = this.#parts;
    if (parts.length === 0) return;
    this.#partBytes = 0;
    if (this.#slab.length > flushSize) this.#moveTo(Buffer.allocUnsafe(slabSize), 0);
    if (parts.length === 1) {
      socket.write(parts.pop());
    } else {
      socket.cork();
      for (const part of parts.splice(0)) socket.write(part);
      socket.uncork();
    }
  }

  #reserve(length: number): void {
    if (this.#at + length <= this.#slab.length) return;
    this.#seal();
    const begun = this.#at - this.#open;
    this.#moveTo(Buffer.allocUnsafe(2 * begun + length + slabSize), begun);
  }

  /** Changes slab, bringing along the `begun` bytes of the open message. */
  #moveTo(slab: Buffer<ArrayBuffer>, begun: number): void {
    this.#at = this.#slab.copy(slab, 0, this.#open, this.#open + begun);
    this.#slab = slab;
    this.#unsent = this.#open = 0;
  }

  #seal(): void {
    if (this.#open > this.#unsent) this.#addPart(this.#slab.subarray(this.#unsent, this.#open));
    this.#unsent = this.#open;
  }

  #addPart(part: Buffer): void {
    this.#parts.push(part);
    this.#partBytes += part.length;
  }
}
