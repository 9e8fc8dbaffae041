import type { Duplex } from 'node:stream';
import { atEndOfTurn, flushSize, messageOf, roomIn, SqlError } from '@shardloom/spi';
import type { Diagnostic, RowBatch } from '@shardloom/spi';
import { fromClient, fromServer, transactionStatus } from '../wire/codes.ts';
import { readDiagnostic } from '../wire/diagnostics.ts';
import { Framer } from '../wire/framer.ts';
import { ProtocolViolation } from '../wire/message.ts';
import type { Message } from '../wire/message.ts';
import { Writer } from '../wire/writer.ts';

/** What carries the protocol to a server. */
export interface Transport {
  readonly stream: Duplex;
  /** Stops the running statement. `key` is the body of the server's BackendKeyData. */
  readonly cancel?: ((key: Buffer) => Promise<void>) | undefined;
}

/** Messages to the server, and its answers up to one ReadyForQuery. */
export interface Exchange {
  /** Its reader is behind, so nothing more should be taken from the socket. */
  readonly full?: boolean;
  send(out: Writer): void;
  receive(message: Message): void;
  /** Reads an error, for an exchange that knows the text that its position points into. */
  diagnose?(message: Message): Diagnostic;
  rows?(batch: RowBatch): void;
  /** An error has come, and the server is waiting for the end of the exchange. */
  failing?(): void;
  /** Nobody wants the result any more. */
  abandon?(reason: SqlError): void;
  finish(error: SqlError | undefined): void;
}

/** PostgreSQL allocates no more than this at once. */
const messageLimit = 2 ** 30;
const inFailedTransaction = '25P02';

/** Sends exchanges in order, and hands each answer to the oldest one that is unfinished. */
export class Link {
  readonly out = new Writer();
  inTransaction = false;
  /** Why the link is closed. */
  lost: SqlError | undefined;
  /** Called after each exchange, and when the link is lost. */
  onSettled: (() => void) | undefined;
  readonly #stream: Duplex;
  readonly #framer = new Framer(messageLimit);
  readonly #outstanding: Exchange[] = [];
  readonly #unsent: Exchange[] = [];
  #closing: { readonly target: number; readonly name: string }[] = [];
  #idleWaiters: (() => void)[] = [];
  #error: SqlError | undefined;
  /** What has aborted the present transaction. */
  #abortedBy: SqlError | undefined;
  #holds = 0;
  #flushDue = false;
  #paused = false;

