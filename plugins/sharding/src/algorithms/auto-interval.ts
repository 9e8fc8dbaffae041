import { propReader } from '@shardloom/spi';
import { keyText } from '../time/calendar.ts';
import { compilePattern } from '../time/pattern.ts';
import type { ShardingAlgorithmType, ShardingKey } from './algorithm.ts';
import { ascending, edgesCompared } from './ascending.ts';

const layout = 'yyyy-MM-dd HH:mm:ss';

/** Numbers the target by how many periods of equal length have begun since a first time. */
export const autoInterval: ShardingAlgorithmType = {
  props: ['datetime-lower', 'datetime-upper', 'sharding-seconds'],

  create(props, mistake) {
    const read = propReader(props, mistake);
    const pattern = compilePattern(layout);
    function timeAt(name: string): number {
      const time = pattern.parse(read.text(name));
      if (time === undefined) throw mistake([name], `expected a time as ${layout}`);
      return time;
    }
    const [lower, upper] = [timeAt('datetime-lower'), timeAt('datetime-upper')];
    if (upper < lower) throw mistake(['datetime-upper'], 'it is before datetime-lower');
    const seconds = read.integer('sharding-seconds', 1);
    const count = Math.floor((upper - lower) / 1000 / seconds) + 2;

    return ascending({
      signature: `AUTO_INTERVAL ${lower} ${seconds} ${count}`,
      count,
      indexOf({ value }) {
        const time = typeof value === 'string' ? pattern.parse(value) : undefined;
        if (time === undefined) return undefined;
        // ShardingSphere rounds first, which puts each edge half a percent of a period late.
        const periods = Number(((time - lower) / 1000 / seconds).toFixed(2));
        return Math.min(Math.max(Math.ceil(periods), 0), count - 1);
      },
      edges: () =>
        Array.from({ length: Math.min(count - 1, edgesCompared) }, (_, index) =>
          Math.floor((index + 0.005) * seconds),
        )
          .flatMap((second) => [second - 1, second, second + 1])
          .map((second): ShardingKey => ({ type: 'time', value: keyText(lower + second * 1000) })),
    });
  },
};
