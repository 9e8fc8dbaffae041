import type {
  DataSourceConfig,
  Driver,
  PoolUsage,
  Settings,
  SettingsDialect,
} from '@shardloom/spi';
import { messageOf, noSettings, SqlError } from '@shardloom/spi';
import { shutDown, unreachable } from './errors.ts';
import { answers, type Pooled } from './pooled.ts';
import { WaitQueue, type Waiting } from './queue.ts';
import type { Watchdog, Watched } from './watchdog.ts';

/** How long a client that holds locks waits before it gets a connection beyond the limit. */
const stallMs = 200;
/** As many again for the transactions that the turnstile admits, and for clients that are pinned. */
const overflowFactor = 3;
/** No machine restarts sooner. */
const trustedMs = 5000;

/** The connections to one data source. */
export class Pool implements Watched {
  private readonly all = new Set<Pooled>();
  /** Most recently used last, so that a surplus goes unused and expires. */
  private readonly idle: Pooled[] = [];
  /** A waiter gets a connection, or the right to open one. */
  private readonly queue: WaitQueue<Pooled | undefined>;
  /** Clients that hold locks, for which the ones that have the connections may be waiting. */
  private readonly holders: WaitQueue<Pooled | undefined>;
  /** Each fails a client whose connection is being opened. */
  private readonly opening = new Set<(error: Error) => void>();
  private readonly maxSize: number;
  private size = 0;
  /** As of the last sweep, which spares each statement a look at the clock. */
  private now = Date.now();
  private progressed = false;
  private closed = false;

  constructor(
    private readonly config: DataSourceConfig,
    private readonly driver: Driver,
    readonly defaults: Settings,
    private readonly dialect: Pick<SettingsDialect, 'atLogin'>,
    readonly watchdog: Watchdog,
  ) {
    const { maxSize, acquireTimeoutMs } = config.pool;
    this.maxSize = driver.singleSession ? 1 : maxSize;
    const message = `no connection to data source "${config.name}" came free in ${acquireTimeoutMs} ms`;
    const hint = `All ${this.maxSize} are in use. Raise maxPoolSize, or keep transactions shorter.`;
    const timedOut = (): SqlError => new SqlError({ code: '53300', message, hint });
    this.queue = new WaitQueue(acquireTimeoutMs, timedOut);
    this.holders = new WaitQueue(acquireTimeoutMs, timedOut);
    watchdog.watched.push(this);
  }

  get crowded(): boolean {
    return this.queue.length + this.holders.length > 0;
  }

  get usage(): PoolUsage {
    return {
      dataSource: this.config.name,
      maxSize: this.maxSize,
      busy: this.size - this.idle.length,
      idle: this.idle.length,
      waiting: this.queue.length + this.holders.length,
      silent: this.watchdog.silent,
    };
  }

  /** An idle connection, if one can be lent at once; preferably one that already has these settings. */
  take(settings: Settings): Pooled | undefined {
    return this.watchdog.silent ? undefined : this.takeIdle(settings, false);
  }

  async acquire(settings: Settings, waiting: Waiting, holdsLocks = false): Promise<Pooled> {
    if (this.closed) throw shutDown();
    this.watchdog.requireAnswering();
    const idle = this.takeIdle(settings, false) ?? this.takeIdle(settings, true);
    if (idle?.doubtful) return this.verify(idle, settings, waiting);
    if (idle) return idle;
    if (this.size >= this.maxSize) this.reclaim();
    if (this.size < this.maxSize) {
      this.size++;
      return this.open(settings, waiting);
    }
    const offered = this.idle.shift() ?? (await this.wait(waiting, holdsLocks));
    if (!offered) return this.open(settings, waiting);
    return this.suits(offered, settings) ? offered : this.replace(offered, settings, waiting);
  }

  /** Takes a connection back once it is quiet, and closes it if it is no longer fit to lend. */
  release(pooled: Pooled): void {
    const { connection, cancelling } = pooled;
    if (connection.closed) {
      for (const other of this.idle) other.doubtful = !this.driver.singleSession;
      this.discard(pooled);
    } else if (cancelling || !connection.idle) {
      pooled.cancelling = undefined;
      void Promise.all([cancelling, connection.interrupt()]).then(() => this.release(pooled));
    } else if (this.closed || connection.inTransaction || this.now >= pooled.expiresAt) {
      this.discard(pooled);
    } else {
      this.progressed = true;
      this.offer(pooled);
    }
  }

  discard(pooled: Pooled): void {
    if (this.forget(pooled)) this.vacate();
  }

  sweep(): void {
    this.now = Date.now();
    this.reclaim();
    const { idleTimeoutMs, minSize } = this.config.pool;
    for (const pooled of [...this.idle]) {
      const idleMs = this.now - pooled.idleSince;
      pooled.doubtful ||= idleMs > trustedMs && !this.driver.singleSession;
      const unused = idleTimeoutMs > 0 && idleMs > idleTimeoutMs;
      if (this.now < pooled.expiresAt && !(unused && this.size > minSize)) continue;
      this.idle.splice(this.idle.indexOf(pooled), 1);
      this.discard(pooled);
    }
  }

