import { messageOf, SqlError } from '@shardloom/spi';
import type { Request } from '@shardloom/spi';
import { ask, listWarnings, ping } from './commands.ts';
import type { Context } from './commands.ts';
import { connectionLost } from './link.ts';
import type { Turn } from './link.ts';

/** What every request goes through: its prelude, its own commands, and what follows a failure. */
export abstract class Exchange implements Turn {
  /** Undoes what it has left in the connection, however it ends. */
  protected cleanUp: string | undefined;
  #cancelled = false;
  /** Those behind it count on a transaction, which is open or which its prelude opens. */
  #transactional = false;

  constructor(
    protected readonly context: Context,
    protected readonly request: Request,
  ) {}

  abstract readonly full: boolean;
  abstract settle(error: SqlError | undefined): void;
  /** Sends its first command after the prelude. */
  protected abstract send(): void;

  start(): void {
    const { prelude } = this.request;
    const hasPrelude = prelude !== undefined && prelude.length > 0;
    this.#transactional = hasPrelude || this.context.link.inTransaction;
    if (hasPrelude) {
      this.after(this.#runPrelude(prelude), () => this.#sendUnlessCancelled());
      return;
    }
    try {
      this.send();
    } catch (error) {
      this.fail(error);
    }
  }

  cancel(): void {
    this.#cancelled = true;
  }

  /** A KILL that lands between two of its commands stops neither. */
  protected checkCancelled(): void {
    if (!this.#cancelled) return;
    const message = 'Query execution was interrupted';
    throw new SqlError({ code: '70100', message, extra: { errno: '1317' } });
  }

  protected after<Value>(step: Promise<Value>, next: (value: Value) => void): void {
    step.then(next).catch((error: unknown) => this.fail(error));
  }

  /** Gives the number that were listed. The statement has succeeded even if listing them fails. */
  protected async passOnWarnings(): Promise<number> {
    const { restate, onNotice } = this.request;
    const warnings = await listWarnings(this.context).catch(() => []);
    for (const warning of warnings) onNotice?.(restate?.(warning) ?? warning);
    return warnings.length;
  }

  /** For when no command is in flight. */
  protected fail(cause: unknown): void {
    const { link } = this.context;
    if (!(cause instanceof SqlError)) {
      link.destroy(connectionLost(messageOf(cause)));
      return;
    }
    // A procedure can open a transaction and then fail, so even without one the server is asked.
    const finish = (): void => {
      const restated = this.request.restate?.(cause.diagnostic);
      link.finish(
        restated ? new SqlError(restated) : cause,
        this.#transactional && !link.inTransaction,
      );
    };
    this.tidily(() => ping(this.context, finish));
  }

  protected tidily(finish: () => void): void {
    const { cleanUp, context } = this;
    if (cleanUp === undefined) {
      finish();
      return;
    }
    this.cleanUp = undefined;
    // A KILL that was meant for the statement may land on this, but only on one attempt.
    const attempt = (): Promise<unknown> => ask(context, cleanUp);
    this.after(attempt().catch(attempt), finish);
  }

  async #runPrelude(prelude: readonly string[]): Promise<void> {
    for (const sql of prelude) await ask(this.context, sql);
  }

  #sendUnlessCancelled(): void {
    this.checkCancelled();
    this.send();
  }
}
