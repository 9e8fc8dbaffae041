import type { ResultStream } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import type { Underway } from '../fill/home.ts';

/** A timer that is set for longer goes off at once. */
const longestTimerMs = 2 ** 31 - 1;

/** A server times each fragment by itself, where the client meant the whole statement. */
export async function withinTimeLimit(
  { client, data, options }: Underway,
  start: () => Promise<ResultStream>,
): Promise<ResultStream> {
  const { database, settings, lease } = client;
  const limit = database.dialect
    .staging?.(settings.state.current, database.executor.serverSettings, data.statement.ast)
    .timeLimit();
  if (!limit || limit.ms > longestTimerMs) return start();

  const expired = new AbortController();
  const timer = setTimeout(() => {
    expired.abort(new SqlError(limit.error));
    client.cancelled = true;
    lease.cancel();
  }, limit.ms);
  const stop = (): void => clearTimeout(timer);
  client.whenDone.push(stop);
  const failed = (error: unknown): never => {
    stop();
    expired.signal.throwIfAborted();
    throw error;
  };

  const stream = await start().catch(failed);
  return {
    async read() {
      const event = await stream.read().catch(failed);
      // The time between a cursor's pages is the client's own.
      if (event.kind === 'done' || options.suspendable) stop();
      expired.signal.throwIfAborted();
      return event;
    },
    close() {
      stop();
      stream.close();
    },
  };
}
