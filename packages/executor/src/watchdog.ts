import type { Connection, DataSourceConfig, Driver } from '@shardloom/spi';
import { noSettings, SqlError } from '@shardloom/spi';
import { unreachable } from './errors.ts';

/** Time is counted in ticks, so that a pause of this process is not taken for the server's. */
export const tickMs = 1000;
const ticksToSilence = 4;
/** A failure that comes sooner holds up no client, so it is not silence. */
const promptMs = 500;
const mostProbes = 16;

/** The connections that a watchdog looks after. */
export interface Watched {
  /** Something is outstanding, and nothing has come back since this was last asked. */
  stalled(): boolean;
  /** Fails the clients that are waiting for a connection. */
  turnAway(error: SqlError): void;
  /** Closes every connection. */
  sever(): void;
}

/**
 * Tells a source that has gone silent from one that is running long statements, by asking it a
 * question on a connection of its own whenever its pools make no progress.
 */
export class Watchdog {
  readonly watched: Watched[] = [];
  private connection: Connection | undefined;
  private probes = 0;
  /** Ticks since the oldest question that has no answer. */
  private unanswered: number | undefined;
  private closed = false;

  constructor(
    private readonly config: DataSourceConfig,
    private readonly driver: Driver,
  ) {}

  get silent(): boolean {
    return (this.unanswered ?? 0) >= ticksToSilence;
  }

  requireAnswering(): void {
    if (this.silent) throw this.silence();
  }

  /** `crowded` says that clients are queueing, perhaps for what the stuck ones hold. */
  tick(crowded: boolean): void {
    if (this.driver.singleSession) return;
    const stalled = this.watched.map((pool) => pool.stalled()).includes(true);
    if (!stalled && !this.silent) {
      this.unanswered = undefined;
      this.hangUp();
      return;
    }
    const ticks = (this.unanswered = (this.unanswered ?? -1) + 1);
    // The last question may have gone down a connection that will never work again.
    if (ticks % 2 === 0 && this.probes < mostProbes) void this.probe();
    if (!this.silent) return;
    // A statement that is under way may yet survive a short outage, if it is in nobody's way.
    const givesUp = crowded || ticks * tickMs >= this.config.pool.acquireTimeoutMs;
    for (const pool of this.watched) {
      pool.turnAway(this.silence());
      if (givesUp) pool.sever();
    }
  }

  close(): void {
    this.closed = true;
    this.hangUp();
  }

  private async probe(): Promise<void> {
    const started = performance.now();
    this.probes++;
    try {
      const { connection } = this;
      await (connection?.idle && !connection.closed ? connection : await this.dial()).query(
        'SELECT 1',
      );
      this.unanswered = undefined;
    } catch (error) {
      const spoke = error instanceof SqlError && !error.diagnostic.code.startsWith('08');
      if (spoke || performance.now() - started < promptMs) this.unanswered = undefined;
    } finally {
      this.probes--;
    }
  }

  private async dial(): Promise<Connection> {
    this.hangUp();
    const connection = await this.driver.connect(noSettings);
    this.hangUp();
    this.connection = connection;
    if (this.closed) this.hangUp();
    return connection;
  }

  private hangUp(): void {
    this.connection?.close();
    this.connection = undefined;
  }

  private silence(): SqlError {
    return unreachable(this.config.name, this.driver.address, 'it has stopped answering');
  }
}
