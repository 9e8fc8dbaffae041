import type { Duplex } from 'node:stream';
import type { SecureContext } from 'node:tls';
import { ClientChannel, Disconnected, type Diagnostic } from '@shardloom/spi';
import { maxPayload } from '../wire/codes.ts';
import { Framer } from '../wire/framer.ts';
import { ProtocolViolation, type Packet } from '../wire/packet.ts';
import { writeError } from '../wire/replies.ts';
import { Writer } from '../wire/writer.ts';

const limitBeforeLogin = 32 * 1024;
/** Generous, since a paused socket cannot see its peer go. */
const maxBacklog = 1024 * 1024;
const outOfOrder = 1156;

/** Keeps the numbers of a client's packets. */
export class Channel extends ClientChannel<Packet, Writer, Framer> {
  constructor(socket: Duplex) {
    super(socket, new Writer(), new Framer(limitBeforeLogin), maxBacklog);
  }

  /** A client does not wait for an answer to its request, so its TLS greeting may be here. */
  startTls(secureContext: SecureContext): void {
    this.encrypt(secureContext, (plain) => {
      plain.pause();
      const early = this.framer.takeBacklog();
      if (early.length > 0) plain.unshift(early);
    });
  }

  /** The next packet is a command, with which the numbers start again. */
  expectCommand(): void {
    this.out.sequence = 0;
  }

  /** One that breaks the framing ends the connection. */
  poll(): Packet | undefined {
    this.checkOpen();
    const { out, framer } = this;
    let packet: Packet | undefined;
    try {
      packet = framer.next();
    } catch (error) {
      // The client checks the number of the answer, which follows the packet that was too much.
      out.sequence += 1 + Math.floor(framer.limit / maxPayload);
      return this.#violated(error);
    }
    if (packet === undefined) {
      this.resume();
      return undefined;
    }
    const expected = (out.sequence + Math.floor(packet.length / maxPayload)) & 0xff;
    out.sequence = packet.sequence + 1;
    if (packet.sequence === expected) return packet;
    return this.#violated(new ProtocolViolation('Got packets out of order', outOfOrder));
  }

  /** Sends what has been written, and gives the client's reply to it. */
  exchange(): Promise<Packet> {
    this.flush();
    return this.next();
  }

  override close(lastWords?: Diagnostic): void {
    if (this.open && lastWords !== undefined) writeError(this.out, lastWords);
    super.close();
  }

  #violated(error: unknown): never {
    if (!(error instanceof ProtocolViolation)) throw error;
    this.close(error.diagnostic);
    throw new Disconnected();
  }
}
