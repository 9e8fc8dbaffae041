import { SlabWriter, type RowBatch } from '@shardloom/spi';
import { encodeText, isUtf8Charset } from './charsets.ts';
import { headerSize, maxPayload, nullCell } from './codes.ts';
import { frame, lengthAt, putCount } from './packet.ts';

/** Up to this length, text is given three bytes for each UTF-16 unit rather than measured. */
const shortText = 1024;

/** Frames and numbers packets. One counts only once `end` is called. */
export class Writer extends SlabWriter {
  /** The number that the next packet gets. It wraps as it is written. */
  sequence = 0;

  begin(): this {
    this.at = this.open;
    this.reserve(headerSize);
    this.at += headerSize;
    return this;
  }

  /** Begins a client's command, from which the numbers start again. */
  command(code: number): this {
    this.sequence = 0;
    return this.begin().byte(code);
  }

  end(): void {
    const slab = this.slab;
    const open = this.open;
    const length = this.at - open - headerSize;
    if (length >= maxPayload) {
      this.rows({ bytes: frame(slab.subarray(open + headerSize, this.at)) });
      return;
    }
    slab[open] = length;
    slab[open + 1] = length >> 8;
    slab[open + 2] = length >> 16;
    slab[open + 3] = this.sequence++;
    this.open = this.at;
  }

  /** A whole message. */
  packet(payload: Buffer): void {
    this.begin().bytes(payload).end();
  }

  /** Adds a copy of packets that are framed already, and numbers them. */
  override framed(packets: Buffer): void {
    this.at = this.open;
    this.bytes(packets);
    this.#renumber(this.slab, this.open, this.at);
    this.open = this.at;
  }

  /** The same with no copy, since nobody else sends these. */
  rows({ bytes }: Pick<RowBatch, 'bytes'>): void {
    this.#renumber(bytes, 0, bytes.length);
    super.framed(bytes);
  }

  int16(value: number): this {
    return this.byte(value).byte(value >> 8);
  }

  int32(value: number): this {
    return this.int16(value).int16(value >>> 16);
  }

  zeros(length: number): this {
    for (let left = length; left > 0; left--) this.byte(0);
    return this;
  }

  /** A length-encoded integer. A negative `bigint` is written as its unsigned twin. */
  count(value: number | bigint): this {
    this.reserve(9);
    if (typeof value === 'bigint' && (value < 0n || value > 0xffffffn)) {
      this.byte(0xfe);
      this.at = this.slab.writeBigUInt64LE(BigInt.asUintN(64, value), this.at);
    } else {
      this.at = putCount(this.slab, this.at, Number(value));
    }
    return this;
  }

  /** Bytes after their encoded length. */
  counted(bytes: Buffer): this {
    return this.count(bytes.length).bytes(bytes);
  }

  /** A value in a text row. */
  cell(bytes: Buffer | null): this {
    return bytes === null ? this.byte(nullCell) : this.counted(bytes);
  }

  /** Text with no length or terminator, as `encodeText` gives it. */
  text(text: string, charset = 'utf8mb4'): this {
    if (text.length <= shortText && isUtf8Charset(charset)) {
      this.reserve(text.length * 3);
      // An escaped byte takes three here, so one byte for each unit means that it is all ASCII.
      if (this.slab.write(text, this.at) === text.length) {
        this.at += text.length;
        return this;
      }
    }
    return this.bytes(encodeText(text, charset));
  }

  #renumber(buffer: Buffer, start: number, stop: number): void {
    for (let at = start; at < stop; at += headerSize + lengthAt(buffer, at))
      buffer[at + 3] = this.sequence++;
  }
}
