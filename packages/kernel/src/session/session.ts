import type { ExecuteOptions, Outcome, Prepared, Session, SessionOptions } from '@shardloom/spi';
import type { Settings, StatementText } from '@shardloom/spi';
import type { Database } from '../database.ts';
import { execute } from '../run/execute.ts';
import { prepare } from '../run/prepare.ts';
import { split } from '../run/text.ts';
import type { Client } from './client.ts';
import { SchemaView } from './schema-view.ts';
import { SessionSettings } from './settings.ts';
import { Transaction } from './transaction.ts';

export async function openSession(database: Database, options: SessionOptions): Promise<Session> {
  const lease = database.executor.lease();
  try {
    const notify = options.onNotice;
    const settings = await SessionSettings.open(database, lease, options.settings);
    const schema = new SchemaView(database.schema, lease);
    const transaction = new Transaction(lease, settings, schema, notify);
    return new ClientSession({
      database,
      lease,
      settings,
      schema,
      transaction,
      notify,
      cancelled: false,
      drewOn: undefined,
    });
  } catch (error) {
    lease.close();
    throw error;
  }
}

class ClientSession implements Session {
  private busy = false;

  constructor(private readonly client: Client) {}

  get transaction(): Session['transaction'] {
    const { state } = this.client.transaction;
    return state === 'batch' ? 'none' : state;
  }

  get transactionsEnded(): number {
    return this.client.transaction.ended;
  }

  get broken(): boolean {
    return this.client.lease.lost;
  }

  get serverSettings(): Settings {
    return this.client.database.executor.serverSettings;
  }

  get settings(): Settings {
    return this.client.settings.state.current;
  }

  split(sql: string): StatementText[] {
    return split(this.client.database.parser, sql);
  }

  prepare(sql: string, parameterTypes: readonly number[]): Promise<Prepared> {
    return prepare(this.client, sql, parameterTypes);
  }

  execute(statement: StatementText, options: ExecuteOptions): Promise<Outcome> {
    this.busy = true;
    return execute(this.client, statement, options);
  }

  async fail(): Promise<void> {
    const { lease, transaction, database } = this.client;
    await lease.interrupt();
    await transaction.fail().catch((error: unknown) => {
      database.logger.warn(
        { err: error },
        'the catalog could not be read after a failed statement',
      );
    });
  }

  endBatch(): Promise<void> | undefined {
    const { transaction } = this.client;
    if (transaction.state === 'batch') return transaction.settle().finally(() => this.rest());
    this.rest();
    return undefined;
  }

  cancel(): void {
    this.client.cancelled = this.busy;
    this.client.lease.cancel();
  }

  async close(): Promise<void> {
    // Once one source has committed the others must too, whether or not anyone waits to hear it.
    const { committing } = this.client.transaction;
    if (committing) this.client.lease.cancel();
    await committing;
    this.client.lease.close();
  }

  private rest(): void {
    this.busy = this.client.cancelled = false;
    this.client.lease.release();
  }
}
