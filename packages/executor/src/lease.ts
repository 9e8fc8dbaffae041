import type { Description, Lease, LoadSink, Request, ResultStream } from '@shardloom/spi';
import type { Coordinator, ExecutorOptions, GlobalTransaction, OpeningStep } from '@shardloom/spi';
import type { Settings, TextRows } from '@shardloom/spi';
import { cancelled, drain, everySetting, noSettings, Refusal, required } from '@shardloom/spi';
import { committingLoad, committingStream } from './autocommit.ts';
import { Contention } from './contention.ts';
import { shutDown, stateLost } from './errors.ts';
import { noteSettings, replaySettings, unsettle, type Held } from './held.ts';
import type { Pool } from './pool.ts';
import type { Pooled } from './pooled.ts';
import type { Waiting } from './queue.ts';
import type { Turnstile } from './turnstile.ts';

export interface Sources {
  readonly pools: ReadonlyMap<string, Pool>;
  readonly replicas: ReadonlySet<string>;
  readonly home: string;
  readonly dialect: ExecutorOptions['dialect'];
  readonly coordinator: Coordinator;
  readonly turnstile: Turnstile;
  readonly singleSession: boolean;
  readonly contenders: Set<Contention>;
}

export class ConnectionLease implements Lease {
  settings = noSettings;
  enlistment: readonly OpeningStep[] | undefined;
  firstEnlisted: string | undefined;
  locked: readonly string[] = [];
  /** A list, since it is short and changes with every statement. */
  private readonly held: Held[] = [];
  private readonly waiting: Waiting = { abort: undefined };
  /** Set once a source has joined. */
  private transaction: GlobalTransaction | undefined;
  private contention: Contention | undefined;
  private admitted = false;
  private pinned = false;
  /** Between two messages of a commit or rollback, a connection may look fit to lend. */
  private ending = false;
  private committed = false;
  private closed = false;

  constructor(private readonly sources: Sources) {}

  get lost(): boolean {
    return this.keeps && this.held.some((held) => this.isKept(held) && held.connection.closed);
  }

  get keeps(): boolean {
    return this.pinned || this.locked.length > 0;
  }

  get dropout(): Lease['dropout'] {
    const enlisted = this.enlisted().filter((held) => !this.isReplica(held));
    if (enlisted.some(({ connection }) => connection.closed)) return 'lost';
    if (this.contention?.verdict) return 'ended';
    return enlisted.some(
      ({ began, connection }) => began && connection.idle && !connection.inTransaction,
    )
      ? 'ended'
      : undefined;
  }

  get enlistedCount(): number {
    return this.enlisted().length;
  }

  connect(dataSources: readonly string[]): Promise<void> | undefined {
    const behind = this.sources.coordinator.catchUp?.(dataSources);
    if (behind) return this.connectAfter(behind, dataSources);
    const only = dataSources.length === 1 ? dataSources[0] : undefined;
    const { turnstile, singleSession } = this.sources;
    const spans = only === undefined || this.enlistment !== undefined || singleSession;
    // Those who have the turns may be waiting for its locks.
    const needsTurn = spans && !this.holdsLocks;
    if (needsTurn) this.admitted ||= turnstile.tryEnter();
    if (only !== undefined && (this.admitted || !needsTurn) && !this.closed && !this.lost) {
      const held = this.find(only) ?? this.hold(only, this.pool(only).take(this.settings));
      if (held?.pooled.settings === this.settings) return undefined;
    }
    return this.connectAll(dataSources, needsTurn);
  }

  run(dataSource: string, request: Request): ResultStream {
    const held = this.get(dataSource);
    const commits = this.commitsItself(held, request);
    const sent = held.connection.run(this.enlisting(held, request));
    const stream = this.contention?.stream(sent, !commits) ?? sent;
    return commits ? committingStream(held, stream) : stream;
  }

  load(dataSource: string, request: Request): LoadSink {
    const held = this.get(dataSource);
    const commits = this.commitsItself(held, request);
    const begun = held.connection.load(this.enlisting(held, request));
    const sink = this.contention?.load(begun) ?? begun;
    return commits ? committingLoad(held, sink) : sink;
  }

