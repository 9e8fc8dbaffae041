import type { Worker } from 'node:cluster';
import type { Connect } from '@shardloom/control';
import type { Siblings } from '@shardloom/spi';
import type { Server } from '../serve.ts';
import { openChannel, type ToPrimary, type ToWorker } from './channel.ts';

interface Place {
  readonly index: number;
  readonly count: number;
  /** It starts the proxy, and is neither one of the rest nor a replacement. */
  readonly isFirst: boolean;
}

/** A worker's ties to the others. */
export interface Crew extends Pick<Place, 'isFirst'> {
  readonly siblings: Siblings;
  /** The registry of a standalone proxy, which the first process keeps. */
  readonly local: Connect;
  ready(address: Server['address']): Promise<void>;
}

export function environmentOf({ index, count, isFirst }: Place): Record<string, string> {
  return {
    SHARDLOOM_WORKER: String(index),
    SHARDLOOM_WORKERS: String(count),
    SHARDLOOM_FIRST_WORKER: String(isFirst),
  };
}

/** Gives nothing in a worker that another program, such as a process manager, has started. */
export function joinCrew(worker: Worker): Crew | undefined {
  const {
    SHARDLOOM_WORKER: index,
    SHARDLOOM_WORKERS: count,
    SHARDLOOM_FIRST_WORKER: first,
  } = process.env;
  if (count === undefined) return undefined;
  let changed = (): void => undefined;
  let answer: (request: string) => string | undefined = () => undefined;
  const ask = openChannel<ToWorker, ToPrimary>(worker, {
    changed: () => changed(),
    answer: (request) => answer(request),
  });
  return {
    isFirst: first === 'true',
    siblings: {
      index: Number(index),
      count: Number(count),
      ask: (request) => ask('ask', request).catch(() => undefined),
      answerWith: (given) => void (answer = given),
    },
    local(onChange) {
      changed = onChange;
      return Promise.resolve({
        read: () => ask('read', undefined),
        write: (change) => ask('write', change),
        // What it has leased goes when the process does.
        close: () => Promise.resolve(),
      });
    },
    ready: (address) => ask('ready', address),
  };
}
