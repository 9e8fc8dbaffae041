import type { Completion, ResultStream } from './results.ts';

/** Runs a result to its end, for a statement whose rows are of no interest. */
export async function drain(stream: ResultStream): Promise<Completion> {
  for (;;) {
    const event = await stream.read();
    if (event.kind === 'done') return event;
  }
}

/** Like `Promise.all`, but a failure is reported only once nothing is still running. */
export async function allFinished(work: readonly Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work)) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
}
