import type { Plan, ResultStream } from '@shardloom/spi';
import { Deferral } from '@shardloom/spi';

/** Plans whose merge has been declined, so that their units need not run in vain again. */
export const declined = new WeakMap<Plan, Deferral>();

/** The merger learns the types only from the units' results, and may decline until its first row. */
export function unlessDeclined(
  merged: ResultStream,
  plan: Plan,
  instead: (deferral: Deferral) => Promise<ResultStream>,
): ResultStream {
  let stream = merged;
  let stage: 'new' | 'described' | 'settled' = 'new';
  async function readEarly(): ReturnType<ResultStream['read']> {
    try {
      const event = await stream.read();
      stage = event.kind === 'columns' ? 'described' : 'settled';
      return event;
    } catch (error) {
      if (!(error instanceof Deferral)) throw error;
      declined.set(plan, error);
      const described = stage === 'described';
      stage = 'settled';
      stream = await instead(error);
      if (described) await stream.read();
      return stream.read();
    }
  }
  return {
    read: () => (stage === 'settled' ? stream.read() : readEarly()),
    close: () => stream.close(),
  };
}
