/** The little of PostgreSQL's protocol that stands between a connection and PGlite. */

export const query = 0x51;
export const sync = 0x53;

export function message(type: string, body: string | Uint8Array = ''): Buffer {
  const bytes = Buffer.concat([Buffer.from(`${type}size`), Buffer.from(body)]);
  bytes.writeInt32BE(bytes.length - 1, 1);
  return bytes;
}

export const readyForQuery = message('Z', 'I');

export function errorResponse(severity: 'ERROR' | 'FATAL', code: string, text: string): Buffer {
  return message('E', `S${severity}\0V${severity}\0C${code}\0M${text}\0\0`);
}

/** The parameters of a startup packet, which follow its length and protocol version. */
export function startupParameters(packet: Buffer): Map<string, string> {
  const pairs = packet.toString('utf8', 8).matchAll(/([^\0]+)\0([^\0]*)\0/g);
  return new Map([...pairs].map(([, name = '', value = '']) => [name.toLowerCase(), value]));
}

/** Gathers chunks, and gives them back in whole messages. */
export class MessageBuffer {
  #chunks: Uint8Array[] = [];
  #size = 0;
  /** How much there must be before it is worth looking again. */
  #needed = 0;

  get size(): number {
    return this.#size;
  }

  push(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
  }

  /** Takes every whole message. `visit` is told the type of each, and where it ends. */
  take(visit?: (type: number, end: number) => void): Buffer {
    if (this.#size < this.#needed) return Buffer.alloc(0);
    const bytes = Buffer.concat(this.#chunks);
    let at = 0;
    for (;;) {
      this.#needed = at + 5 <= bytes.length ? 1 + bytes.readInt32BE(at + 1) : 5;
      if (at + this.#needed > bytes.length) break;
      visit?.(bytes.readUInt8(at), at + this.#needed);
      at += this.#needed;
    }
    this.#chunks = [bytes.subarray(at)];
    this.#size -= at;
    return bytes.subarray(0, at);
  }
}
