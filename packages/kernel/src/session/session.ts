import type { ExecuteOptions, Outcome, Prepared, Session, SessionOptions } from '@shardloom/spi';
import type { Settings, SqlParser, StatementText } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { cached } from '../compile/compile.ts';
import type { Compiled, Elsewhere } from '../compile/compiled.ts';
import { planLongInsert } from '../compile/long-insert.ts';
import type { Database } from '../database.ts';
import { runDetoured, steerToDescribe } from '../detour/run.ts';
import { execute } from '../run/execute.ts';
import { prepare } from '../run/prepare.ts';
import { compileChecked } from '../run/second-opinion.ts';
import { first, reread, split } from '../run/text.ts';
import { Access } from './access.ts';
import { createClient, type Client } from './client.ts';
import { followed, keepUp, moved, Outdated, routesAlike, staysBehind } from './moving.ts';
import { acceptGreeting } from './settings.ts';

export async function openSession(
  databases: ReadonlyMap<string, Database>,
  options: SessionOptions,
): Promise<ClientSession> {
  const access = new Access(databases, options.user);
  const database = access.choose(options.database);
  const lease = database.executor.lease();
  try {
    const initial = await acceptGreeting(database, lease, options.settings);
    return new ClientSession(
      createClient(database, lease, initial, {
        access,
        notify: options.onNotice,
        probe: options.probe,
      }),
    );
  } catch (error) {
    lease.close();
    throw error;
  }
}

export class ClientSession implements Session {
  private busy = false;

  constructor(private client: Client) {}

  get transaction(): Session['transaction'] {
    const { state } = this.client.transaction;
    return state === 'batch' ? 'none' : state;
  }

  get transactionsEnded(): number {
    return this.client.transaction.ended;
  }

  get broken(): boolean {
    return this.client.lease.lost || this.client.transaction.lost;
  }

  get serverSettings(): Settings {
    return this.client.database.executor.serverSettings;
  }

  get settings(): Settings {
    return this.client.settings.state.current;
  }

  get database(): string | undefined {
    return this.client.access.current;
  }

  get databases(): readonly string[] {
    return this.client.access.permitted;
  }

  /** It is in a database that has been retired, and holds something there. */
  get lingers(): boolean {
    return this.client.database.standing.retired && staysBehind(this.client);
  }

  use(database: string | undefined): void {
    this.client.access.choose(database);
  }

  split(sql: string): StatementText[] {
    return split(this.client.settings.parser, sql);
  }

  first(sql: string): ReturnType<Session['first']> {
    return first(this.client.settings.parser, sql);
  }

  async prepare(sql: string, parameterTypes: readonly number[]): Promise<Prepared> {
    const [statement, another] = this.split(sql);
    if (!statement || another) {
      throw new SqlError({
        code: '42601',
        message: 'cannot insert multiple commands into a prepared statement',
      });
    }
    if (this.client.database.standing.retired) this.become(followed(this.client));
    const compiled = await this.compileToPrepare(statement);
    const { access, settings } = this.client;
    const preparedWith = { database: access.current, parser: settings.parser };
    return prepare(this.client, compiled, { ...statement, preparedWith }, parameterTypes);
  }

  execute(statement: StatementText, options: ExecuteOptions): Promise<Outcome> {
    this.busy = true;
    return this.client.database.standing.retired
      ? this.executeAnew(statement, options)
      : this.executeHere(statement, options);
  }

  private executeHere(statement: StatementText, options: ExecuteOptions): Promise<Outcome> {
    this.client.censor = undefined;
    const { access, settings, transaction } = this.client;
    settings.beginStatement(options.continues);
    if (transaction.state === 'batch') transaction.holdUnderLocks();
    const { preparedWith } = statement;
    if (preparedWith) {
      access.current = preparedWith.database;
      if (preparedWith.parser !== settings.parser)
        return this.executeReread(statement, preparedWith.parser, options);
    }
    const { detour } = this.client;
    if (!detour) return this.run(statement, options);
    return runDetoured(this.client, detour, statement, options, () => this.run(statement, options));
  }

