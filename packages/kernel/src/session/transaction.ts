import type { TransactionControl } from '@shardloom/ast';
import type { Diagnostic, Lease } from '@shardloom/spi';
import { Refusal, SqlError } from '@shardloom/spi';
import { restater } from '../run/diagnostics.ts';
import { Cursors } from './cursors.ts';
import type { SchemaView } from './schema-view.ts';
import type { SessionSettings, SettingsState } from './settings.ts';

/** A statement that a source must run if it joins the transaction later. */
type Step = { readonly sql: string } & (
  | { readonly kind: 'mode' | 'constraints' }
  | {
      readonly kind: 'savepoint';
      readonly name: string;
      readonly settings: SettingsState;
      readonly cursors: number;
    }
);

/** A client's transaction. BEGIN reaches a source only with the first statement that needs it. */
export class Transaction {
  /** `batch` is one that the client did not ask for, which ends with its statement or batch. */
  state: 'none' | 'batch' | 'open' | 'failed' = 'none';
  ended = 0;
  /** Set while a commit is under way. It never rejects. */
  committing: Promise<unknown> | undefined;
  readonly cursors = new Cursors();
  /** When it began by the clock of its first source, once that has been asked. */
  time: number | undefined;
  private steps: readonly Step[] = [];
  private settingsBefore: SettingsState;

  constructor(
    private readonly lease: Lease,
    private readonly settings: SessionSettings,
    private readonly schema: SchemaView,
    private readonly notify: (notice: Diagnostic) => void,
  ) {
    this.settingsBefore = settings.state;
  }

  requireUsable(): void {
    if (this.state !== 'failed') return;
    throw new SqlError({
      code: '25P02',
      message: 'current transaction is aborted, commands ignored until end of transaction block',
    });
  }

  /** Makes sure that there is a transaction, for work that has to succeed or fail as a whole. */
  ensure(): void {
    if (this.state === 'none') this.begin('batch', [{ kind: 'mode', sql: 'BEGIN' }]);
  }

  /** Runs a control statement, and returns the name of the command that it turned out to be. */
  async control(statement: TransactionControl, sql: string): Promise<string> {
    switch (statement.action) {
      case 'begin':
        this.requireUsable();
        if (this.state === 'open') this.warn('25001', 'there is already a transaction in progress');
        if (this.state === 'none') this.begin('open', [{ kind: 'mode', sql }]);
        else await this.add({ kind: 'mode', sql });
        this.state = 'open';
        return statement.form === 'start' ? 'START TRANSACTION' : 'BEGIN';
      case 'commit':
      case 'rollback':
        return this.end(statement.action, statement.chain);
      case 'setTransaction':
        await this.setMode('mode', sql, 'SET TRANSACTION');
        return 'SET';
      case 'setConstraints':
        if (!statement.all) {
          throw new Refusal('SET CONSTRAINTS by name: each shard has names of its own', 'Use ALL.');
        }
        await this.setMode('constraints', sql, 'SET CONSTRAINTS');
        return 'SET CONSTRAINTS';
      case 'savepoint':
        this.requireExplicit('SAVEPOINT');
        this.requireUsable();
        await this.add({
          kind: 'savepoint',
          sql,
          name: statement.name.name,
          settings: this.settings.state,
          cursors: this.cursors.opened,
        });
        return 'SAVEPOINT';
      case 'release': {
        this.requireExplicit('RELEASE SAVEPOINT');
        this.requireUsable();
        const { index } = this.savepoint(statement.name.name);
        await this.lease.runOnEnlisted(sql);
        this.record(this.steps.filter((step, at) => at < index || step.kind !== 'savepoint'));
        return 'RELEASE';
      }
      case 'rollbackTo': {
        this.requireExplicit('ROLLBACK TO SAVEPOINT');
        const { index, settings, cursors } = this.savepoint(statement.name.name);
        this.cursors.closeSince(cursors);
        await this.lease.runOnEnlisted(sql);
        this.record(this.steps.slice(0, index + 1));
        this.settings.restore(settings);
        this.schema.noteChange([]);
        this.state = 'open';
        return 'ROLLBACK';
      }
    }
  }

  async setMode(kind: 'mode' | 'constraints', sql: string, name: string): Promise<void> {
    this.requireUsable();
    if (this.state === 'none') this.warn('25P01', `${name} can only be used in transaction blocks`);
    else await this.add({ kind, sql });
  }

  /** After an error, a transaction of the client's own waits to be rolled back. */
  async fail(): Promise<void> {
    if (this.state === 'batch') await this.rollback();
    else if (this.state === 'open') this.state = 'failed';
    else if (this.state === 'none') await this.schema.publish();
  }

  /** Ends a transaction that lasts only for its batch. */
  async settle(): Promise<void> {
    if (this.state === 'batch') await this.commit();
    else if (this.state === 'none') await this.schema.publish();
  }

  private async end(action: 'commit' | 'rollback', chain: boolean): Promise<string> {
    if (chain) this.requireExplicit(`${action.toUpperCase()} AND CHAIN`);
    if (this.state === 'none' || this.state === 'batch') {
      this.warn('25P01', 'there is no transaction in progress');
    }
    const modes = this.steps.filter(({ kind }) => kind === 'mode');
    const committing = action === 'commit' && this.state !== 'failed';
    if (this.state !== 'none') await (committing ? this.commit() : this.rollback());
    if (chain) this.begin('open', modes);
    return committing ? 'COMMIT' : 'ROLLBACK';
  }

  private begin(state: 'batch' | 'open', steps: readonly Step[]): void {
    this.state = state;
    this.settingsBefore = this.settings.state;
    this.record(steps);
  }

  private commit(): Promise<void> {
    const work = this.commitAndPublish().finally(() => (this.committing = undefined));
    this.committing = Promise.allSettled([work]);
    return work;
  }

  private async commitAndPublish(): Promise<void> {
    const { durable } = this.settings.state;
    this.leave();
    await this.lease.commit().catch((error: unknown) => {
      // Deferred constraints are checked now, and a shard reports them under its own names.
      const restate = restater(this.schema.latestCatalog, '', '');
      throw error instanceof SqlError ? new SqlError(restate(error.diagnostic)) : error;
    });
    this.settings.restore({ current: durable, durable });
    await this.schema.publish();
  }

  private async rollback(): Promise<void> {
    this.leave();
    this.schema.discard();
    await this.lease.rollback();
  }

  private leave(): void {
    this.state = 'none';
    this.ended++;
    this.time = undefined;
    this.cursors.closeSince(0);
    this.settings.restore(this.settingsBefore);
  }

  private async add(step: Step): Promise<void> {
    await this.lease.runOnEnlisted(step.sql);
    this.record([...this.steps, step]);
  }

  private record(steps: readonly Step[]): void {
    this.steps = steps;
    this.lease.enlistment = steps.map(({ sql }) => sql);
  }

  private savepoint(name: string): { index: number; settings: SettingsState; cursors: number } {
    const index = this.steps.findLastIndex(
      (step) => step.kind === 'savepoint' && step.name === name,
    );
    const step = this.steps[index];
    if (step?.kind === 'savepoint') return { ...step, index };
    throw new SqlError({ code: '3B001', message: `savepoint "${name}" does not exist` });
  }

  private requireExplicit(name: string): void {
    if (this.state === 'open' || this.state === 'failed') return;
    throw new SqlError({
      code: '25P01',
      message: `${name} can only be used in transaction blocks`,
    });
  }

  private warn(code: string, message: string): void {
    this.notify({ severity: 'WARNING', code, message });
  }
}
