import type { Probe, ResultStream, RouteUnit } from '@shardloom/spi';
import type { Sink, StatementRecord, Step } from './record.ts';
import { failureOf, stop, watched } from './watch.ts';

/** For each statement, so that its record stays small however many fragments it has. */
const maxSteps = 2000;

/** Writes what the kernel says into the record of the statement that is running. */
export class Recorder implements Probe {
  #record: StatementRecord | undefined;
  #step: Step | undefined;
  #federating: Step | undefined;

  constructor(private readonly sinks: readonly Sink[]) {}

  get record(): StatementRecord | undefined {
    return this.#record;
  }

  /** A client may take turns at several results. */
  turnTo(record: StatementRecord): void {
    this.#record = record;
  }

  finish(record: StatementRecord, failure?: string): void {
    if (record.stop !== undefined) return;
    if (record === this.#record) {
      if (this.#step) this.#step.failure = failure;
      this.#record = this.#step = this.#federating = undefined;
    }
    const durationMs = stop(record, failure) - record.start;
    // Most drivers prepare every statement, and one that is known already is no news.
    if (record.preparing && !record.planned && failure === undefined) return;
    for (const sink of this.sinks) sink.statement?.(record, durationMs);
  }

  lookedUp(found: boolean): void {
    if (this.#record && !found) this.#record.planned = true;
    for (const sink of this.sinks) sink.lookedUp?.(found);
  }

  enter(name: Step['name']): void {
    this.#step = this.#begin(name);
  }

  leave(): void {
    if (this.#step) stop(this.#step);
    this.#step = undefined;
  }

  routed(database: string, units: number): void {
    const record = this.#record;
    if (!record) return;
    record.database = database;
    if (record.tier !== 'federated') record.tier = units > 1 ? 'scatter' : 'direct';
  }

  unit(dataSource: string, unit: RouteUnit, stream: ResultStream): ResultStream {
    if (this.#record) this.#record.units++;
    return timed(stream, this.#begin('unit', { dataSource, unit }));
  }

  merge(stream: ResultStream): ResultStream {
    return timed(stream, this.#begin('merge'));
  }

  async federate<Result>(work: () => Promise<Result>): Promise<Result> {
    const outer = this.#federating;
    if (this.#record) this.#record.tier = 'federated';
    const step = (this.#federating = this.#begin('federate'));
    try {
      return await during(
        step,
        work().finally(() => this.leave()),
      );
    } finally {
      this.#federating = outer;
    }
  }

  async ending(
    verdict: 'commit' | 'rollback',
    sources: number,
    work: Promise<void>,
  ): Promise<void> {
    let done = false;
    try {
      await during(this.#begin(verdict), work);
      done = true;
    } finally {
      for (const sink of this.sinks) sink.transaction?.(done ? verdict : 'failed', sources);
    }
  }

  #begin(name: Step['name'], target?: Step['target']): Step | undefined {
    this.leave();
    const steps = this.#record?.steps;
    if (!steps || steps.length >= maxSteps) return undefined;
    const step: Step = {
      name,
      parent: this.#federating,
      target,
      rows: 0,
      start: performance.now(),
      stop: undefined,
      failure: undefined,
    };
    steps.push(step);
    return step;
  }
}

function timed(stream: ResultStream, step: Step | undefined): ResultStream {
  return step ? watched(stream, step, (failure) => stop(step, failure)) : stream;
}

async function during<Result>(step: Step | undefined, work: Promise<Result>): Promise<Result> {
  try {
    const result = await work;
    if (step) stop(step);
    return result;
  } catch (error) {
    if (step) stop(step, failureOf(error));
    throw error;
  }
}
