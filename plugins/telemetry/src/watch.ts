import type { ResultEvent, ResultStream } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import type { Timed } from './record.ts';

export function failureOf(error: unknown): string {
  return error instanceof SqlError ? error.diagnostic.code : 'XX000';
}

/** Only the first end counts. */
export function stop(timed: Timed, failure?: string): number {
  if (timed.stop === undefined) timed.failure = failure;
  return (timed.stop ??= performance.now());
}

/** The same stream, whose rows are added to `count` and whose end, of any kind, is told. */
export function watched(
  stream: ResultStream,
  count: { rows: number },
  ended: (failure?: string) => void,
): ResultStream {
  function see(event: ResultEvent): ResultEvent {
    if (event.kind === 'rows') count.rows += event.count;
    else if (event.kind === 'done') {
      count.rows ||= event.rows ?? 0;
      ended();
    }
    return event;
  }
  function fail(error: unknown): never {
    ended(failureOf(error));
    throw error;
  }
  return {
    read: () => stream.read().then(see, fail),
    poll() {
      const event = stream.poll?.();
      return event && see(event);
    },
    close() {
      stream.close();
      ended();
    },
  };
}
