import type { Completion, ResultStream } from './results.ts';

/** Runs a result to its end, for a statement whose rows are of no interest. */
export async function drain(stream: ResultStream): Promise<Completion> {
  for (;;) {
    const event = await stream.read();
    if (event.kind === 'done') return event;
  }
}
