import type { ExecuteOptions, Outcome, Prepared, Session, StatementText } from '@shardloom/spi';
import { cancelled, ForwardingSession, redefined, SqlError } from '@shardloom/spi';
import { schemaNamed, type MountedSchema, type Mounts } from './mounts.ts';
import { recognise, type Recognised } from './recognise.ts';
import { constantRows, resultOf } from './result.ts';
import { describe, run, type Promised } from './run.ts';

/** Takes the statements that concern sources, and leaves all else to the session underneath. */
export class MountedSession extends ForwardingSession {
  /** A statement without one of these words is not even parsed. */
  private readonly words: RegExp;
  private readonly promises = new WeakMap<StatementText, Promised>();
  /** Stops all that is being read for this client. */
  private readers = new AbortController();
  private current: MountedSchema | undefined;

  constructor(
    private readonly mounts: Mounts,
    inner: Session,
    private readonly alone: boolean,
  ) {
    super(inner);
    const names = mounts.schemas.map(({ name }) => name.replace(/[^\p{L}\p{N}_]/gu, '.'));
    const catalog = names.length > 0 ? ['information_schema', 'pg_tables'] : [];
    const words = [...names, ...catalog].map((word) => `(?<!\\w)${word}(?!\\w)`);
    this.words = new RegExp(['ENGINE\\s?=[^*]{1,200}\\*/', ...words].join('|'), 'i');
  }

  override get database(): string | undefined {
    return this.current?.name ?? this.inner.database;
  }

  /** Where schemas are databases, each source is one. */
  override get databases(): readonly string[] {
    const { schemas, dialect } = this.mounts;
    const own = this.inner.databases;
    return schemas.length > 0 && dialect.databases && this.isInside
      ? [...own, ...schemas.map(({ name }) => name)]
      : own;
  }

  private get isInside(): boolean {
    const { database, databases } = this.inner;
    return (
      database === this.mounts.database ||
      (database === undefined && databases.includes(this.mounts.database))
    );
  }

  override use(database: string): void {
    const source =
      this.isInside && !this.inner.databases.includes(database)
        ? schemaNamed(this.mounts, database)
        : undefined;
    this.inner.use(source ? this.mounts.database : database);
    this.current = source;
  }

  override async prepare(sql: string, parameterTypes: readonly number[]): Promise<Prepared> {
    const [text, another] = this.mayConcern(sql) ? this.inner.split(sql) : [];
    const found = text && !another ? await this.recognise(text) : undefined;
    if (!text || !found) return this.inner.prepare(sql, parameterTypes);
    if (found.listing) return { statement: text, parameterTypes, columns: undefined };
    const [prepared, promised] = await describe(
      found.statement,
      found.manner,
      text,
      parameterTypes,
    );
    if (promised) this.promises.set(prepared.statement, promised);
    return prepared;
  }

  override execute(text: StatementText, options: ExecuteOptions): Promise<Outcome> {
    if (!this.mayConcern(text.sql)) return this.inner.execute(text, options);
    return this.attempt(text, options).catch((error: unknown) => {
      // A client that has been told the columns has to prepare the statement again.
      const again = error instanceof SqlError && error.diagnostic.code === redefined;
      if (!again || this.promises.has(text) || /\binsert\b/i.test(text.sql)) throw error;
      return this.attempt(text, options);
    });
  }

  override fail(): Promise<void> {
    this.stop();
    return this.inner.fail();
  }

  override cancel(): void {
    this.stop();
    this.inner.cancel();
  }

  override close(): Promise<void> {
    this.stop();
    return this.inner.close();
  }

  private mayConcern(sql: string): boolean {
    const mentioned = this.alone || this.current !== undefined || this.words.test(sql);
    return mentioned && this.isInside && this.inner.transaction !== 'failed';
  }

  private recognise(text: StatementText): Promise<Recognised | undefined> {
    return recognise(
      { mounts: this.mounts, session: this.inner, alone: this.alone, current: this.current },
      text,
    );
  }

  private async attempt(text: StatementText, options: ExecuteOptions): Promise<Outcome> {
    const { signal } = this.readers;
    const found = await this.recognise(text);
    if (!found) return this.inner.execute(text, options);
    const { sources } = this.mounts.dialect;
    const constants = (options.parameters ?? []).map((parameter) =>
      sources.parameter(parameter, this.inner),
    );
    const running = {
      ...found.statement,
      options,
      constants,
      signal,
      onProgress: options.onProgress,
    };
    if (!found.listing) return run(running, found.manner, text, this.promises.get(text));
    return {
      kind: 'result',
      stream: await resultOf(running, constantRows(found.listing.names, found.listing.rows)),
    };
  }

  private stop(): void {
    this.readers.abort(cancelled());
    this.readers = new AbortController();
  }
}
