import { Duplex } from 'node:stream';
import type { Engine } from './engine.ts';
import { Exchanges } from './exchanges.ts';
import { errorResponse, readyForQuery } from './messages.ts';

/** An exchange is held in memory whole, and copied on its way in. */
const maxExchangeBytes = 256 * 1024 * 1024;
/** Stopping a statement costs a restart, so one that is nearly done may finish. */
const cancelGraceMs = 250;

/** One connection's stream to an engine: what a socket is for a server. */
export class Channel extends Duplex {
  readonly #exchanges = new Exchanges();
  /** The jobs that the engine has not finished, oldest first. */
  readonly #jobs: Promise<void>[] = [];
  #loggedIn = false;
  #unacknowledged = 0;
  #cancelling: Promise<void> | undefined;

  constructor(private readonly engine: Engine) {
    super();
  }

  /** Resolves once a cancellation, if there is one, can no longer hit the engine. */
  async settled(): Promise<void> {
    await this.#cancelling;
  }

  /** Kills the engine, unless the running statement ends first. Nothing gentler reaches PGlite. */
  cancel(): Promise<void> {
    return (this.#cancelling ??= this.#stopStatement().finally(() => {
      this.#cancelling = undefined;
    }));
  }

  /** Tells the connection that the engine is gone. */
  lose(reason: string): void {
    if (this.destroyed) return;
    const goodbye = (why: string): Buffer =>
      errorResponse('FATAL', '08006', `the embedded database stopped: ${why}`);
    if (this.#cancelling === undefined) this.push(goodbye(reason));
    else {
      const error = errorResponse('ERROR', '57014', 'canceling statement due to user request');
      this.push(Buffer.concat([error, readyForQuery, goodbye('a statement was cancelled')]));
    }
  }

  override _write(chunk: Buffer, _: BufferEncoding, done: (error?: Error) => void): void {
    // The startup packet has no type byte, and is always a write of its own.
    if (!this.#loggedIn) this.#submit('login', chunk);
    else for (const exchange of this.#exchanges.push(chunk)) this.#submit('exchange', exchange);
    this.#loggedIn = true;
    if (this.#exchanges.pendingBytes <= maxExchangeBytes) done();
    else done(new Error(`PGlite takes at most ${maxExchangeBytes / 2 ** 20} MB in one statement`));
  }

  override _read(): void {
    this.#acknowledge();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#acknowledge();
    done(error);
  }

  #submit(kind: 'login' | 'exchange', bytes: Buffer): void {
    const job = this.engine.run({ kind, bytes }, this.#receive);
    this.#jobs.push(job.then(() => void this.#jobs.shift()));
  }

  readonly #receive = (bytes: Buffer): void => {
    this.#unacknowledged += bytes.length;
    if (this.destroyed || this.push(bytes)) this.#acknowledge();
  };

  #acknowledge(): void {
    this.engine.acknowledge(this.#unacknowledged);
    this.#unacknowledged = 0;
  }

  async #stopStatement(): Promise<void> {
    if (this.#jobs.length === 0) return;
    let killed: Promise<void> | undefined;
    const timer = setTimeout(() => {
      killed = this.engine.kill();
    }, cancelGraceMs);
    await Promise.all(this.#jobs);
    clearTimeout(timer);
    await killed;
  }
}
