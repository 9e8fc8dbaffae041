import { SqlError } from '@shardloom/spi';
import type {
  Connection,
  Description,
  LoadSink,
  Request,
  ResultStream,
  Settings,
  TextRow,
} from '@shardloom/spi';
import type { Context } from './answer.ts';
import { Link } from './link.ts';
import type { Transport } from './link.ts';
import { Load } from './load.ts';
import { logIn } from './login.ts';
import type { Login, Welcome } from './login.ts';
import { Describe, TextQuery } from './lookups.ts';
import { Pager } from './pager.ts';
import { Run } from './run.ts';
import { StatementCache } from './statement-cache.ts';

/** How long an interrupted request has to end by itself, before each attempt to cancel it. */
const graceMs = 100;
/** A server that ignores cancellation for this long is given up. */
const patienceMs = 30_000;

/** Logs in over any transport. The stream is destroyed if that fails. */
export async function connectOver(transport: Transport, login: Login): Promise<Connection> {
  const link = new Link(transport.stream);
  try {
    return new ServerConnection(link, transport, await logIn(link, login));
  } catch (error) {
    transport.stream.destroy();
    throw error;
  }
}

class ServerConnection implements Connection {
  readonly serverSettings: Settings;
  readonly session: number;
  readonly #link: Link;
  readonly #context: Context;
  readonly #sendCancel: (() => Promise<void>) | undefined;
  readonly #resting = new Set<Pager>();
  #portalCount = 0;
  #cancelling: Promise<void> | undefined;

  constructor(link: Link, { cancel }: Transport, { settings, cancelKey }: Welcome) {
    this.serverSettings = settings;
    this.session = cancelKey.length >= 4 ? cancelKey.readInt32BE(0) : 0;
    this.#link = link;
    this.#context = {
      link,
      statements: new StatementCache(link),
    };
    this.#sendCancel = cancel && (() => cancel(cancelKey));
    link.onSettled = () => this.#tendPagers();
  }

  get idle(): boolean {
    return this.#link.idle;
  }

  get inTransaction(): boolean {
    return this.#link.inTransaction;
  }

  get closed(): boolean {
    return this.#link.lost !== undefined;
  }

  run(request: Request): ResultStream {
    if (request.flow !== 'page') return new Run(this.#context, request).start().results;
    const portal = `shardloom_${++this.#portalCount}`;
    return new Pager(this.#context, request, portal, this.#resting).start().results;
  }

  load(request: Request): LoadSink {
    return new Load(this.#context, request).start();
  }

  describe(request: Request, parameterTypes: readonly number[]): Promise<Description> {
    return new Describe(this.#context, request, parameterTypes).start().result();
  }

  query(sql: string): Promise<TextRow[]> {
    return new TextQuery(this.#context, { sql }).start().result();
  }

  cancel(): Promise<void> {
    if (this.#cancelling === undefined && this.#sendCancel !== undefined && !this.idle) {
      // The signal hits whatever is running when it lands, so new requests wait until it has.
      const landed = (): void => {
        this.#cancelling = undefined;
        this.#link.release();
      };
      this.#link.hold();
      this.#cancelling = this.#sendCancel().then(landed, landed);
    }
    return this.#cancelling ?? Promise.resolve();
  }

  async interrupt(): Promise<void> {
    if (this.idle && this.#resting.size === 0) return;
    const reason = new SqlError({ code: '57014', message: 'the statement was interrupted' });
    for (const pager of this.#resting) pager.abandon(reason);
    this.#link.abandonAll(reason);

    const deadline = performance.now() + patienceMs;
    const timer = setInterval(() => {
      if (this.#sendCancel !== undefined && performance.now() > deadline) this.close();
      else void this.cancel();
    }, graceMs);
    await this.#link.whenIdle();
    clearInterval(timer);
  }

  close(): void {
    void this.cancel();
    this.#link.close();
  }

  #tendPagers(): void {
    if (this.#resting.size === 0) return;
    if (this.inTransaction) {
      for (const pager of this.#resting) pager.advance();
      return;
    }
    const message = 'the transaction ended before the result was read';
    const reason = this.#link.lost ?? new SqlError({ code: '34000', message });
    for (const pager of this.#resting) pager.abandon(reason);
  }
}
