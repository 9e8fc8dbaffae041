import { propReader, SqlError } from '@shardloom/spi';
import type { KeyGeneratorType } from './generator.ts';

interface Counter {
  /** The millisecond of the latest id. */
  time: number;
  /** The sequence number of the next id in that millisecond. */
  next: number;
  /** Where that millisecond's sequence began. */
  offset: number;
}

const perMillisecond = 4096;
const lastWorker = 1023;
const lifetime = 2 ** 41;
const toleranceProp = 'max-tolerate-time-difference-milliseconds';

/** Generators with one worker id and epoch would make the same ids, so they count together. */
const counters = new Map<string, Counter>();

/** 41 bits of milliseconds since the epoch, 10 of worker id and 12 of sequence. */
export const snowflake: KeyGeneratorType = {
  props: ['worker-id', 'max-vibration-offset', toleranceProp, 'epoch'],

  create(props, mistake, _folder, identity) {
    const read = propReader(props, mistake);
    const configured = read.integer('worker-id', 0, 0, lastWorker);
    const workerId = (): number => identity?.workerId(configured) ?? configured;
    if (workerId() > lastWorker)
      throw mistake(
        ['worker-id'],
        `each worker counts on from it, and the last id is ${lastWorker}`,
      );
    const vibration = read.integer('max-vibration-offset', 0, 1, perMillisecond - 1);
    const tolerance = read.integer(toleranceProp, 0, 10);
    const epoch = epochOf(read.text('epoch', '2016-11-01T00:00:00Z'));
    if (!holds(epoch, Date.now())) {
      const forms = 'milliseconds since 1970, or as 2016-11-01T00:00:00+08:00';
      throw mistake(['epoch'], `expected a time in the last 69 years, in ${forms}`);
    }

    return async (count) => {
      const worker = workerId();
      const counter = counters.get(`${worker} ${epoch}`) ?? { time: 0, next: 0, offset: -1 };
      counters.set(`${worker} ${epoch}`, counter);
      const ids: bigint[] = [];
      while (ids.length < count) {
        const now = Date.now();
        const behind = counter.time - now;
        if (behind > 0 && behind >= tolerance) throw clockError(`has gone back by ${behind} ms`);
        if (!holds(epoch, now)) throw clockError('is outside the 69 years that follow the epoch');
        if (behind < 0) {
          // At low rates every id would otherwise end in zeros, and so go to one shard.
          counter.offset = counter.offset >= vibration ? 0 : counter.offset + 1;
          counter.time = now;
          counter.next = counter.offset;
        }
        const first = (BigInt(now - epoch) << 22n) | BigInt(worker << 12);
        while (behind <= 0 && counter.next < perMillisecond && ids.length < count)
          ids.push(first | BigInt(counter.next++));
        if (ids.length < count) await new Promise((wake) => setTimeout(wake, Math.max(behind, 1)));
      }
      return ids;
    };
  },
};

/** A time must name its offset, or ids would depend on the zone of the host. */
function epochOf(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  return /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text) : NaN;
}

function holds(epoch: number, now: number): boolean {
  return now >= epoch && now - epoch < lifetime;
}

function clockError(problem: string): SqlError {
  return new SqlError({
    code: '55000',
    message: `cannot generate a SNOWFLAKE key: the clock ${problem}`,
    hint: "Check the clock of the proxy's host, and try again.",
  });
}
