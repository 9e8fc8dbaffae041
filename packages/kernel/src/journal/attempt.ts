import { createHash } from 'node:crypto';
import type {
  Completion,
  Counters,
  Dialect,
  Executor,
  JournalDialect,
  JournalStep,
} from '@shardloom/spi';
import type { JournalStore, Lease, Request, RunQuery, Settings } from '@shardloom/spi';
import { drain, SqlError } from '@shardloom/spi';

/** A logical database's record of DDL that has begun and not ended. */
export interface Journal {
  readonly home: string;
  readonly dialect: JournalDialect;
  readonly store: JournalStore;
  readonly server: Settings;
  readonly counters: Counters | undefined;
  /** Entries that were unfinished when last seen, so that the schema is read again after them. */
  readonly watched: Set<string>;
}

export function openJournal(
  { journal: dialect }: Dialect,
  { aside, serverSettings: server }: Executor,
  home: string,
  counters: Counters | undefined,
): Journal | undefined {
  return (
    dialect && {
      home,
      dialect,
      store: dialect.store(aside, home),
      server,
      counters,
      watched: new Set(),
    }
  );
}

export type Voice = (step: JournalStep) => Pick<Request, 'names' | 'restate' | 'onNotice'>;

/**
 * One turn at some tables' DDL. It locks their names on each connection that it sends steps on. A
 * server keeps such a lock until the statement has ended, even if its sender has died, so whoever
 * has all the locks knows that no step is running and that nobody else can start one.
 */
export class Attempt {
  private readonly holding: string[] = [];
  private readonly keptBefore: readonly string[];
  private readonly observers = new Map<string, ReturnType<JournalDialect['observer']>>();

  constructor(
    readonly journal: Journal,
    private readonly lease: Lease,
    private readonly tables: readonly string[],
    private readonly options: { readonly waitSeconds: number | undefined; readonly voice?: Voice },
  ) {
    this.keptBefore = lease.locked;
  }

  /** Home comes first, where attempts queue. */
  async hold(steps: readonly JournalStep[] = []): Promise<void> {
    const { lease, holding, journal } = this;
    const sources = new Set([journal.home, ...steps.map(({ dataSource }) => dataSource)]);
    await lease.connect([...sources]);
    for (const source of sources) {
      if (holding.includes(source)) continue;
      holding.push(source);
      // Should the client leave, a kept connection is closed rather than lent with its locks.
      lease.locked = [...new Set([...this.keptBefore, ...holding])];
      await journal.dialect.lock(this.on(source), this.tables, this.options.waitSeconds);
    }
  }

  async end(): Promise<void> {
    for (const source of this.holding.toReversed())
      await this.journal.dialect.unlock(this.on(source), this.tables);
    this.lease.locked = this.keptBefore;
  }

  /** Does some work with other settings on the connections that it holds. */
  async under<Result>(settings: Settings, work: () => Promise<Result>): Promise<Result> {
    const { lease } = this;
    const before = lease.settings;
    lease.settings = settings;
    try {
      await lease.connect(this.holding);
      return await work();
    } finally {
      lease.settings = before;
    }
  }

  on(dataSource: string): RunQuery {
    return async (sql) => this.lease.query(dataSource, sql);
  }

  async send(step: JournalStep, { quietly = false } = {}): Promise<Completion> {
    const { dataSource, sql, prelude } = step;
    const voice = { ...this.options.voice?.(step), ...(quietly && { onNotice: undefined }) };
    return drain(this.lease.run(dataSource, { sql, prelude, ...voice }));
  }

  observe({ dataSource, change }: JournalStep): Promise<(string | undefined)[]> {
    const { dialect, server } = this.journal;
    const observer =
      this.observers.get(dataSource) ?? dialect.observer(this.on(dataSource), server);
    this.observers.set(dataSource, observer);
    return observer(change);
  }

  async witness(step: JournalStep): Promise<string> {
    return createHash('sha256')
      .update(JSON.stringify(await this.observe(step)))
      .digest('hex');
  }

  /** Whether a step has had an effect since the witness was taken. */
  async hasChanged(step: JournalStep, witness: string): Promise<boolean> {
    this.observers.delete(step.dataSource);
    return (await this.witness(step)) !== witness;
  }

  causeOf(error: unknown): ReturnType<JournalDialect['cause']> {
    if (!(error instanceof SqlError)) throw error;
    return this.journal.dialect.cause(error.diagnostic);
  }
}
