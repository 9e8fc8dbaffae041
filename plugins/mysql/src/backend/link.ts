import type { Socket } from 'node:net';
import { atEndOfTurn, flushSize, messageOf, roomIn, SqlError } from '@shardloom/spi';
import { command, reply, serverStatus } from '../wire/codes.ts';
import { Framer } from '../wire/framer.ts';
import type { Packet } from '../wire/packet.ts';
import { readError } from '../wire/replies.ts';
import { Writer } from '../wire/writer.ts';

/** Takes the packets that answer one command. It hears nothing if the link is lost. */
export interface Listener {
  receive(packet: Packet): void;
}

/** Has the connection to itself, for as many commands as it needs, until it calls `finish`. */
export interface Turn {
  /** Its reader is behind, so nothing more should be taken from the socket. */
  readonly full: boolean;
  start(): void;
  /** What it has not yet sent of its statement is not to be sent. */
  cancel(): void;
  /** Nobody wants the result any more. */
  abandon?(reason: SqlError): void;
  /** Called once, whether or not it was started. */
  settle(error: SqlError | undefined): void;
}

/** No server sends a longer message. */
const messageLimit = 2 ** 30 + 1024;

/**
 * Gives requests their turns. Nothing is pipelined, since an error can end a transaction and the
 * server would run whatever came next outside it.
 */
export class Link {
  readonly out = new Writer();
  readonly framer = new Framer(messageLimit);
  /** The flags that the server last sent. */
  status = 0;
  /** Why the link is closed. */
  lost: SqlError | undefined;
  readonly #socket: Socket;
  readonly #turns: Turn[] = [];
  #listener: Listener | undefined;
  #closing: number[] = [];
  #idleWaiters: (() => void)[] = [];
  #flushDue = false;
  #held = false;
  #paused = false;

  constructor(socket: Socket) {
    this.#socket = socket;
    const ended = (): void => this.destroy(connectionLost('the server closed it'));
    socket.on('end', ended).on('close', ended);
    socket.on('error', (error) => this.destroy(connectionLost(error.message)));
    socket.on('data', (chunk: Buffer) => this.#read(chunk));
  }

  get idle(): boolean {
    return this.#turns.length === 0;
  }

  get inTransaction(): boolean {
    return (this.status & serverStatus.inTransaction) !== 0;
  }

  get turns(): readonly Turn[] {
    return this.#turns;
  }

  whenIdle(): Promise<void> {
    return this.idle ? Promise.resolve() : new Promise((wake) => this.#idleWaiters.push(wake));
  }

  submit(turn: Turn): void {
    if (this.lost !== undefined) turn.settle(this.lost);
    else if (this.#turns.push(turn) === 1) turn.start();
  }

  /** Sends the command that is in `out`. */
  send(listener: Listener): void {
    this.#listener = listener;
    this.flushSoon();
  }

  /** Ends the present turn. With `failsAll`, those that wait get its error too. */
  finish(error: SqlError | undefined, failsAll = false): void {
    if (this.lost !== undefined) return;
    this.#listener = undefined;
    this.sendCloses();
    if (failsAll) for (const turn of this.#turns.splice(0)) turn.settle(error);
    else this.#turns.shift()?.settle(error);
    const next = this.#turns[0];
    if (next === undefined) this.#wakeIdleWaiters();
    else next.start();
  }

  /** Closes a prepared statement once no command is in flight. */
  closeStatement(id: number): void {
    this.#closing.push(id);
    if (this.idle) this.sendCloses();
  }

  /** The server does not answer these. */
  sendCloses(): void {
    if (this.#closing.length === 0) return;
    for (const id of this.#closing) this.out.command(command.closeStatement).int32(id).end();
    this.#closing = [];
    this.flushSoon();
  }

  /** Sends what is written, and then nothing until `wait` has resolved. */
  async holdFor(wait: Promise<void>): Promise<void> {
    this.#flush();
    this.#held = true;
    await wait;
    this.#held = false;
    this.#flush();
  }

  flushSoon(): void {
    if (!this.#flushDue) atEndOfTurn(this.#flush);
    this.#flushDue = true;
  }

  /** For a writer that must not outrun the server. */
  room(): Promise<void> | undefined {
    if (this.out.size < flushSize) this.flushSoon();
    else this.out.flush(this.#socket);
    return roomIn(this.#socket);
  }

  /** To be called when the present turn may have stopped being full. */
  readonly resume = (): void => {
    if (this.#paused && this.#turns[0]?.full !== true) {
      this.#paused = false;
      this.#socket.resume();
    }
  };

  close(): void {
    if (this.lost !== undefined) return;
    const reason = new SqlError({ code: '08003', message: 'the database connection is closed' });
    if (!this.idle) {
      this.destroy(reason);
      return;
    }
    this.out.command(command.quit).end();
    this.out.flush(this.#socket);
    this.#socket.destroySoon();
    this.#lose(reason);
  }

  destroy(reason: SqlError): void {
    this.#socket.destroy();
    this.#lose(reason);
  }

  readonly #flush = (): void => {
    this.#flushDue = false;
    if (this.lost === undefined && !this.#held) this.out.flush(this.#socket);
  };

  #read(chunk: Buffer): void {
    const { framer } = this;
    framer.push(chunk);
    try {
      for (let packet = framer.next(); packet && !this.lost; packet = framer.next()) {
        if (this.#listener === undefined) throw new Error(unasked(packet));
        this.#listener.receive(packet);
      }
    } catch (error) {
      this.destroy(connectionLost(messageOf(error)));
    }
    if (this.#turns[0]?.full === true) {
      this.#paused = true;
      this.#socket.pause();
    }
  }

  #lose(reason: SqlError): void {
    if (this.lost !== undefined) return;
    this.lost = reason;
    this.status = 0;
    for (const turn of this.#turns.splice(0)) turn.settle(reason);
    this.#wakeIdleWaiters();
  }

  #wakeIdleWaiters(): void {
    if (this.#idleWaiters.length === 0) return;
    for (const wake of this.#idleWaiters) wake();
    this.#idleWaiters = [];
  }
}

/** A server speaks out of turn only to say why it is hanging up. */
function unasked(packet: Packet): string {
  return packet.first === reply.error ? readError(packet).message : 'the server spoke out of turn';
}

export function connectionLost(cause: string): SqlError {
  return new SqlError({ code: '08S01', message: `the database connection was lost: ${cause}` });
}
