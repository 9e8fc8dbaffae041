import { Refusal, SqlError } from '@shardloom/spi';
import type { Completion, Diagnostic, Parameter } from '@shardloom/spi';
import { command } from '../wire/codes.ts';
import { divided } from '../wire/pieces.ts';
import { wrongArguments } from '../wire/statements.ts';
import type { Prepared } from '../wire/statements.ts';
import { Answer } from './answer.ts';
import type { AnswerHandler } from './answer.ts';
import { ask, fitsPacket, prepare, writeExecution, writeStatement } from './commands.ts';
import { Exchange } from './exchange.ts';
import { statementKey } from './statement-cache.ts';

const nothingRun: Completion = { kind: 'done', command: '', rows: undefined };

/** Errors that may leave the statement unusable: bad long data, unknown id, failed re-prepare. */
const spoilsStatement = ['1105', '1210', '1243', '1615'];

/** Runs a request's statement, as text or prepared. */
export abstract class Execution extends Exchange implements AnswerHandler {
  protected completion = nothingRun;
  #key: string | undefined;
  #declinedFile = false;

  onFileRequest(): boolean {
    this.#declinedFile = true;
    return false;
  }

  onEnd(completion: Completion, warnings: number): void {
    const { link } = this.context;
    this.completion = completion;
    if (this.#declinedFile) {
      this.fail(
        new Refusal(
          'a statement that asks for a local file here',
          'Send LOAD DATA LOCAL as a statement of its own.',
        ),
      );
    } else if (warnings === 0 || this.request.onNotice === undefined) {
      this.tidily(() => link.finish(undefined));
    } else {
      this.after(this.passOnWarnings(), (listed) => {
        this.completion = {
          ...completion,
          warnings,
          unlisted: warnings > listed ? warnings - listed : undefined,
        };
        this.tidily(() => link.finish(undefined));
      });
    }
  }

  onError(diagnostic: Diagnostic): void {
    if (this.#key !== undefined && spoilsStatement.includes(diagnostic.extra?.errno ?? '')) {
      this.context.statements.forget(this.#key);
    }
    this.fail(new SqlError(diagnostic));
  }

  protected send(): void {
    const { context, request } = this;
    const parts = fitsPacket(context, request.sql) ? undefined : divided(request.sql);
    if (!parts) {
      this.#send(request.sql);
      return;
    }
    this.cleanUp = parts.afterwards;
    this.after(this.#sendAhead(parts.ahead), () => this.#send(parts.sql));
  }

  async #sendAhead(statements: readonly string[]): Promise<void> {
    for (const sql of statements) {
      await ask(this.context, sql);
      this.checkCancelled();
    }
  }

  #send(sql: string): void {
    const { context } = this;
    const { parameters, reuse } = this.request;
    if (sql === '') {
      context.link.finish(undefined);
    } else if (parameters === undefined) {
      writeStatement(context, command.query, sql);
      this.#listen();
    } else {
      if (reuse !== undefined)
        this.#key = statementKey(sql, reuse, context.assumed.mode, parameters);
      const kept = this.#key === undefined ? undefined : context.statements.get(this.#key);
      if (kept !== undefined) this.#execute(kept, parameters);
      else this.after(prepare(context, sql), (made) => this.#executeFirst(made, parameters));
    }
  }

  #executeFirst(
    { id, columnCount, parameterCount }: Prepared,
    parameters: readonly Parameter[],
  ): void {
    const { link, statements } = this.context;
    const statement = { id, columnCount, parameterCount, warnings: 0 };
    // MySQL fixes a user variable's type when it prepares, and the next client's may differ.
    const key = this.request.sql.includes('@') || this.cleanUp ? undefined : this.#key;
    if (key === undefined || !statements.keep(key, statement)) link.closeStatement(id);
    this.checkCancelled();
    this.#execute(statement, parameters);
  }

  #execute({ id, parameterCount }: Prepared, parameters: readonly Parameter[]): void {
    if (parameters.length !== parameterCount) {
      throw wrongArguments(`${parameters.length} values for ${parameterCount} parameters`);
    }
    writeExecution(this.context, id, parameters);
    this.#listen();
  }

  #listen(): void {
    const { link, assumed } = this.context;
    link.send(new Answer(link, this, assumed.results));
  }
}
