import type { Plan, ResultStream } from '@shardloom/spi';

/** A result this short is cheaper to hold than to fetch piece by piece. */
export const bufferedRows = 1000;

const shortLastTime = new WeakSet<Plan>();

/** Paging its next result would most likely only add round trips. */
export function wasShort(plan: Plan): boolean {
  return shortLastTime.has(plan);
}

/** A result that fails or is given up counts as long, since holding it may have been the cause. */
export function notingLength(stream: ResultStream, plan: Plan): ResultStream {
  let done = false;
  return {
    async read() {
      const event = await stream.read().catch((error: unknown) => {
        shortLastTime.delete(plan);
        throw error;
      });
      if (event.kind !== 'done') return event;
      done = true;
      if ((event.rows ?? Infinity) <= bufferedRows) shortLastTime.add(plan);
      else shortLastTime.delete(plan);
      return event;
    },
    close() {
      if (!done) shortLastTime.delete(plan);
      stream.close();
    },
  };
}
