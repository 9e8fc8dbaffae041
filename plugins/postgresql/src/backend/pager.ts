import type { Request, ResultColumn, RowBatch, SqlError } from '@shardloom/spi';
import { fromClient, fromServer, target } from '../wire/codes.ts';
import type { Message } from '../wire/message.ts';
import type { Writer } from '../wire/writer.ts';
import { Answer } from './answer.ts';
import type { Context } from './answer.ts';
import { localTypes, writeExecute, writeParse, writePortal, writePrelude } from './requests.ts';
import { readAhead, ResultQueue } from './result-queue.ts';

const firstPageRows = 64;
/** A few narrow rows at the start say little about the rest, so pages grow by steps. */
const maxGrowth = 8;

/** A query read through a named portal. It is submitted anew for each page. */
export class Pager extends Answer {
  readonly results = new ResultQueue(() => this.advance());
  #opened = false;
  #suspended = false;
  #pageRows = firstPageRows;
  #pageBytes = 0;
  #total = 0;

  /** `resting` holds the connection's pagers that are between pages. */
  constructor(
    context: Context,
    request: Request,
    private readonly portal: string,
    private readonly resting: Set<Pager>,
  ) {
    super(context, request);
  }

  send(out: Writer): void {
    const { request, portal } = this;
    if (!this.#opened) {
      writePrelude(out, request);
      writeParse(out, '', request.sql, localTypes(request));
      writePortal(out, portal, '', request);
    }
    this.#opened = true;
    this.#suspended = false;
    this.#pageBytes = 0;
    writeExecute(out, portal, this.#pageRows);
    out.signal(fromClient.sync);
  }

  /**
   * Fetches a page if there is room for one. It waits for an idle connection, because a request
   * ahead could end the transaction, and asking for a lost portal would then spoil the next one.
   */
  advance(): void {
    const { link } = this.context;
    if (this.results.closed) {
      if (this.resting.delete(this)) this.#closePortal();
    } else if (link.idle && !this.results.full && this.resting.delete(this)) {
      link.submit(this);
    }
  }

  abandon(reason: SqlError): void {
    this.results.abandon(reason);
  }

  finish(error: SqlError | undefined): void {
    if (error === undefined && this.#suspended) {
      const growth = Math.min(maxGrowth, readAhead / this.#pageBytes);
      this.#pageRows = Math.ceil(this.#pageRows * growth);
      this.resting.add(this);
      return;
    }
    this.#closePortal();
    if (error !== undefined) this.results.fail(error);
    else if (this.completion.rows === undefined) this.results.push(this.completion);
    else this.results.push({ ...this.completion, rows: this.#total });
  }

  protected override onColumns(columns: readonly ResultColumn[]): void {
    this.results.push({ kind: 'columns', columns });
  }

  protected override onRows(batch: RowBatch): void {
    this.#total += batch.count;
    this.#pageBytes += batch.bytes.length;
    this.results.push(batch);
  }

  protected override onMessage(message: Message): void {
    if (message.type === fromServer.portalSuspended) this.#suspended = true;
  }

  #closePortal(): void {
    this.context.link.closeLater(target.portal, this.portal);
  }
}
