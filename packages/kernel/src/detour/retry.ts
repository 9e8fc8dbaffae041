import type { Outcome, ResultEvent, ResultStream } from '@shardloom/spi';

/**
 * Holds a result's columns back until what follows them has come. Up to then the client has been
 * told nothing, so `instead` may answer a failure with another result.
 */
export function retrying(
  first: ResultStream,
  instead: (error: unknown) => Promise<Outcome>,
): ResultStream {
  let stream = first;
  let begun = false;
  let held: ResultEvent | undefined;

  async function begin(): Promise<ResultEvent> {
    begun = true;
    try {
      const event = await stream.read();
      if (event.kind === 'columns') held = stream.poll?.() ?? (await stream.read());
      return event;
    } catch (error) {
      const outcome = await instead(error);
      if (outcome.kind !== 'result') throw error;
      stream = outcome.stream;
      return stream.read();
    }
  }
  function take(): ResultEvent | undefined {
    const event = held;
    held = undefined;
    return event;
  }
  return {
    read() {
      if (!begun) return begin();
      const event = take();
      return event ? Promise.resolve(event) : stream.read();
    },
    poll: () => (begun ? (take() ?? stream.poll?.()) : undefined),
    close: () => stream.close(),
  };
}
