import { AsyncResource } from 'node:async_hooks';
import { Duplex } from 'node:stream';

type Done = (error?: Error | null) => void;

const highWaterMark = 64 * 1024;
/** As with a real socket, a reader must not inherit the writer's context, which may hold hints. */
const outside = new AsyncResource('ShardloomSocket');

/** One end of a connection inside this process, with as much of `net.Socket` as drivers call. */
export class MemorySocket extends Duplex {
  #peer: MemorySocket = this;
  /** The peer's write, which is over once this end has room again. */
  #blocked: Done | undefined;
  #wroteLast = false;
  #ended = false;
  #withheld: (() => void)[] | undefined;

  static pair(): [MemorySocket, MemorySocket] {
    const options = { highWaterMark, allowHalfOpen: false };
    const [one, other] = [new MemorySocket(options), new MemorySocket(options)];
    one.#peer = other;
    other.#peer = one;
    return [one, other];
  }

  /**
   * If `leave` ends this socket while the peer awaits nothing, the peer learns of it only when it
   * next writes. A driver's pool would otherwise raise an error that nobody is there to catch.
   */
  leaveQuietly(leave: () => void): void {
    if (!this.#wroteLast || this.writableLength > 0) {
      leave();
      return;
    }
    this.#withheld = [];
    leave();
    if (!this.writableEnded) this.#release();
  }

  get readyState(): 'open' | 'closed' {
    return this.destroyed || this.writableEnded ? 'closed' : 'open';
  }

  /** Empty, as for a socket that has none. */
  address(): object {
    return {};
  }

  connect(): this {
    process.nextTick(() => this.emit('connect'));
    return this;
  }

  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  setTimeout(): this {
    return this;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  override _read(): void {
    this.#unblock();
  }

  override _writev(writes: { chunk: Buffer }[], done: Done): void {
    // A copy, since a writer may use its buffer again.
    const bytes = Buffer.concat(writes.map(({ chunk }) => chunk));
    const peer = this.#peer;
    this.#wroteLast = true;
    peer.#wroteLast = false;
    peer.#release();
    // Nothing waits for a write that is withheld.
    const finish = this.#withheld ? undefined : done;
    this.#send(() => {
      if (peer.destroyed || this.#ended) return finish?.();
      peer.#blocked = finish;
      if (peer.push(bytes)) peer.#unblock();
    });
    if (!finish) done();
  }

  override _final(done: Done): void {
    this.#send(() => this.#end());
    done();
  }

  override _destroy(error: Error | null, done: Done): void {
    this.#unblock();
    this.#send(() => {
      this.#end();
      // A paused reader would never come to the end.
      if (this.#peer.isPaused() && !this.writableFinished) this.#peer.destroy();
    });
    done(error);
  }

  #end(): void {
    if (!this.#ended) this.#peer.push(null);
    this.#ended = true;
  }

  #send(deliver: () => void): void {
    if (this.#withheld) this.#withheld.push(deliver);
    else outside.runInAsyncScope(() => process.nextTick(deliver));
  }

  #release(): void {
    const withheld = this.#withheld ?? [];
    this.#withheld = undefined;
    for (const deliver of withheld) this.#send(deliver);
  }

  #unblock(): void {
    const done = this.#blocked;
    this.#blocked = undefined;
    done?.();
  }
}
