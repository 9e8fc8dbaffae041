import { parseLong, propReader } from '@shardloom/spi';
import type { ShardingAlgorithm, ShardingAlgorithmType, ShardingKey } from './algorithm.ts';
import { ascending, edgesCompared } from './ascending.ts';

/** Equal ranges from a lower bound to an upper one, and a target for what lies beyond each. */
export const volumeRange: ShardingAlgorithmType = {
  props: ['range-lower', 'range-upper', 'sharding-volume'],

  create(props, mistake) {
    const read = propReader(props, mistake);
    const [lower, upper] = [read.long('range-lower'), read.long('range-upper')];
    const volume = read.long('sharding-volume');
    if (volume < 1n || volume > upper - lower)
      throw mistake(['sharding-volume'], 'expected from 1 to range-upper less range-lower');
    const ranges = Number((upper - lower + volume - 1n) / volume);
    const length = Math.min(ranges, edgesCompared);
    const starts = Array.from({ length }, (_, index) => lower + BigInt(index) * volume);

    const signature = `VOLUME_RANGE ${[lower, upper, volume].join()}`;
    return overLongs(signature, ranges + 2, [...starts, upper], (value) => {
      if (value < lower) return 0;
      return value < upper ? 1 + Number((value - lower) / volume) : ranges + 1;
    });
  },
};

/** Numbers the target by how many of the boundaries the key has reached. */
export const boundaryRange: ShardingAlgorithmType = {
  props: ['sharding-ranges'],

  create(props, mistake) {
    const words = propReader(props, mistake).text('sharding-ranges').split(',');
    // ShardingSphere skips what is no integer, and the numbers of its tables follow from that.
    const boundaries = words
      .flatMap((word) => (word.includes('+') ? [] : (parseLong(word.trim()) ?? [])))
      .sort((a, b) => Number(a - b));
    if (boundaries.length === 0)
      throw mistake(['sharding-ranges'], 'expected whole numbers with commas between them');

    const signature = `BOUNDARY_RANGE ${boundaries.join()}`;
    return overLongs(signature, boundaries.length + 1, boundaries, (value) => {
      let [low, high] = [0, boundaries.length];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if ((boundaries[middle] ?? value) <= value) low = middle + 1;
        else high = middle;
      }
      return low;
    });
  },
};

function overLongs(
  signature: string,
  count: number,
  boundaries: readonly bigint[],
  indexOf: (value: bigint) => number,
): ShardingAlgorithm {
  return ascending({
    signature,
    count,
    indexOf({ value }) {
      const number = typeof value === 'bigint' ? value : parseLong(value);
      return number === undefined ? undefined : indexOf(number);
    },
    edges: () =>
      boundaries
        .flatMap((boundary) => [boundary - 1n, boundary])
        .map((value): ShardingKey => ({ type: 'long', value })),
  });
}
