import type { Duplex } from 'node:stream';
import type { SecureContext } from 'node:tls';
import { ClientChannel } from '@shardloom/spi';
import { fromServer } from '../wire/codes.ts';
import { Framer } from '../wire/framer.ts';
import { ProtocolViolation, type Message } from '../wire/message.ts';
import { Writer } from '../wire/writer.ts';

const limitBeforeLogin = 10_000;
const maxBacklog = 256 * 1024;
const probeIntervalMs = 500;

export class Channel extends ClientChannel<Message, Writer, Framer> {
  #putBack: Message | undefined;
  /** Set while the socket is paused. */
  #probe: NodeJS.Timeout | undefined;

  constructor(socket: Duplex) {
    super(socket, new Writer(), new Framer(limitBeforeLogin), maxBacklog);
    this.framer.typed = false;
    void this.ended.then(() => clearInterval(this.#probe));
  }

  /** Output that the client has not made room for. */
  get unsentBytes(): number {
    return this.socket.writableLength;
  }

  /** Messages have a type from the startup packet on. */
  started(): void {
    this.framer.typed = true;
  }

  /** Agrees to an SSLRequest. */
  startTls(secureContext: SecureContext): void {
    if (this.framer.backlog > 0)
      throw new ProtocolViolation('received unencrypted data after SSL request');
    this.encrypt(secureContext, (plain) => plain.write('S'));
  }

  declineEncryption(): void {
    this.socket.write('N');
  }

  poll(): Message | undefined {
    this.checkOpen();
    const message = this.#putBack ?? this.framer.next();
    this.#putBack = undefined;
    if (message === undefined && this.paused) this.resume();
    return message;
  }

  putBack(message: Message): void {
    this.#putBack = message;
  }

  /** A paused socket does not see its peer leave, but a write does, so one repeats an old fact. */
  protected override pause(): void {
    super.pause();
    this.#probe ??= setInterval(() => {
      if (this.framer.limit === limitBeforeLogin || this.unsentBytes > 0) return;
      this.out.begin(fromServer.parameterStatus).string('integer_datetimes').string('on').end();
      this.flush();
    }, probeIntervalMs);
  }

  protected override resume(): void {
    clearInterval(this.#probe);
    this.#probe = undefined;
    super.resume();
  }
}