  describe(dataSource: string, request: Request, types: readonly number[]): Promise<Description> {
    return this.blame(this.get(dataSource).connection.describe(request, types));
  }

  query(dataSource: string, sql: string): Promise<TextRows> {
    return this.blame(this.get(dataSource).connection.query(sql));
  }

  unsettle(dataSource: string, names: readonly string[]): void {
    unsettle(this.get(dataSource), names);
  }

  noteSettings(dataSource: string, settings: Settings): void {
    noteSettings(this.get(dataSource), settings);
  }

  async enlist(dataSource: string): Promise<void> {
    if (this.enlistment && !this.get(dataSource).enlisted)
      await drain(this.run(dataSource, { sql: '', reads: true }));
  }

  adopt(): boolean {
    const held = this.held.find(
      ({ connection }) => connection.inTransaction && connection.idle && !connection.closed,
    );
    if (!held) return false;
    this.join(held, []);
    held.began = held.mayHaveWritten = true;
    return true;
  }

  async runOnEnlisted(sql: string): Promise<void> {
    const enlisted = this.enlisted();
    for (const held of enlisted) this.expectUndo(held);
    await Promise.all(
      enlisted.map((held) =>
        drain(held.connection.run({ sql })).catch((error: unknown) => {
          if (!this.isReplica(held)) throw error;
          this.dismiss(held.dataSource);
        }),
      ),
    );
  }

  commit(): Promise<void> {
    return this.end((transaction) => transaction.commit(() => (this.committed = true)));
  }

  rollback(): Promise<void> {
    return this.end((transaction) => transaction.rollback());
  }

  dismiss(replica: string): void {
    const held = this.find(replica);
    if (!held) return;
    this.held.splice(this.held.indexOf(held), 1);
    held.connection.close();
    held.pool.release(held.pooled);
    if (this.firstEnlisted === replica) this.firstEnlisted = this.enlisted()[0]?.dataSource;
  }

  pin(): void {
    if (this.sources.singleSession) {
      throw new Refusal(
        'a statement that keeps state in its connection: all clients share this embedded database',
        'Temporary tables, session locks and SQL PREPARE need a real server.',
      );
    }
    this.pinned = true;
  }

  unpin(): void {
    this.pinned = false;
  }

  tenure(dataSource: string): object | undefined {
    return this.find(dataSource);
  }

  release(): void {
    if (this.transaction && this.sources.replicas.size > 0) this.dismissLost();
    let kept = 0;
    for (const held of this.held) {
      if (held.enlisted || this.isKept(held)) this.held[kept++] = held;
      else held.pool.release(held.pooled);
    }
    while (this.held.length > kept) this.held.pop();
    this.committed = false;
    if (this.contention) this.restContention(this.contention);
    if (this.admitted && !this.held.some(({ enlisted }) => enlisted)) {
      this.admitted = false;
      this.sources.turnstile.leave();
    }
  }

  cancel(): void {
    if (this.committed) return;
    this.waiting.abort?.(cancelled());
    for (const { connection, pooled } of this.held) {
      if (!connection.idle) pooled.cancelling = connection.cancel();
    }
  }

  async interrupt(): Promise<void> {
    await Promise.all(
      this.held.map(async ({ connection, pooled }) => {
        await pooled.cancelling;
        await connection.interrupt();
      }),
    );
  }

  close(): void {
    this.closed = true;
    this.waiting.abort?.(shutDown());
    this.transaction?.abandon();
    // The pool closes a connection that is inside a transaction, which rolls it back.
    for (const held of this.held.splice(0)) {
      if (this.isKept(held) || this.ending) held.pool.discard(held.pooled);
      else held.pool.release(held.pooled);
    }
    this.release();
  }

  private get holdsLocks(): boolean {
    return this.held.some((held) => held.enlisted || this.isKept(held));
  }

  private async connectAfter(behind: Promise<void>, dataSources: readonly string[]): Promise<void> {
    behind.catch(() => undefined);
    for (const name of dataSources) this.pool(name).watchdog.requireAnswering();
    await behind;
    await this.connect(dataSources);
  }

