import { SlabWriter, SqlError } from '@shardloom/spi';
import { untyped } from './codes.ts';

/** Up to this length, as for names and tags, a loop costs less than the call into Node's encoder. */
const tinyText = 32;

/** A NUL would end a string early and turn its remainder into the next field. */
export function checkNoNul(text: string): void {
  if (text.includes('\0')) {
    throw new SqlError({
      code: '22021',
      message: 'invalid byte sequence for encoding "UTF8": 0x00',
    });
  }
}

/** Frames messages. One counts only once `end` is called. */
export class Writer extends SlabWriter {
  #lengthOffset = 0;

  begin(type: number): this {
    this.at = this.open;
    this.#lengthOffset = type === untyped ? 0 : 1;
    if (type !== untyped) this.byte(type);
    return this.int32(0);
  }

  end(): void {
    const lengthAt = this.open + this.#lengthOffset;
    this.slab.writeInt32BE(this.at - lengthAt, lengthAt);
    this.open = this.at;
  }

  /** A message with no body. */
  signal(type: number): void {
    this.begin(type).end();
  }

  /** Signed or not. */
  int16(value: number): this {
    this.reserve(2);
    this.at = this.slab.writeUInt16BE(value & 0xffff, this.at);
    return this;
  }

  /** Signed or not. */
  int32(value: number): this {
    this.reserve(4);
    this.at = this.slab.writeInt32BE(value | 0, this.at);
    return this;
  }

  /** Bytes after their length, where -1 stands for NULL. */
  value(bytes: Buffer | null): this {
    return bytes === null ? this.int32(-1) : this.int32(bytes.length).bytes(bytes);
  }

  string(text: string): this {
    // Short text is not worth measuring: a UTF-16 unit takes three bytes at most.
    this.reserve(text.length < 512 ? text.length * 3 : Buffer.byteLength(text));
    if (text.length > tinyText || !this.#ascii(text)) {
      checkNoNul(text);
      this.at += this.slab.write(text, this.at);
    }
    return this.byte(0);
  }

  /** Writes text that is all ASCII, and says whether it was. */
  #ascii(text: string): boolean {
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code === 0 || code > 0x7f) return false;
      this.slab[this.at + index] = code;
    }
    this.at += text.length;
    return true;
  }
}