  stalled(): boolean {
    const { progressed } = this;
    this.progressed = false;
    if (progressed) return false;
    return this.opening.size > 0 || [...this.all].some(({ connection }) => !connection.idle);
  }

  turnAway(error: SqlError): void {
    this.queue.abort(error);
    this.holders.abort(error);
    for (const abort of this.opening) abort(error);
    this.discardIdle();
  }

  sever(): void {
    for (const { connection } of this.all) if (!connection.idle) connection.close();
  }

  close(): void {
    this.closed = true;
    this.discardIdle();
  }

  private takeIdle(settings: Settings, doubtful: boolean): Pooled | undefined {
    const fits = (pooled: Pooled): boolean =>
      pooled.doubtful === doubtful && this.suits(pooled, settings);
    while (this.idle.length > 0) {
      let index = this.idle.findLastIndex((pooled) => pooled.settings === settings && fits(pooled));
      if (index < 0) index = this.idle.findLastIndex(fits);
      if (index < 0) break;
      const pooled =
        index === this.idle.length - 1 ? this.idle.pop() : this.idle.splice(index, 1)[0];
      if (!pooled?.connection.closed) return pooled;
      this.discard(pooled);
    }
    return undefined;
  }

  private async verify(pooled: Pooled, settings: Settings, waiting: Waiting): Promise<Pooled> {
    pooled.doubtful = false;
    return (await answers(pooled)) ? pooled : this.replace(pooled, settings, waiting);
  }

  private replace(pooled: Pooled, settings: Settings, waiting: Waiting): Promise<Pooled> {
    if (!this.forget(pooled)) this.size++;
    return this.open(settings, waiting);
  }

  /** A client that is idle does not give back a connection that has been lost. */
  private reclaim(): void {
    for (const pooled of this.all) {
      if (pooled.connection.closed && !this.idle.includes(pooled)) this.discard(pooled);
    }
  }

  private wait(waiting: Waiting, holdsLocks: boolean): Promise<Pooled | undefined> {
    if (!holdsLocks || this.driver.singleSession) return this.queue.wait(waiting);
    const timer = setInterval(() => {
      if (this.size < this.maxSize * overflowFactor && this.holders.grant(undefined)) this.size++;
    }, stallMs);
    return this.holders.wait(waiting).finally(() => clearInterval(timer));
  }

  /** Only clients that hold locks are ever served beyond the limit. */
  private offer(pooled: Pooled): void {
    if (this.holders.grant(pooled)) return;
    if (this.size > this.maxSize) this.discard(pooled);
    else if (!this.queue.grant(pooled)) {
      pooled.idleSince = this.now;
      this.idle.push(pooled);
    }
  }

  private vacate(): void {
    if (this.holders.grant(undefined)) return;
    if (this.size > this.maxSize || !this.queue.grant(undefined)) this.size--;
  }

  /** Says whether it still had a place in `size`, which then stays taken. */
  private forget(pooled: Pooled): boolean {
    pooled.connection.close();
    return this.all.delete(pooled);
  }

  private discardIdle(): void {
    for (const pooled of this.idle.splice(0)) this.discard(pooled);
  }

  private loginFor(settings: Settings): Settings {
    return this.dialect.atLogin?.(settings) ?? noSettings;
  }

  private suits({ login }: Pooled, settings: Settings): boolean {
    return login === this.loginFor(settings);
  }

  /** Its place in `size` is already taken. If the client stops waiting, the connection is closed. */
  private open(settings: Settings, waiting: Waiting): Promise<Pooled> {
    return new Promise((resolve, reject) => {
      const leave = (): boolean => {
        if (waiting.abort === abort) waiting.abort = undefined;
        return this.opening.delete(abort);
      };
      const abort = (error: Error): void => {
        if (!leave()) return;
        this.vacate();
        reject(error);
      };
      this.opening.add(abort);
      // Its place must not go to another while the only session is being taken.
      if (!this.driver.singleSession) waiting.abort = abort;
      this.connect(settings).then(
        (pooled) => (leave() ? resolve(pooled) : this.forget(pooled)),
        (error: unknown) =>
          abort(unreachable(this.config.name, this.driver.address, messageOf(error))),
      );
    });
  }

  private async connect(settings: Settings): Promise<Pooled> {
    const { maxLifetimeMs } = this.config.pool;
    const login = this.loginFor(settings);
    const connection = await this.driver.connect(new Map([...this.defaults, ...login]));
    const lasts = this.driver.singleSession || maxLifetimeMs === 0;
    const pooled = {
      connection,
      settings: noSettings,
      login,
      cancelling: undefined,
      expiresAt: lasts ? Infinity : Date.now() + maxLifetimeMs,
      idleSince: this.now,
      doubtful: false,
    };
    this.all.add(pooled);
    return pooled;
  }
}
