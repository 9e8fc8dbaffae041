import type { Dialect, Lease, Probe } from '@shardloom/spi';
import { allFinished, SqlError } from '@shardloom/spi';
import { Cursors } from './cursors.ts';
import type { SchemaChanges } from './schema-view.ts';
import type { SessionSettings, SettingsState } from './settings.ts';
import { plainBegin, Steps, type Mode, type Savepoint, type Step } from './steps.ts';

const impliedBegin: Mode = { ...plainBegin, begins: { implied: true } };

export const ownSavepoint = 'shardloom_statement';
const statementSavepoint = `SAVEPOINT ${ownSavepoint}`;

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
  steps = new Steps();
  /** Modes that were set ahead of it, for the next transaction alone. */
  ahead: readonly Mode[] = [];
  /** Those of them that it took, until a statement of it has failed at work on a table. */
  private unspent: readonly Mode[] = [];
  /** A server has said that it rolled its part back. */
  private doomed = false;
  /** It was lost with a connection, and the client would go on as if it were not. */
  lost = false;
  /** Why a failed transaction could not keep its savepoints. */
  private ruin: Error | undefined;
  private settingsBefore: SettingsState;
  private readonly blocks: boolean;

  constructor(
    private readonly dialect: Dialect,
    private readonly lease: Lease,
    private readonly settings: SessionSettings,
    public schema: SchemaChanges,
    private readonly probe?: Probe,
  ) {
    this.settingsBefore = settings.state;
    this.blocks = dialect.transactions === 'blocks';
  }

  requireUsable(): void {
    if (this.state !== 'failed') return;
    throw new SqlError({
      code: '25P02',
      message: 'current transaction is aborted, commands ignored until end of transaction block',
    });
  }

  /** Makes sure that there is a transaction, for work that has to succeed or fail as a whole. */
  ensure(state: 'batch' | 'open' = 'batch'): void {
    if (this.state !== 'none') return;
    const opening = this.settings.autocommit ? plainBegin : impliedBegin;
    this.begin(state, this.holdUnderLocks() ? [] : [opening]);
  }

  /** BEGIN would release the client's table locks, so under them each statement turns autocommit off. */
  holdUnderLocks(): boolean {
    const { autocommit } = this.dialect.settings.roles;
    if (this.lease.locked.length === 0 || autocommit === undefined) return false;
    this.settings.override(autocommit, '0');
    return true;
  }

  setAhead(mode: Mode): void {
    this.ahead = [...this.ahead.filter(({ sql }) => sql !== mode.sql), mode];
  }

  /** Comes before any statement on a table, which may begin a transaction by itself. */
  touch(): void {
    if (!this.settings.autocommit) this.ensure('open');
    else if (this.ahead.length > 0) this.ensure();
  }

  /** Comes before a statement that writes in several steps, so that a failure can undo them all. */
  atomically(): Promise<void> | undefined {
    this.ensure();
    if (this.blocks || this.state !== 'open' || this.steps.last?.kind === 'statement')
      return undefined;
    return this.add({ kind: 'statement', sql: statementSavepoint });
  }

  /** Hears the SQLSTATE of a statement that a server has failed. */
  noteError(code: string): void {
    // This one means that the server has given up its transaction.
    if (code === '40001' && this.state === 'open') this.doomed = true;
    // These classes are found before any table is opened.
    if (!/^(42|25|3D)/.test(code)) this.unspent = [];
  }

  /** Undoes as much as the error would have undone on one database. */
  async fail(): Promise<void> {
    if (this.state === 'batch') await this.failBatch();
    else if (this.state === 'none') await this.schema.publish();
    else if (!this.blocks) await this.failStatement();
    else if (this.state === 'open') await this.failBlock();
  }

  /** Ends a transaction that lasts only for its batch. */
  async settle(): Promise<void> {
    if (this.state === 'batch') await this.commit();
    else if (this.state === 'none') await this.schema.publish();
  }

  /** Code on a server can begin or end an `implicit` transaction there, without any error. */
  followServers(): Promise<void> | undefined {
    const { lease } = this;
    if (this.blocks) return undefined;
    if (this.state === 'none') return lease.adopt() ? this.beginWithServer() : undefined;
    return lease.dropout === 'ended' ? this.endWithServer() : undefined;
  }

  /** Forgets what was kept for one statement. */
  rest(): void {
    const { last } = this.steps;
    if (last?.kind === 'statement') this.steps.remove(last);
  }

  begin(state: 'batch' | 'open', steps: readonly Step[]): void {
    this.state = state;
    this.settingsBefore = this.settings.state;
    this.steps = new Steps([...this.ahead, ...steps]);
    this.lease.enlistment = this.steps.all;
    this.unspent = this.ahead;
    this.ahead = [];
  }

  commit(): Promise<void> {
    const work = this.commitAndPublish().finally(() => (this.committing = undefined));
    this.committing = Promise.allSettled([work]);
    return work;
  }

  async rollback(): Promise<void> {
    this.leave();
    this.schema.discard();
    await this.end('rollback');
  }

  async add(step: Step): Promise<void> {
    await this.lease.runOnEnlisted(step.sql);
    this.steps.push(step);
  }

  async rollBackTo(savepoint: Savepoint): Promise<void> {
    if (this.ruin) throw this.ruin;
    this.cursors.closeSince(savepoint.cursors);
    await this.lease.runOnEnlisted(`ROLLBACK TO ${savepoint.sql}`);
    this.steps.rollBackTo(savepoint);
    if (!this.blocks) return;
    this.settings.restore(savepoint.settings);
    this.schema.noteChange([]);
  }

  private failBatch(): Promise<void> {
    this.ahead = this.unspent;
    return this.rollback();
  }

  /** One server drops its locks with the error, back to the last savepoint, and so must all. */
  private async failBlock(): Promise<void> {
    this.state = 'failed';
    const savepoint = this.steps.lastSavepoint;
    if (savepoint) {
      await this.rollBackTo(savepoint).catch((error: unknown) => {
        this.ruin = error instanceof Error ? error : new Error(String(error));
      });
      if (!this.ruin) return;
    } else this.steps = new Steps(this.steps.modes.filter((mode) => mode.inherited));
    this.cursors.closeSince(0);
    this.settings.restore(this.settingsBefore);
    await this.end('rollback');
  }

  private async beginWithServer(): Promise<void> {
    const { lease, settings } = this;
    // With autocommit off, taking table locks has begun it on every source that holds them.
    const locked = settings.autocommit ? [] : lease.locked;
    this.begin('open', locked.length > 0 ? [] : [plainBegin]);
    await allFinished(locked.map((name) => lease.enlist(name)));
  }

  private async endWithServer(): Promise<void> {
    const alone = this.lease.enlistedCount === 1;
    await this.rollback();
    if (alone) return;
    const message =
      'one data source has ended its part of the transaction, so the others were rolled back';
    throw new SqlError({ code: '40001', message });
  }

  private async failStatement(): Promise<void> {
    const { lease } = this;
    if (!this.doomed && !lease.dropout && this.steps.last?.kind === 'statement') {
      await lease
        .runOnEnlisted(`ROLLBACK TO ${statementSavepoint}`)
        .catch(() => (this.lost = true));
    }
    this.lost ||= lease.dropout === 'lost';
    if (this.doomed || this.lost || lease.dropout) await this.rollback();
  }

  private async commitAndPublish(): Promise<void> {
    const { durable } = this.settings.state;
    const held = this.cursors.hold();
    this.leave();
    await this.end('commit').catch((error: unknown) => {
      for (const name of held) this.cursors.close(name);
      if (!(error instanceof SqlError)) throw error;
      // Deferred constraints are checked now, and a shard reports them under its own names.
      const catalog = this.schema.latestCatalog;
      throw new SqlError(this.dialect.restate(error.diagnostic, catalog.names(catalog.home)));
    });
    if (this.blocks) this.settings.restore({ current: durable, durable });
    await this.schema.publish();
  }

  private end(verdict: 'commit' | 'rollback'): Promise<void> {
    const { lease, probe } = this;
    if (!probe || lease.firstEnlisted === undefined) return lease[verdict]();
    return probe.ending(verdict, lease.enlistedCount, lease[verdict]());
  }

  private leave(): void {
    this.state = 'none';
    this.ended++;
    this.time = undefined;
    this.steps = new Steps();
    this.ruin = undefined;
    this.doomed = false;
    this.cursors.closeSince(0);
    if (this.blocks) this.settings.restore(this.settingsBefore);
  }
}
