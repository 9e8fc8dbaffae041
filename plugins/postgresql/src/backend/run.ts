import type { ResultColumn, RowBatch, SqlError } from '@shardloom/spi';
import { fromClient, fromServer } from '../wire/codes.ts';
import type { Message } from '../wire/message.ts';
import { readBulkShape } from '../wire/results.ts';
import type { Writer } from '../wire/writer.ts';
import { Answer } from './answer.ts';
import {
  isPlain,
  localTypes,
  writeExecute,
  writeParse,
  writePortal,
  writePrelude,
} from './requests.ts';
import { ResultQueue } from './result-queue.ts';
import type { NamedStatement } from './statement-cache.ts';

/** The statement is gone, or "cached plan must not change result type" in any language. */
const staleStatementCodes = ['26000', '0A000'];

/** A request whose whole result comes in one exchange. */
export class Run extends Answer {
  readonly results = new ResultQueue(this.context.link.resume);
  #statement: NamedStatement | undefined;

  get full(): boolean {
    return this.results.full && this.request.flow !== 'buffer';
  }

  send(out: Writer): void {
    const { request } = this;
    const { sql, reuse } = request;
    if (isPlain(request)) {
      out.begin(fromClient.query).string(sql).end();
      return;
    }
    const types = localTypes(request);
    if (reuse !== undefined) this.#statement = this.context.statements.claim(sql, reuse, types);
    const name = this.#statement?.name ?? '';
    writePrelude(out, request);
    if (this.#statement?.parsed !== true) writeParse(out, name, sql, types);
    writePortal(out, '', name, request);
    writeExecute(out, '', 0);
    out.signal(fromClient.sync);
  }

  abandon(reason: SqlError): void {
    this.results.abandon(reason);
  }

  finish(error: SqlError | undefined): void {
    if (error === undefined) {
      this.results.push(this.completion);
      return;
    }
    const statement = this.#statement;
    if (statement && (!statement.parsed || staleStatementCodes.includes(error.diagnostic.code))) {
      this.context.statements.forget(statement);
    }
    this.results.fail(error);
  }

  protected override onColumns(columns: readonly ResultColumn[]): void {
    this.results.push({ kind: 'columns', columns });
  }

  protected override onRows(batch: RowBatch): void {
    this.results.push(batch);
  }

  protected override onMessage(message: Message): void {
    if (message.type === fromServer.parseComplete) {
      if (this.#statement !== undefined) this.#statement.parsed = true;
    } else if (message.type === fromServer.copyOutResponse) {
      this.results.push({ kind: 'export', shape: readBulkShape(message) });
    } else if (message.type === fromServer.copyInResponse) {
      // The server would wait for data for ever, and has passed over the Sync meanwhile.
      const { link } = this.context;
      link.out.begin(fromClient.copyFail).string('the statement was not run as a load').end();
      if (!isPlain(this.request)) link.out.signal(fromClient.sync);
      link.flushSoon();
    }
  }
}
