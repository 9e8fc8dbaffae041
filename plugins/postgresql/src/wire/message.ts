import { isUtf8 } from 'node:buffer';
import { SqlError } from '@shardloom/spi';

/** The peer broke the protocol, so nothing more that it sends can be trusted. */
export class ProtocolViolation extends SqlError {
  override readonly name: string = 'ProtocolViolation';

  constructor(message: string) {
    super({ code: '08P01', message });
  }
}

/** One whole message, and a cursor over its body. Reading past the end is a violation. */
export class Message {
  #at: number;

  constructor(
    readonly type: number,
    readonly buffer: Buffer,
    /** Where the body starts in the buffer. */
    readonly start: number,
    readonly stop: number,
  ) {
    this.#at = start;
  }

  byte(): number {
    return this.buffer.readUInt8(this.#advance(1));
  }

  int16(): number {
    return this.buffer.readInt16BE(this.#advance(2));
  }

  int32(): number {
    return this.buffer.readInt32BE(this.#advance(4));
  }

  oid(): number {
    return this.buffer.readUInt32BE(this.#advance(4));
  }

  bytes(length: number): Buffer {
    return this.buffer.subarray(this.#advance(length), this.#at);
  }

  /** Bytes after their length, where -1 stands for NULL. */
  value(): Buffer | null {
    const length = this.int32();
    return length === -1 ? null : this.bytes(length);
  }

  rest(): Buffer {
    return this.bytes(this.stop - this.#at);
  }

  /** Items after their count. */
  list<Item>(read: (message: Message) => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.buffer.readUInt16BE(this.#advance(2)); left > 0; left--) {
      items.push(read(this));
    }
    return items;
  }

  /** For what is only shown to people: bytes that are not UTF-8 become U+FFFD. */
  prose(): string {
    const start = this.#at;
    if (start < this.stop && this.buffer[start] === 0) {
      this.#at++;
      return '';
    }
    const end = this.buffer.indexOf(0, start);
    if (end === -1 || end >= this.stop) throw new ProtocolViolation('invalid string in message');
    this.#at = end + 1;
    return this.buffer.toString('utf8', start, end);
  }

  /** For SQL and names, where a replaced byte would change the meaning. */
  string(): string {
    const start = this.#at;
    const text = this.prose();
    if (text.includes('\uFFFD') && !isUtf8(this.buffer.subarray(start, this.#at))) {
      throw new SqlError({ code: '22021', message: 'invalid byte sequence for encoding "UTF8"' });
    }
    return text;
  }

  /** Whether the body is these bytes. */
  is(bytes: Buffer): boolean {
    const { buffer, start } = this;
    if (bytes.length !== this.stop - start) return false;
    for (let at = 0; at < bytes.length; at++) if (bytes[at] !== buffer[start + at]) return false;
    return true;
  }

  /** Checks that the whole body has been read. */
  end(): void {
    if (this.#at !== this.stop) throw new ProtocolViolation('invalid message format');
  }

  #advance(length: number): number {
    const start = this.#at;
    if (length < 0 || start + length > this.stop) {
      throw new ProtocolViolation('insufficient data left in message');
    }
    this.#at = start + length;
    return start;
  }
}
