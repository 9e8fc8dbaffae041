import { Deferred, SqlError } from '@shardloom/spi';
import type { Completion, LoadSink } from '@shardloom/spi';
import { fromClient } from '../wire/codes.ts';
import type { Writer } from '../wire/writer.ts';
import { Answer } from './answer.ts';
import { localTypes, writeBind, writeExecute, writeParse, writePrelude } from './requests.ts';

/**
 * COPY FROM STDIN. Data follows the statement without waiting for CopyInResponse: a server that has
 * refused the statement skips everything up to the Sync.
 */
export class Load extends Answer implements LoadSink {
  #state: 'queued' | 'open' | 'ended' = 'queued';
  #abandoned: SqlError | undefined;
  readonly #started = new Deferred();
  readonly #finished = new Deferred<SqlError | undefined>();

  send(out: Writer): void {
    const { request } = this;
    writePrelude(out, request);
    writeParse(out, '', request.sql, localTypes(request));
    writeBind(out, '', '', request);
    writeExecute(out, '', 0);
    this.#state = 'open';
    this.#started.resolve();
    if (this.#abandoned === undefined) this.context.link.hold();
    else this.#writeEnd(this.#abandoned.message);
  }

  async write(chunk: Buffer): Promise<void> {
    const { link } = this.context;
    if (this.#state === 'queued') await this.#started.promise;
    if (this.#state === 'open') {
      link.out.begin(fromClient.copyData).bytes(chunk).end();
      await link.room();
    } else {
      await this.#outcome();
    }
  }

  async end(): Promise<Completion> {
    await this.#started.promise;
    this.#stop(undefined);
    return this.#outcome();
  }

  async abort(reason: string): Promise<void> {
    this.abandon(new SqlError({ code: '57014', message: reason.replaceAll('\0', '') }));
    await this.#finished.promise;
  }

  abandon(reason: SqlError): void {
    this.#abandoned ??= reason;
    this.#stop(reason.message);
  }

  failing(): void {
    this.#stop('the load has failed');
  }

  finish(error: SqlError | undefined): void {
    this.#state = 'ended';
    this.#started.resolve();
    this.#finished.resolve(error);
  }

  async #outcome(): Promise<Completion> {
    const error = await this.#finished.promise;
    if (error !== undefined) throw error;
    return this.completion;
  }

  #stop(failure: string | undefined): void {
    if (this.#state !== 'open') return;
    this.#writeEnd(failure);
    this.context.link.release();
  }

  #writeEnd(failure: string | undefined): void {
    const { link } = this.context;
    this.#state = 'ended';
    if (failure === undefined) link.out.signal(fromClient.copyDone);
    else link.out.begin(fromClient.copyFail).string(failure).end();
    link.out.signal(fromClient.sync);
    link.flushSoon();
  }
}
