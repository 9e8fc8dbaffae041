import type { ExecuteOptions, LoadSink, Outcome, Prepared, ResultStream } from '@shardloom/spi';
import type { Session, StatementText } from '@shardloom/spi';
import { ForwardingSession } from '@shardloom/spi';
import type { Caller, StatementRecord } from './record.ts';
import type { Recorder } from './recorder.ts';
import { failureOf, watched } from './watch.ts';

/** Gives each statement a record, which ends with the last of its result. */
export class ObservedSession extends ForwardingSession {
  constructor(
    inner: Session,
    private readonly recorder: Recorder,
    private readonly caller: Caller,
    private readonly everyone: Set<ObservedSession>,
  ) {
    super(inner);
    everyone.add(this);
  }

  get state(): 'active' | 'idle' | 'idle_in_transaction' {
    if (this.recorder.record) return 'active';
    return this.transaction === 'none' ? 'idle' : 'idle_in_transaction';
  }

  override async prepare(sql: string, parameterTypes: readonly number[]): Promise<Prepared> {
    const record = this.#begin(undefined, true);
    try {
      const prepared = await this.inner.prepare(sql, parameterTypes);
      record.text = prepared.statement;
      this.recorder.finish(record);
      return prepared;
    } catch (error) {
      return this.#fail(record, error);
    }
  }

  override async execute(statement: StatementText, options: ExecuteOptions): Promise<Outcome> {
    const record = this.#begin(statement, false);
    try {
      const outcome = await this.inner.execute(statement, options);
      if (outcome.kind === 'result')
        return { ...outcome, stream: this.#result(record, outcome.stream) };
      if (outcome.kind === 'load') return { ...outcome, sink: this.#load(record, outcome.sink) };
      this.recorder.finish(record);
      return outcome;
    } catch (error) {
      return this.#fail(record, error);
    }
  }

  override fail(): Promise<void> {
    this.#abandon();
    return this.inner.fail();
  }

  override close(): Promise<void> {
    this.#abandon();
    this.everyone.delete(this);
    return this.inner.close();
  }

  #begin(text: StatementText | undefined, preparing: boolean): StatementRecord {
    const record: StatementRecord = {
      caller: this.caller,
      text,
      preparing,
      database: this.database ?? '',
      tier: 'other',
      units: 0,
      rows: 0,
      planned: false,
      steps: [],
      start: performance.now(),
      stop: undefined,
      failure: undefined,
    };
    this.recorder.turnTo(record);
    return record;
  }

  #result(record: StatementRecord, stream: ResultStream): ResultStream {
    const { recorder } = this;
    const own = watched(stream, record, (failure) => recorder.finish(record, failure));
    return {
      ...own,
      read() {
        if (record.stop === undefined) recorder.turnTo(record);
        return own.read();
      },
    };
  }

  #load(record: StatementRecord, sink: LoadSink): LoadSink {
    const fail = (error: unknown): never => this.#fail(record, error);
    return {
      write: (chunk) => sink.write(chunk).catch(fail),
      end: async () => {
        const completion = await sink.end().catch(fail);
        record.rows = completion.rows ?? 0;
        this.recorder.finish(record);
        return completion;
      },
      abort: (reason) => {
        this.#abandon();
        return sink.abort(reason);
      },
    };
  }

  #fail(record: StatementRecord, error: unknown): never {
    this.recorder.finish(record, failureOf(error));
    throw error;
  }

  #abandon(): void {
    const { record } = this.recorder;
    if (record) this.recorder.finish(record, 'abandoned');
  }
}
