import { Worker } from 'node:worker_threads';
import type { Job, Reply, WorkerData } from './jobs.ts';

/** From `src` and from `dist` alike, since a thread can only run the built file. */
const workerFile = new URL('../dist/worker.js', import.meta.url);
/** Room for PostgreSQL to reach its own limit on depth, which is an error rather than a crash. */
const stackSizeMb = 64;

type OnOutput = (bytes: Buffer) => void;

/** A worker thread, as the main thread sees it. Jobs run in the order given. */
export class Engine {
  /** Why the thread has ended, once it has and all its output is in. */
  readonly ended: Promise<string>;
  readonly #worker: Worker;
  readonly #backlog = new Int32Array(new SharedArrayBuffer(4));
  readonly #jobs: { readonly onOutput: OnOutput; readonly done: () => void }[] = [];
  #alive = true;

  constructor(folder: string | undefined) {
    const workerData: WorkerData = { folder, backlog: this.#backlog };
    let reason = 'it was stopped';
    this.#worker = new Worker(workerFile, {
      workerData,
      execArgv: [],
      resourceLimits: { stackSizeMb },
    })
      .on('error', (error) => (reason = error.message))
      .on('message', (reply: Reply) => {
        if (reply.kind === 'crash') reason = reply.reason;
        else this.#deliver(reply.bytes, reply.last);
      });
    this.ended = new Promise((resolve) => {
      this.#worker.on('exit', () => {
        this.#alive = false;
        resolve(reason);
        for (const job of this.#jobs.splice(0)) job.done();
      });
    });
  }

  get alive(): boolean {
    return this.#alive;
  }

  get busy(): boolean {
    return this.#jobs.length > 0;
  }

  /** Resolves when the job or the thread is over. Every byte of output must be acknowledged. */
  run(job: Job, onOutput: OnOutput = () => undefined): Promise<void> {
    if (!this.#alive) return Promise.resolve();
    this.#worker.ref();
    this.#worker.postMessage(job);
    return new Promise((done) => this.#jobs.push({ onOutput, done }));
  }

  acknowledge(bytes: number): void {
    Atomics.sub(this.#backlog, 0, bytes);
    Atomics.notify(this.#backlog, 0);
  }

  async kill(): Promise<void> {
    await this.#worker.terminate();
  }

  #deliver(bytes: Uint8Array, last: boolean): void {
    const job = last ? this.#jobs.shift() : this.#jobs[0];
    // An idle database is no reason for the process to live on.
    if (!this.busy) this.#worker.unref();
    job?.onOutput(Buffer.from(bytes.buffer));
    if (last) job?.done();
  }
}
