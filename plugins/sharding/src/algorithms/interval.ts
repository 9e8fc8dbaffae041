import type { Mistake, Props } from '@shardloom/spi';
import { parseLong, propReader } from '@shardloom/spi';
import { endOfTime, fieldsOf, keyText, timeOf, timeOfKey } from '../time/calendar.ts';
import { compilePattern, TimeError, type TimePattern } from '../time/pattern.ts';
import { stepsFrom, type Steps } from '../time/steps.ts';
import type { ShardingAlgorithmType, ShardingKey, StandardSharder } from './algorithm.ts';
import { edgesCompared } from './ascending.ts';

interface Periods {
  readonly signature: string;
  /** How keys and the props spell a time. */
  readonly pattern: TimePattern;
  readonly suffix: TimePattern;
  readonly steps: Steps;
  /** The index of the last period. */
  readonly last: number;
}

/** Each period of a range has its name worked out, so a longer range goes everywhere. */
const mostPeriods = 20_000;

/** Chooses the target whose name ends with the start of the key's period. */
export const interval: ShardingAlgorithmType = {
  props: [
    'datetime-pattern',
    'datetime-lower',
    'datetime-upper',
    'sharding-suffix-pattern',
    'datetime-interval-amount',
    'datetime-interval-unit',
  ],

  create(props, mistake) {
    const periods = readPeriods(props, mistake);
    return { standard: (_, { names }) => sharderOf(periods, names) };
  },
};

function readPeriods(props: Props, mistake: Mistake): Periods {
  const read = propReader(props, mistake);
  function from<Made>(name: string, make: (text: string) => Made, fallback?: string): Made {
    try {
      return make(read.text(name, fallback));
    } catch (error) {
      throw error instanceof TimeError ? mistake([name], error.message) : error;
    }
  }
  const pattern = from('datetime-pattern', compilePattern);
  function parse(text: string): number {
    const time = pattern.parse(text);
    if (time === undefined) throw new TimeError('it does not fit datetime-pattern');
    return time;
  }
  const lower = from('datetime-lower', parse);
  // ShardingSphere ends at start-up by default, so an older proxy would miss a newer one's rows.
  const upper = props['datetime-upper'] ? from('datetime-upper', parse) : endOfTime;
  if (upper < lower) throw mistake(['datetime-upper'], 'it is before datetime-lower');
  const amount = read.integer('datetime-interval-amount', 1, 1);
  const steps = from('datetime-interval-unit', (unit) => stepsFrom(lower, amount, unit), 'DAYS');
  return {
    signature: JSON.stringify(interval.props?.map((name) => props[name])),
    pattern,
    suffix: from('sharding-suffix-pattern', compilePattern),
    steps,
    last: steps.indexOf(upper),
  };
}

function sharderOf(periods: Periods, names: readonly string[]): StandardSharder {
  const { signature, pattern, suffix, steps } = periods;
  const endingWith = finderByEnding(names);
  const last = Math.min(periods.last, steps.indexOf(horizonOf(periods, names)));
  const nameOf = (index: number): string | undefined =>
    index < 0 || index > last ? undefined : endingWith(suffix.format(steps.startOf(index)));
  const periodOf = (text: string): number => steps.indexOf(pattern.project(timeOfKey(text)));
  // A pattern that skips a greater field, as `MM` skips the year, comes round again.
  const keepsOrder = [...pattern.fields].every((field) => field < pattern.fields.size);

  return {
    signature,
    exact(key) {
      if (key.type === 'time') return nameOf(periodOf(key.value)) ?? [];
      const time = pattern.parse(String(key.value));
      return time === undefined ? undefined : (nameOf(steps.indexOf(time)) ?? []);
    },
    range({ lower, upper }) {
      if (!keepsOrder || (lower ?? upper)?.type !== 'time') return undefined;
      const from = lower ? Math.max(periodOf(String(lower.value)), 0) : 0;
      const to = upper ? Math.min(periodOf(String(upper.value)), last) : last;
      if (to - from >= mostPeriods) return undefined;
      const found = new Set<string>();
      for (let index = from; index <= to && found.size < names.length; index++) {
        const name = nameOf(index);
        if (name !== undefined) found.add(name);
      }
      return [...found];
    },
    edges() {
      const starts: number[] = [];
      const stop = Math.min(last + 1, mostPeriods);
      for (let index = 0; index < stop && starts.length < edgesCompared; index++)
        if (nameOf(index) !== undefined) starts.push(steps.startOf(index));
      return starts.flatMap((start) => [start - 1, start]).flatMap((at) => keysAt(at, pattern));
    },
  };
}

/** A time as each type of column would hold it. */
function keysAt(time: number, pattern: TimePattern): ShardingKey[] {
  const text = pattern.format(time);
  return [
    { type: 'time', value: keyText(time) },
    { type: 'text', value: text },
    { type: 'long', value: parseLong(text) ?? 0n },
  ];
}

/** Gives the first name that has an ending, without a scan. */
function finderByEnding(names: readonly string[]): (ending: string) => string | undefined {
  const byLength: (Map<string, string> | undefined)[] = [];
  return (ending) => {
    const { length } = ending;
    byLength[length] ??= new Map(
      names.map((name) => [name.slice(-length), name] as const).reverse(),
    );
    return byLength[length].get(ending);
  };
}

/** The end of the last year that the names spell, after which no period has a target. */
function horizonOf({ suffix, steps }: Periods, names: readonly string[]): number {
  const { length } = suffix.format(steps.startOf(0));
  const uniform = [1, 12].every(
    (n) => suffix.format(timeOf([2000, n, 2 * n, n, n, n])).length === length,
  );
  if (!suffix.hasCentury || !uniform) return endOfTime;
  const latest = names.reduce(
    (sofar, name) => Math.max(sofar, suffix.parse(name.slice(-length)) ?? endOfTime),
    steps.startOf(0),
  );
  const [year = 0] = fieldsOf(latest);
  return timeOf([year + 1]) - 1;
}
