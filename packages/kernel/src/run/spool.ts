import type { ResultEvent, ResultStream } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { RowStore, type KeptRows } from '../session/row-store.ts';

/** Runs a statement to its end now, for one whose connection or effects cannot wait for the reader. */
export async function spool(stream: ResultStream): Promise<ResultStream> {
  const events: (ResultEvent | KeptRows)[] = [];
  const store = new RowStore();
  let next = 0;
  try {
    while (events.at(-1)?.kind !== 'done') {
      const event = await stream.read();
      events.push(event.kind === 'rows' ? await store.keep(event) : event);
    }
  } catch (error) {
    stream.close();
    store.close();
    throw error;
  }

  return {
    async read() {
      const event = required(events[next++], 'an event');
      if (event.kind === 'done') store.close();
      return event.kind === 'filed' ? store.load(event) : event;
    },
    close: () => store.close(),
  };
}

/** The same, for a caller that has to have a stream at once. */
export function spooling(stream: ResultStream): ResultStream {
  return onceSpooled(spool(stream));
}

export function onceSpooled(spooled: Promise<ResultStream>): ResultStream {
  // A failure is reported by `read`, if anyone still reads.
  const quiet = spooled.catch(() => undefined);
  return {
    read: async () => (await spooled).read(),
    close: () => void quiet.then((ready) => ready?.close()),
  };
}
