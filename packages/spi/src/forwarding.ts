import type { Settings } from './backend.ts';
import type { ExecuteOptions, Outcome, Prepared, Session, StatementText } from './session.ts';

/** Passes everything on. A session that stands in front of another overrides what concerns it. */
export class ForwardingSession implements Session {
  constructor(protected inner: Session) {}

  get transaction(): Session['transaction'] {
    return this.inner.transaction;
  }

  get transactionsEnded(): number {
    return this.inner.transactionsEnded;
  }

  get broken(): boolean {
    return this.inner.broken;
  }

  get serverSettings(): Settings {
    return this.inner.serverSettings;
  }

  get settings(): Settings {
    return this.inner.settings;
  }

  get database(): string | undefined {
    return this.inner.database;
  }

  get databases(): readonly string[] {
    return this.inner.databases;
  }

  use(database: string): void {
    this.inner.use(database);
  }

  split(sql: string): StatementText[] {
    return this.inner.split(sql);
  }

  first(sql: string): ReturnType<Session['first']> {
    return this.inner.first(sql);
  }

  prepare(sql: string, parameterTypes: readonly number[]): Promise<Prepared> {
    return this.inner.prepare(sql, parameterTypes);
  }

  execute(statement: StatementText, options: ExecuteOptions): Promise<Outcome> {
    return this.inner.execute(statement, options);
  }

  fail(): Promise<void> {
    return this.inner.fail();
  }

  endBatch(): Promise<void> | undefined {
    return this.inner.endBatch();
  }

  cancel(): void {
    this.inner.cancel();
  }

  close(): Promise<void> {
    return this.inner.close();
  }
}