  async fail(): Promise<void> {
    const { lease, transaction, database } = this.client;
    await lease.interrupt();
    await this.client.afterFailure?.().catch(() => undefined);
    await transaction.fail().catch((error: unknown) => {
      database.logger.warn(
        { err: error },
        'the catalog could not be read after a failed statement',
      );
    });
  }

  endBatch(): Promise<void> | undefined {
    const { transaction } = this.client;
    const ending =
      transaction.state === 'batch' ? transaction.settle() : transaction.followServers();
    return ending ? ending.finally(() => this.keepAndRest()) : this.keepAndRest();
  }

  cancel(): void {
    this.client.cancelled = this.busy;
    this.client.lease.cancel();
  }

  async close(): Promise<void> {
    this.client.closed = true;
    // Once one source has committed the others must too, whether or not anyone waits to hear it.
    const { committing } = this.client.transaction;
    if (committing) this.client.lease.cancel();
    await committing;
    this.client.transaction.cursors.close(undefined);
    this.client.lease.close();
    this.client.transaction.schema.discard();
    for (const done of this.client.whenDone.splice(0)) done();
  }

  private async executeReread(
    statement: StatementText,
    before: SqlParser,
    options: ExecuteOptions,
  ): Promise<Outcome> {
    return this.execute(reread(statement, before, this.client.settings.parser), options);
  }

  private run(text: StatementText, options: ExecuteOptions): Promise<Outcome> {
    const known = cached(this.client, text);
    if (known) return execute(this.client, known, text, options);
    return this.compileToRun(text, options).then((compiled) => {
      if (compiled.kind !== 'elsewhere') {
        const running = execute(this.client, compiled, text, options);
        return running.catch((error: unknown) => this.retry(error, text, options));
      }
      this.moveTo(compiled.database);
      return this.execute(text, options);
    });
  }

  private async compileToRun(
    text: StatementText,
    options: ExecuteOptions,
  ): Promise<Compiled | Elsewhere> {
    const { client } = this;
    return (await planLongInsert(client, text, options)) ?? compileChecked(client, text);
  }

  private async compileToPrepare(text: StatementText): Promise<Compiled> {
    const { client } = this;
    if (client.detour) await steerToDescribe(client, client.detour, text);
    const compiled = cached(client, text) ?? (await compileChecked(client, text));
    if (compiled.kind !== 'elsewhere') return compiled;
    this.moveTo(compiled.database);
    return this.compileToPrepare(text);
  }

  /** Takes the client to the logical database that a statement is about. */
  private moveTo(database: Database): void {
    this.become(moved(this.client, database));
  }

  private become(client: Client): void {
    if (this.client.closed) client.lease.close();
    client.closed = this.client.closed === true;
    this.client = client;
  }

  /** For a client whose database has been configured anew. */
  private async executeAnew(statement: StatementText, options: ExecuteOptions): Promise<Outcome> {
    this.become(followed(this.client));
    const { client } = this;
    if (!client.database.standing.retired) return this.executeHere(statement, options);
    if (routesAlike(client)) keepUp(client);
    else {
      const [ast] = client.settings.parser.parse(statement.sql).statements;
      if (ast && ast.kind !== 'transaction') throw this.outdated();
    }
    return this.executeHere(statement, options);
  }

  /** DDL has waited for its turn, and the rules have changed meanwhile. */
  private retry(error: unknown, text: StatementText, options: ExecuteOptions): Promise<Outcome> {
    if (!(error instanceof Outdated)) throw error;
    this.become(followed(this.client));
    if (this.client.database.standing.retired) throw this.outdated();
    return this.execute(text, options);
  }

  private outdated(): SqlError {
    const error = new Outdated(this.client);
    this.client.transaction.noteError(error.diagnostic.code);
    return error;
  }

  private keepAndRest(): Promise<void> | undefined {
    const { lease, drawn } = this.client;
    const keeping = lease.enlistment ? undefined : drawn.keep();
    if (keeping) return keeping.then(() => this.rest());
    this.rest();
    return undefined;
  }

  private rest(): void {
    const { client } = this;
    this.busy = client.cancelled = false;
    client.afterFailure = undefined;
    while (client.whenDone.length > 0) client.whenDone.pop()?.();
    client.access.current = client.access.chosen;
    client.transaction.rest();
    client.settings.endOverrides();
    client.lease.release();
  }
}
