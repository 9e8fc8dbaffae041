import { isAbsolute, resolve } from 'node:path';
import { connectOver } from '@shardloom/postgresql';
import { messageOf, SqlError } from '@shardloom/spi';
import type { Connection, DataSourceConfig, Driver, Settings } from '@shardloom/spi';
import { Channel } from './channel.ts';
import { Engine } from './engine.ts';
import { lockFolder } from './folder.ts';

export function openDriver({ url, mistake }: DataSourceConfig): Driver {
  const place = url.slice(url.indexOf(':') + 1);
  if (place === 'memory') return new EmbeddedDriver(undefined);
  if (isAbsolute(place)) return new EmbeddedDriver(resolve(place));
  throw mistake(['url'], 'expected pglite:memory, or pglite: and the absolute path of a folder');
}

class EmbeddedDriver implements Driver {
  readonly address: string;
  readonly singleSession = true;
  #engine: Engine | undefined;
  #channel: Channel | undefined;
  #connection: Connection | undefined;
  #unlock: (() => Promise<void>) | undefined;
  #closed = false;
  /** Connecting and closing take turns. */
  #turn: Promise<unknown> = Promise.resolve();

  /** With no folder, the database lives in memory. */
  constructor(private readonly folder: string | undefined) {
    this.address = `pglite:${folder ?? 'memory'}`;
  }

  connect(defaults: Settings): Promise<Connection> {
    return this.#inTurn(() => this.#connect(defaults)).catch((error: unknown) => {
      if (error instanceof SqlError && error.diagnostic.code !== '08006') throw error;
      const message = `cannot open ${this.address}: ${messageOf(error)}`;
      throw new SqlError({ code: '08001', message });
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    // Killing is always safe, but only a clean stop spares the next start a recovery.
    if (this.#engine?.busy) await this.#engine.kill();
    await this.#inTurn(async () => {
      this.#connection?.close();
      await this.#engine?.run({ kind: 'close' });
      await this.#unlock?.();
      this.#unlock = undefined;
    });
  }

  #inTurn<Result>(action: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(action);
    this.#turn = result.catch(() => undefined);
    return result;
  }

  async #connect(defaults: Settings): Promise<Connection> {
    if (this.#connection?.closed === false) throw new Error('its one session is in use');
    await this.#channel?.settled();
    const stream = new Channel(await this.#runningEngine());
    this.#channel = stream;
    // To cancel is to kill the thread, which a database in memory would not survive.
    const cancel = this.folder === undefined ? undefined : () => stream.cancel();
    const login = { user: 'postgres', database: 'postgres', defaults };
    return (this.#connection = await connectOver({ stream, cancel }, login));
  }

  async #runningEngine(): Promise<Engine> {
    if (this.#closed) throw new Error('the data source is closed');
    if (this.#engine?.alive) return this.#engine;
    if (this.folder !== undefined) this.#unlock ??= await lockFolder(this.folder);
    else if (this.#engine) throw new Error(`its data was lost: ${await this.#engine.ended}`);
    const engine = new Engine(this.folder);
    void engine.ended.then((reason) => this.#channel?.lose(reason));
    return (this.#engine = engine);
  }
}
