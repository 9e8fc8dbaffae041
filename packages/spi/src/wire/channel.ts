import type { Duplex } from 'node:stream';
import { TLSSocket, type SecureContext } from 'node:tls';
import { flushSize, type SlabWriter } from './slab.ts';
import { atEndOfTurn, Deferred, roomIn } from './sockets.ts';

/** How long last words may take to reach a client that is not reading. */
const lingerMs = 1000;

/** Unwinds the work for a client that has gone. */
export class Disconnected extends Error {
  override readonly name: string = 'Disconnected';
}

/** Cuts a stream of chunks into a protocol's messages. */
export interface Framing {
  /** The greatest length that a message may have. */
  limit: number;
  /** Bytes that have not yet been read as messages. */
  readonly backlog: number;
  push(chunk: Buffer): void;
}

/** A client's socket as messages in and out, with back-pressure both ways. */
export abstract class ClientChannel<Message, Out extends SlabWriter, In extends Framing> {
  open = true;
  secure = false;
  protected paused = false;
  private readonly ending = new Deferred();
  private readonly closing = new Deferred();
  private flushDue = false;
  private resolve: ((message: Message) => void) | undefined;
  private reject: ((error: unknown) => void) | undefined;

  /** `maxBacklog` is how much input may wait its turn before the socket is paused. */
  constructor(
    protected socket: Duplex,
    readonly out: Out,
    protected readonly framer: In,
    private readonly maxBacklog: number,
  ) {
    this.listen();
    if (socket.destroyed) this.onClose();
  }

  /** The next message, if it has arrived. It calls `resume` if there is none. */
  abstract poll(): Message | undefined;

  /** Resolves as soon as either side ends the conversation. */
  get ended(): Promise<void> {
    return this.ending.promise;
  }

  get closed(): Promise<void> {
    return this.closing.promise;
  }

  /** It waits for the client to send, or to read. */
  get stalling(): boolean {
    return this.resolve !== undefined || this.socket.writableNeedDrain;
  }

  allowMessages(limit: number): void {
    this.framer.limit = limit;
  }

  checkOpen(): void {
    if (!this.open) throw new Disconnected();
  }

  next(): Promise<Message> {
    return new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
      this.deliver();
    });
  }

  readonly flush = (): void => {
    this.flushDue = false;
    if (this.open) this.out.flush(this.socket);
  };

  flushSoon(): void {
    if (!this.flushDue) atEndOfTurn(this.flush);
    this.flushDue = true;
  }

  /** Sends output that has piled up. Returns something to wait for if the client is behind. */
  room(): Promise<void> | undefined {
    if (this.out.size >= flushSize) this.flush();
    return roomIn(this.socket);
  }

  close(): void {
    if (!this.open) return;
    const { socket } = this;
    this.flush();
    this.end();
    const linger = setTimeout(() => socket.destroy(), lingerMs);
    void this.closed.then(() => clearTimeout(linger));
    // Closing on a client that is still sending would reset the connection, and lose the last words.
    if (this.framer.backlog > 0) socket.resume().end();
    else socket.end(() => socket.destroy());
  }

  /** `prepare` has the plain socket in between, when nothing reads from it. */
  protected encrypt(secureContext: SecureContext, prepare: (plain: Duplex) => void): void {
    prepare(this.socket.off('data', this.onData));
    this.socket = new TLSSocket(this.socket, { isServer: true, secureContext });
    this.paused = false;
    this.secure = true;
    this.listen();
  }

  protected pause(): void {
    this.paused = true;
    this.socket.pause();
  }

  protected resume(): void {
    if (this.paused) this.socket.resume();
    this.paused = false;
  }

  private listen(): void {
    const { socket } = this;
    const drop = (): void => {
      this.end();
      socket.destroy();
    };
    socket.on('data', this.onData).on('close', this.onClose).on('error', drop).on('end', drop);
  }

  private readonly onData = (chunk: Buffer): void => {
    if (!this.open) return;
    const { framer } = this;
    framer.push(chunk);
    if (this.resolve !== undefined) this.deliver();
    if (framer.backlog > Math.min(this.maxBacklog, framer.limit) && this.isOpen()) this.pause();
  };

  /** A message that breaks the framing may have closed it meanwhile. */
  private isOpen(): boolean {
    return this.open;
  }

  private readonly onClose = (): void => {
    this.end();
    this.closing.resolve();
  };

  private deliver(): void {
    try {
      const message = this.poll();
      if (message === undefined) return;
      this.resolve?.(message);
    } catch (error) {
      this.reject?.(error);
    }
    this.resolve = this.reject = undefined;
  }

  private end(): void {
    this.open = false;
    this.ending.resolve();
    if (this.reject) this.deliver();
  }
}