  private async connectAll(dataSources: readonly string[], needsTurn: boolean): Promise<void> {
    if (this.lost) throw stateLost();
    const { turnstile, pools, dialect } = this.sources;
    if (needsTurn && !this.admitted) {
      await turnstile.enter(this.waiting);
      this.admitted = true;
    }
    // One order for all clients, so that two statements cannot each hold what the other needs.
    for (const [name, pool] of pools) {
      if (this.closed || !dataSources.includes(name) || this.find(name)) continue;
      this.hold(name, await pool.acquire(this.settings, this.waiting, this.holdsLocks));
    }
    if (this.closed) {
      this.close();
      throw shutDown();
    }
    await Promise.all(
      [...new Set(dataSources)].map((name) =>
        replaySettings(this.get(name), this.settings, dialect.settings),
      ),
    );
  }

  private dismissLost(): void {
    for (const held of this.enlisted())
      if (held.connection.closed && this.isReplica(held)) this.dismiss(held.dataSource);
  }

  private expectUndo(held: Held): void {
    if (held.unsettled && this.sources.dialect.transactions === 'blocks')
      unsettle(held, [everySetting]);
  }

  private async end(finish: (transaction: GlobalTransaction) => Promise<void>): Promise<void> {
    const { transaction } = this;
    const enlisted = this.enlisted();
    this.enlistment = this.firstEnlisted = this.transaction = undefined;
    if (!transaction) return;
    this.ending = true;
    try {
      await this.blame(finish(transaction));
    } finally {
      for (const held of enlisted) {
        this.expectUndo(held);
        held.enlisted = held.began = held.unsettled = held.mayHaveWritten = false;
      }
      this.ending = false;
    }
  }

  private commitsItself({ connection }: Held, { reads }: Request): boolean {
    return !reads && !this.enlistment && !connection.closed;
  }

  private enlisting(held: Held, request: Request): Request {
    const steps = this.enlistment;
    this.committed = false;
    if (!steps) return request;
    held.mayHaveWritten ||= !request.reads;
    held.began ||= held.enlisted && held.connection.inTransaction;
    if (held.enlisted) return request;
    // Without a BEGIN, the first statement may fail before it begins a transaction.
    held.began = steps.some(({ begins }) => begins && !begins.implied);
    return { ...request, prelude: [...this.join(held, steps), ...(request.prelude ?? [])] };
  }

  private join(held: Held, steps: readonly OpeningStep[]): readonly string[] {
    const { coordinator, home } = this.sources;
    held.enlisted = true;
    this.firstEnlisted ??= held.dataSource;
    const kept = this.pinned && steps.length > 0 ? this.find(home) : undefined;
    this.transaction ??= coordinator.begin(kept ?? held);
    return this.transaction.join(held, steps);
  }

  private hold(dataSource: string, pooled: Pooled | undefined): Held | undefined {
    if (!pooled) return undefined;
    const pool = this.pool(dataSource);
    const held = {
      dataSource,
      connection: pooled.connection,
      pool,
      pooled,
      enlisted: false,
      mayHaveWritten: false,
      began: false,
      unsettled: false,
    };
    this.held.push(held);
    if (this.held.length > 1 && !this.contention) {
      this.contention = new Contention(
        this.held,
        (it) => this.isKept(it),
        () => this.cancel(),
      );
      this.sources.contenders.add(this.contention);
    }
    return held;
  }

  private restContention(contention: Contention): void {
    contention.verdict = undefined;
    contention.progress++;
    if (this.held.length > 1) return;
    this.sources.contenders.delete(contention);
    this.contention = undefined;
  }

  private blame<Result>(work: Promise<Result>): Promise<Result> {
    return this.contention?.blame(work) ?? work;
  }

  private enlisted(): Held[] {
    return this.held.filter(({ enlisted }) => enlisted);
  }

  private isReplica({ dataSource }: Held): boolean {
    return this.sources.replicas.has(dataSource);
  }

  private isKept({ dataSource }: Held): boolean {
    return (this.pinned && dataSource === this.sources.home) || this.locked.includes(dataSource);
  }

  private find(dataSource: string): Held | undefined {
    return this.held.find((held) => held.dataSource === dataSource);
  }

  private get(dataSource: string): Held {
    if (this.closed) throw shutDown();
    return required(this.find(dataSource), 'a connection');
  }

  private pool(dataSource: string): Pool {
    return required(this.sources.pools.get(dataSource), 'a pool');
  }
}
