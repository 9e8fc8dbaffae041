import type { ResultEvent, ResultStream } from '@shardloom/spi';
import { cancelled, required } from '@shardloom/spi';
import type { Client } from '../session/client.ts';

function replay(events: readonly ResultEvent[]): ResultStream {
  let next = 0;
  return {
    read: () => Promise.resolve(required(events[next++], 'an event')),
    close: () => undefined,
  };
}

export function completed(command: string): ResultStream {
  return replay([{ kind: 'done', command, rows: undefined }]);
}

/** Runs a statement to its end now, for one whose effects must not wait on the client's reading. */
export async function collect(stream: ResultStream): Promise<ResultStream> {
  const events: ResultEvent[] = [];
  do events.push(await stream.read());
  while (events.at(-1)?.kind !== 'done');
  return replay(events);
}

/** Holds `done` back until some closing work, such as a commit, has succeeded. */
export function finishing(stream: ResultStream, finish: () => Promise<void>): ResultStream {
  return {
    async read() {
      const event = await stream.read();
      if (event.kind === 'done') await finish();
      return event;
    },
    close: () => stream.close(),
  };
}

/**
 * Honours a cancel that arrives while no server is at work, as between two pages. Only for use
 * inside a transaction: outside one, the statement may have been committed already.
 */
export function cancellable(client: Client, stream: ResultStream): ResultStream {
  return {
    read: () => (client.cancelled ? Promise.reject(cancelled()) : stream.read()),
    close: () => stream.close(),
  };
}
