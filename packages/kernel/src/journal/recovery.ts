import type { Executor, JournalEntry, Logger } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import type { SharedSchema } from '../schema.ts';
import { Attempt, type Journal } from './attempt.ts';
import { resume, type Ending } from './steps.ts';

const pollMs = 2000;
const longestPauseMs = 600_000;

/** A server takes a moment to notice that a proxy has died, and to release its locks. */
const waitAtStartSeconds = 1;

/** Finishes the DDL that any proxy has left unfinished. */
export class Recovery {
  /** A rejected step may copy a large table each time, so it is tried ever more rarely. */
  private readonly pauses = new Map<string, { readonly ms: number; readonly until: number }>();
  /** What has been logged of each entry. */
  private readonly reported = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly journal: Journal,
    private readonly executor: Executor,
    private readonly logger: Logger,
    private readonly database: string,
  ) {}

  async atStart(): Promise<void> {
    for (const entry of await this.entries()) await this.finish(entry, waitAtStartSeconds);
  }

  /** The tables whose nodes and shell may be out of step for now, in lower case. */
  readonly unsettled = async (): Promise<string[]> =>
    (await this.entries()).flatMap(({ tables }) => tables);

  watch(schema: SharedSchema): void {
    if (this.stopped) return;
    this.timer = setTimeout(() => {
      void this.poll(schema)
        .catch((error: unknown) => this.report('', error))
        .then(() => this.watch(schema));
    }, pollMs).unref();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private async poll(schema: SharedSchema): Promise<void> {
    const { watched, store } = this.journal;
    const gone = new Set(watched);
    for (const entry of await store.list()) {
      watched.add(entry.id);
      const isDue = Date.now() >= (this.pauses.get(entry.id)?.until ?? 0);
      if (isDue && (await this.finish(entry, 0))) gone.add(entry.id);
      else gone.delete(entry.id);
    }
    if (gone.size === 0) return;
    const lease = this.executor.lease();
    await schema.refresh(lease, schema.current.catalog.dataSources).finally(() => lease.close());
    for (const id of gone)
      for (const kept of [watched, this.pauses, this.reported]) kept.delete(id);
  }

  /** A user who may not read the journal can still serve queries. */
  private async entries(): Promise<JournalEntry[]> {
    const entries = await this.journal.store.list().catch((error: unknown) => {
      this.report('', error);
      return [];
    });
    for (const { id } of entries) this.journal.watched.add(id);
    return entries;
  }

  /** Says whether the entry is gone. */
  private async finish({ id, tables }: JournalEntry, waitSeconds: number): Promise<boolean> {
    const lease = this.executor.lease();
    const attempt = new Attempt(this.journal, lease, tables, { waitSeconds });
    let ending: Ending | undefined;
    try {
      // Whoever has the lock is still at work on it.
      const isFree = await attempt.hold().then(
        () => true,
        () => false,
      );
      if (!isFree) return false;
      const claim = await this.journal.store.claim(id);
      ending = claim && (await resume(attempt, claim));
    } catch (error) {
      this.report(id, error);
      return false;
    } finally {
      await attempt.end();
      lease.close();
    }

    const fields = { database: this.database, entry: id, tables };
    if (ending?.kind !== 'stopped') {
      if (ending?.error) this.logger.warn(fields, 'unfinished DDL was rejected, and is given up');
      else if (ending) this.logger.info(fields, 'unfinished DDL is now finished');
      return true;
    }
    this.report(id, ending.error, { tables, dataSource: ending.step?.dataSource });
    if (ending.rejected) {
      const ms = Math.min(2 * (this.pauses.get(id)?.ms ?? pollMs), longestPauseMs);
      this.pauses.set(id, { ms, until: Date.now() + ms });
    }
    return false;
  }

  /** Each cause is logged once, by its code, since a server's message may quote a row. */
  private report(id: string, error: unknown, fields: object = {}): void {
    const cause =
      error instanceof SqlError
        ? { code: error.diagnostic.code, errno: error.diagnostic.extra?.errno }
        : { err: error };
    const said = JSON.stringify(cause);
    if (this.stopped || this.reported.get(id) === said) return;
    this.reported.set(id, said);
    this.logger.warn(
      { database: this.database, entry: id || undefined, ...fields, ...cause },
      id ? 'DDL is unfinished, and will be tried again' : 'cannot look for unfinished DDL',
    );
  }
}
