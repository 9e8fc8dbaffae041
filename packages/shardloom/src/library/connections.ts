import type { Duplex } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import type { Session } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import type { Driver, Link } from './driver.ts';
import { closedError, type Gateway } from './gateway.ts';

export interface Connection {
  readonly link: Link;
  readonly socket: Duplex;
  readonly session: Pick<Session, 'transaction' | 'transactionsEnded' | 'cancel'>;
  /** Whether its settings or its current database are no longer those of a new connection. */
  isAltered(): boolean;
}

/**
 * The library's own connections. They hold nothing of a server's while they are idle, and the
 * kernel's pools do the real rationing, so the limit only bounds memory.
 */
export class Connections {
  readonly #idle: Connection[] = [];
  readonly #waiting = new Set<() => void>();
  #lent = 0;
  #closing: (() => void) | undefined;

  constructor(
    private readonly gateway: Gateway,
    private readonly driver: Driver,
    private readonly database: string,
    private readonly limit: number,
  ) {}

  async take(): Promise<Connection> {
    if (this.#closing) throw closedError();
    if (this.#lent < this.limit) this.#lent++;
    else await new Promise<void>((resolve) => this.#waiting.add(resolve));
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop())
      if (idle.socket.writable) return idle;
    return this.#connect().catch((error: unknown) => {
      this.#passOn();
      throw error;
    });
  }

  /** The next caller must inherit neither settings nor a transaction, in which its writes would never commit. */
  giveBack(connection: Connection): void {
    if (connection.session.transaction === 'none' && !connection.isAltered())
      this.#idle.push(connection);
    else connection.socket.destroy();
    this.#passOn();
  }

  /** Refuses new callers, and resolves once those that came before are done. */
  close(): Promise<void> {
    return new Promise((resolve) => {
      this.#closing = resolve;
      if (this.#lent === 0) resolve();
    });
  }

  #passOn(): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next();
    } else if (--this.#lent === 0) this.#closing?.();
  }

  async #connect(): Promise<Connection> {
    let session: Session | undefined;
    let socket: Duplex | undefined;
    const options = this.gateway.options(this.database, (opened) => (session = opened));
    const stream = (): Duplex => (socket = options.stream());
    const link = await this.driver.connect({ ...options, ...this.driver.options, stream });
    return connectionOf(link, required(socket, 'a socket'), required(session, 'a session'));
  }
}

function connectionOf(link: Link, socket: Duplex, session: Session): Connection {
  const { settings, database } = session;
  const isAltered = (): boolean =>
    session.database !== database || !isDeepStrictEqual(session.settings, settings);
  return { link, socket, session, isAltered };
}
