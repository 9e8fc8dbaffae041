import cluster, { type Worker } from 'node:cluster';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Configuration } from '@shardloom/config';
import { openLocalStore, type LocalStore } from '@shardloom/control';
import type { Logger, Registry } from '@shardloom/spi';
import { ConfigError, required } from '@shardloom/spi';
import type { Server } from '../serve.ts';
import { openChannel, type Ask, type ToPrimary, type ToWorker } from './channel.ts';
import { environmentOf } from './worker.ts';

const retryMs = 1000;
const answerMs = 5000;

/** Runs the same command line in `count` processes. This one only hands them connections. */
export async function startWorkers(
  count: number,
  { mode, directory, documents }: Configuration,
  logger: Logger,
): Promise<Server> {
  const store = mode.type === 'Cluster' ? undefined : openLocalStore(mode, directory, documents);
  cluster.setupPrimary({ serialization: 'advanced' });
  const workers = new Workers(count, store, logger);
  try {
    // The first goes alone, so that a mistake is reported once and the shells are made once.
    const address = await workers.start(0, true);
    await Promise.all(Array.from({ length: count - 1 }, (_, at) => workers.start(at + 1)));
    return { address, close: () => workers.stop() };
  } catch (error) {
    await workers.stop();
    throw error;
  }
}

class Workers {
  /** With the end of each. */
  private readonly running = new Map<Worker, Promise<void>>();
  private readonly ready = new Set<Ask<ToWorker>>();
  private stopping = false;

  constructor(
    private readonly count: number,
    private readonly store: LocalStore | undefined,
    private readonly logger: Logger,
  ) {}

  /** One that ends after it has become ready is replaced. */
  start(index: number, isFirst = false): Promise<Server['address']> {
    return new Promise((resolve, reject) => {
      const worker = cluster.fork(environmentOf({ index, count: this.count, isFirst }));
      let registry: Registry | undefined;
      const connected = (): Registry =>
        (registry ??= required(this.store, 'the store').connect(
          () => void ask('changed', undefined).catch(() => undefined),
        ));
      const ask: Ask<ToWorker> = openChannel<ToPrimary, ToWorker>(worker, {
        read: () => connected().read(),
        write: (change) => connected().write(change),
        ask: (request) => this.askOthers(ask, request),
        ready: (address) => {
          this.ready.add(ask);
          resolve(address);
        },
      });
      // A pipe that breaks is followed by the exit.
      worker.on('error', () => undefined);
      const exit = new Promise<number | string>((ended) =>
        worker.once('exit', (code, signal) => ended(signal || code)),
      );
      const end = exit.then(async (status) => {
        this.running.delete(worker);
        await registry?.close();
        reject(new ConfigError(`worker ${index} ended before it was ready`));
        if (this.ready.delete(ask)) void this.replace(index, status);
      });
      this.running.set(worker, end);
    });
  }

  async stop(): Promise<void> {
    this.stopping = true;
    for (const worker of this.running.keys()) worker.process.kill('SIGTERM');
    await Promise.all(this.running.values());
  }

  private async replace(index: number, status: number | string): Promise<void> {
    if (!this.stopping)
      this.logger.error({ worker: index, status }, 'a worker has ended, and is being replaced');
    while (!this.stopping) {
      if (await this.start(index).catch(() => undefined)) {
        this.logger.info({ worker: index }, 'a worker has been replaced');
        return;
      }
      await sleep(retryMs);
    }
  }

  private askOthers(asker: Ask<ToWorker>, request: string): Promise<string | undefined> {
    return new Promise((resolve) => {
      const asking = [...this.ready]
        .filter((ask) => ask !== asker)
        .map(async (ask) => {
          const answer = await ask('answer', request);
          if (answer !== undefined) resolve(answer);
        });
      const timer = setTimeout(() => resolve(undefined), answerMs);
      void Promise.allSettled(asking).then(() => {
        clearTimeout(timer);
        resolve(undefined);
      });
    });
  }
}
