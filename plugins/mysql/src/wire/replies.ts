import type { Diagnostic } from '@shardloom/spi';
import { decodeText } from './charsets.ts';
import { capability, maxPayload, reply, serverStatus } from './codes.ts';
import { putCount, type Packet } from './packet.ts';
import type { Writer } from './writer.ts';

// Each reader takes a packet from its first byte, and each writer writes a whole one.

/** What every successful answer ends with. */
export interface Ending {
  readonly status: number;
  readonly warnings: number;
}

export interface Ok extends Ending {
  readonly affectedRows: number;
  readonly insertId: bigint;
  readonly info: string;
}

export type SessionChange =
  | { readonly kind: 'variable'; readonly name: string; readonly value: string }
  | { readonly kind: 'database'; readonly name: string };

const unknownError = 1105;
const stateMarker = 0x23;
const mostWarnings = 0xffff;

/** Servers put a length before `info` whatever the capabilities, and clients rely on it. */
export function writeOk(out: Writer, ok: Ok, changes: readonly SessionChange[] = []): void {
  out.begin().byte(reply.ok).count(ok.affectedRows).count(ok.insertId);
  const changed = changes.length > 0 ? serverStatus.sessionStateChanged : 0;
  out.int16(ok.status | changed).int16(Math.min(ok.warnings, mostWarnings));
  if (ok.info !== '' || changed) out.counted(Buffer.from(ok.info));
  if (changed) out.counted(Buffer.concat(changes.map(changeEntry)));
  out.end();
}

function changeEntry(change: SessionChange): Buffer {
  const texts = change.kind === 'variable' ? [change.name, change.value] : [change.name];
  const data = Buffer.concat(texts.map((text) => counted(Buffer.from(text))));
  return Buffer.concat([Buffer.of(change.kind === 'variable' ? 0 : 1), counted(data)]);
}

function counted(bytes: Buffer): Buffer {
  const count = Buffer.alloc(9);
  return Buffer.concat([count.subarray(0, putCount(count, 0, bytes.length)), bytes]);
}

export function readOk(packet: Packet): Ok {
  return {
    affectedRows: packet.skip(1).count(),
    insertId: packet.bigCount(),
    status: packet.int16(),
    warnings: packet.int16(),
    info: packet.remaining > 0 ? packet.counted().toString() : '',
  };
}

export function writeEof(out: Writer, { status, warnings }: Ending): void {
  out.begin().byte(reply.eof).int16(Math.min(warnings, mostWarnings)).int16(status).end();
}

export function readEof(packet: Packet): Ending {
  return { warnings: packet.skip(1).int16(), status: packet.int16() };
}

/** A row can start with the same byte, but only when its first value fills a packet. */
export function isEndOfRows(packet: Packet): boolean {
  return packet.first === reply.eof && packet.length < maxPayload;
}

/** An EOF, or under `deprecateEof` an OK that starts like one. */
export function writeEndOfRows(out: Writer, ending: Ending, capabilities: number): void {
  if (capabilities & capability.deprecateEof) {
    out.begin().byte(reply.eof).int16(0).int16(ending.status);
    out.int16(Math.min(ending.warnings, mostWarnings)).end();
  } else {
    writeEof(out, ending);
  }
}

export function readEndOfRows(packet: Packet, capabilities: number): Ending {
  return capabilities & capability.deprecateEof ? readOk(packet) : readEof(packet);
}

/** The number is `extra.errno`. The protocol has no place for a hint or a detail. */
export function writeError(out: Writer, diagnostic: Diagnostic, charset = 'utf8mb4'): void {
  const { code, message, extra } = diagnostic;
  const errno = Number(extra?.errno ?? unknownError);
  out.begin().byte(reply.error).int16(errno).byte(stateMarker);
  out.text(/^\w{5}$/.test(code) ? code : 'HY000').text(message, charset);
  out.end();
}

/** An error that comes in place of the greeting has no SQLSTATE. */
export function readError(packet: Packet, charset = 'utf8mb4'): Diagnostic {
  const errno = String(packet.skip(1).int16());
  const hasState = packet.remaining > 5 && packet.buffer[packet.start + 3] === stateMarker;
  const code = hasState ? packet.skip(1).bytes(5).toString('latin1') : 'HY000';
  return { code, message: decodeText(packet.rest(), charset, false), extra: { errno } };
}

/** Asks the client for the data of a LOAD DATA LOCAL, which it ends with an empty packet. */
export function writeFileRequest(out: Writer, file: Buffer): void {
  out.begin().byte(reply.localInfile).bytes(file).end();
}
