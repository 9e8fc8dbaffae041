import type { ExecuteOptions, Outcome, Prepared, Process, Session } from '@shardloom/spi';
import type { SessionOptions, SqlError, StatementText } from '@shardloom/spi';
import { cancelled, ForwardingSession, Refusal, withoutLiterals } from '@shardloom/spi';
import type { Administration } from '../statements/administration.ts';
import type { Recognised } from '../statements/grammar.ts';
import type { Gate, Passer } from './gate.ts';

/** These store no rows, or, being DDL, do so in a turn that no change can share. */
const harmless = /^\s*(?:select|show|begin|start|set|use|create|alter|drop)\b/i;
const ending = /^\s*(?:commit|rollback|end|abort)\b/i;

/** Stands before the kernel's session, to answer DistSQL and to keep to the gate. */
export class ControlSession extends ForwardingSession implements Passer {
  writing = false;
  /** The statement, or the keywords of an administrative one. */
  private running: StatementText | string | undefined;
  private since = Date.now();
  private interrupted = false;
  private abandon: ((error: SqlError) => void) | undefined;

  constructor(
    inner: Session,
    private readonly options: SessionOptions,
    private readonly gate: Gate,
    private readonly administration: Administration,
  ) {
    super(inner);
    gate.passers.add(this);
  }

  describe(): Omit<Process, 'node'> {
    const { running, options } = this;
    const idle = this.transaction === 'none' ? 'idle' : 'idle in transaction';
    return {
      id: options.client?.id,
      user: options.user.name,
      address: options.client?.address,
      database: this.database,
      state: running === undefined ? idle : 'active',
      seconds: Math.floor((Date.now() - this.since) / 1000),
      statement: typeof running === 'object' ? withoutLiterals(running) : running,
    };
  }

  override split(sql: string): StatementText[] {
    try {
      return this.inner.split(sql);
    } catch (error) {
      const statements = this.administration.grammar.split(sql, this.inner);
      if (statements) return statements;
      throw error;
    }
  }

  override async prepare(sql: string, parameterTypes: readonly number[]): Promise<Prepared> {
    const recognised = this.administration.grammar.recognise(sql, this.options.user);
    if (!recognised) return this.inner.prepare(sql, parameterTypes);
    const { statement } = this.inner.first(sql);
    return {
      statement,
      parameterTypes: [],
      columns: this.administration.describe(recognised, this),
    };
  }

  override execute(statement: StatementText, options: ExecuteOptions): Promise<Outcome> {
    const { sql } = statement;
    this.since = Date.now();
    const recognised = this.administration.grammar.recognise(sql, this.options.user);
    if (recognised) return this.administer(recognised, options);
    this.running = statement;
    const { state } = this.gate;
    // One that has only read may hold a lock or a connection that a writer waits for.
    const mayFinish = state === 'draining' && (this.writing || this.transaction !== 'none');
    if (state !== 'open' && !mayFinish && !ending.test(sql)) {
      const waiting = this.gate.wait((abandon) => (this.abandon = abandon));
      return waiting.then(() => this.execute(statement, options));
    }
    this.writing ||= !harmless.test(sql) && !ending.test(sql);
    return this.inner.execute(statement, options);
  }

  override endBatch(): Promise<void> | undefined {
    const committing = this.inner.endBatch();
    if (committing) return committing.finally(() => this.rest());
    this.rest();
    return undefined;
  }

  override cancel(): void {
    this.interrupt();
    this.inner.cancel();
  }

  override async close(): Promise<void> {
    this.interrupt();
    await this.inner.close();
    this.gate.passers.delete(this);
  }

  private interrupt(): void {
    this.interrupted = this.running !== undefined;
    this.abandon?.(cancelled());
  }

  private rest(): void {
    if (this.transaction === 'none') this.writing = false;
    this.running = this.abandon = undefined;
    this.interrupted = false;
    this.since = Date.now();
  }

  private async administer(recognised: Recognised, options: ExecuteOptions): Promise<Outcome> {
    this.running = recognised.keywords;
    const stream = await this.administration.run(recognised, options, {
      session: this,
      notify: this.options.onNotice,
      isCancelled: () => this.interrupted,
      beforeChange: async () => {
        if (this.transaction !== 'none')
          throw new Refusal(`${recognised.keywords} inside a transaction`, 'End it first.');
        // What came earlier in the batch must not be what the change waits for.
        await this.inner.endBatch();
        this.writing = false;
      },
    });
    return { kind: 'result', stream };
  }
}