  constructor(stream: Duplex) {
    this.#stream = stream;
    const ended = (): void => this.destroy(connectionLost('the server closed it'));
    stream.on('data', (chunk: Buffer) => this.#read(chunk));
    stream.on('error', (error) => this.destroy(connectionLost(error.message)));
    stream.on('end', ended).on('close', ended);
  }

  get idle(): boolean {
    return this.#outstanding.length === 0;
  }

  whenIdle(): Promise<void> {
    return this.idle ? Promise.resolve() : new Promise((wake) => this.#idleWaiters.push(wake));
  }

  submit(exchange: Exchange): void {
    if (this.lost !== undefined) {
      exchange.finish(this.lost);
      return;
    }
    this.#outstanding.push(exchange);
    if (this.#holds > 0) this.#unsent.push(exchange);
    else this.#send(exchange);
  }

  /** Keeps later exchanges back until `release`. */
  hold(): void {
    this.#holds++;
  }

  release(): void {
    this.#holds--;
    while (this.#holds === 0) {
      const exchange = this.#unsent.shift();
      if (exchange === undefined) return;
      this.#send(exchange);
    }
  }

  /** Closes a statement or portal at the head of the next exchange, where no error can skip it. */
  closeLater(target: number, name: string): void {
    this.#closing.push({ target, name });
  }

  abandonAll(reason: SqlError): void {
    for (const exchange of [...this.#outstanding]) exchange.abandon?.(reason);
  }

  /** Writes `out` once the code that is running has had its chance to add to it. */
  flushSoon(): void {
    if (this.#flushDue) return;
    this.#flushDue = true;
    atEndOfTurn(this.#flush);
  }

  /** For a writer that must not outrun the server. */
  room(): Promise<void> | undefined {
    if (this.out.size >= flushSize) this.#flush();
    else this.flushSoon();
    return roomIn(this.#stream);
  }

  /** To be called when an exchange may have stopped being full. */
  readonly resume = (): void => {
    if (!this.#paused || this.#outstanding[0]?.full === true) return;
    this.#paused = false;
    this.#stream.resume();
  };

  close(): void {
    if (this.lost !== undefined) return;
    const reason = new SqlError({ code: '08003', message: 'the database connection is closed' });
    if (this.idle) {
      this.out.signal(fromClient.terminate);
      this.#flush();
      this.#stream.end(() => this.#stream.destroy());
      this.#fail(reason);
    } else {
      this.destroy(reason);
    }
  }

  destroy(reason: SqlError): void {
    this.#stream.destroy();
    this.#fail(reason);
  }

  readonly #flush = (): void => {
    this.#flushDue = false;
    if (this.lost === undefined) this.out.flush(this.#stream);
  };

  #send(exchange: Exchange): void {
    if (this.#closing.length > 0) {
      for (const { target, name } of this.#closing) {
        this.out.begin(fromClient.close).byte(target).string(name).end();
      }
      this.#closing = [];
    }
    exchange.send(this.out);
    this.flushSoon();
  }

  #read(chunk: Buffer): void {
    this.#framer.push(chunk);
    try {
      while (this.lost === undefined) {
        const message = this.#framer.next();
        if (message === undefined) break;
        this.#dispatch(message);
      }
    } catch (error) {
      this.destroy(error instanceof SqlError ? error : connectionLost(messageOf(error)));
    }
    if (this.#outstanding[0]?.full === true) {
      this.#paused = true;
      this.#stream.pause();
    }
  }

  #dispatch(message: Message): void {
    const exchange = this.#outstanding[0];
    switch (message.type) {
      case fromServer.dataRow:
      case fromServer.copyData:
        if (exchange?.rows === undefined) throw new ProtocolViolation('unexpected rows');
        exchange.rows(this.#framer.batch(message));
        break;
      case fromServer.errorResponse: {
        const error = new SqlError(
          exchange?.diagnose?.(message) ?? readDiagnostic(message, undefined),
        );
        if (exchange === undefined || error.diagnostic.severity !== 'ERROR') throw error;
        this.#error ??= error;
        exchange.failing?.();
        break;
      }
      case fromServer.readyForQuery: {
        // Results are read side by side, so the reader may meet this one before the cause.
        const ignored = this.#error?.diagnostic.code === inFailedTransaction;
        const error = (ignored ? this.#abortedBy : undefined) ?? this.#error;
        const status = message.byte();
        this.#error = undefined;
        this.#abortedBy =
          status === transactionStatus.failed ? (this.#abortedBy ?? error) : undefined;
        this.inTransaction = status !== transactionStatus.none;
        this.#outstanding.shift()?.finish(error);
        this.#settle();
        break;
      }
      default:
        exchange?.receive(message);
    }
  }

  #fail(reason: SqlError): void {
    if (this.lost !== undefined) return;
    this.lost = reason;
    this.inTransaction = false;
    this.#unsent.length = 0;
    for (const exchange of this.#outstanding.splice(0)) exchange.finish(reason);
    this.#settle();
  }

  #settle(): void {
    this.onSettled?.();
    if (this.#idleWaiters.length === 0 || !this.idle) return;
    for (const wake of this.#idleWaiters) wake();
    this.#idleWaiters = [];
  }
}

function connectionLost(cause: string): SqlError {
  return new SqlError({ code: '08006', message: `the database connection was lost: ${cause}` });
}
