import type { Logger, Registry, RegistryWrite } from '@shardloom/spi';
import { messageOf, SqlError } from '@shardloom/spi';
import { viewOf, type View } from './view.ts';

/** Watches can miss a change, so they only make things quick. */
const pollMs = 1000;
const napMs = 200;

/** One process's reading of the registry. Its views come one at a time, each newer than the last. */
export class Mirror {
  view: View = viewOf(new Map());
  /** Set while the last read has failed. */
  failure: SqlError | undefined;
  /** When a read last succeeded after one had failed. */
  backSince = 0;
  /** Hears of each read, with nothing for one that failed. */
  listener: ((view: View | undefined) => void) | undefined;
  private reading: Promise<unknown> = Promise.resolve();
  private queued: Promise<View> | undefined;
  private readonly sleepers = new Set<() => void>();
  private readonly timer = setInterval(() => this.poke(), pollMs).unref();
  private closed = false;

  constructor(
    private readonly registry: Registry,
    private readonly logger: Logger,
  ) {}

  /** Gives a view that was read after this call. */
  sync(): Promise<View> {
    if (this.queued) return this.queued;
    const queued = this.reading.then(() => {
      this.queued = undefined;
      return this.read();
    });
    this.reading = queued.catch(() => undefined);
    return (this.queued = queued);
  }

  poke(): void {
    if (!this.closed) this.sync().catch(() => undefined);
  }

  /** Resolves when there is another view, or after a moment. */
  nap(): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, napMs);
      this.sleepers.add(wake);
    });
  }

  write(change: RegistryWrite): Promise<boolean> {
    return this.registry.write(change).catch((error: unknown) => {
      throw unusable(error);
    });
  }

  /** For a write that is made again if a later view still calls for it. */
  mend(change: RegistryWrite): void {
    if (!this.closed) this.registry.write(change).catch(() => undefined);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.listener = undefined;
    clearInterval(this.timer);
    await this.registry.close();
  }

  private async read(): Promise<View> {
    try {
      this.view = viewOf(await this.registry.read(), this.view);
    } catch (error) {
      if (!this.failure && this.listener)
        this.logger.warn(
          { cause: messageOf(error) },
          'the registry is away, so changes and DDL are refused',
        );
      this.failure = unusable(error);
      this.listener?.(undefined);
      throw this.failure;
    }
    if (this.failure) {
      this.backSince = Date.now();
      this.logger.info({}, 'the registry is back');
    }
    this.failure = undefined;
    this.listener?.(this.view);
    for (const wake of this.sleepers) wake();
    return this.view;
  }
}

function unusable(cause: unknown): SqlError {
  return new SqlError({
    code: '55000',
    message: `changes and DDL need the registry, which cannot be used: ${messageOf(cause)}`,
  });
}
