import { hashCode, javaValue, narrowest } from '../inline/index.ts';
import { propReader } from '@shardloom/spi';
import type { ShardingAlgorithmType, ShardingKey, ShardingTargets } from './algorithm.ts';
import { longestList } from './ascending.ts';

/** Numbers the target by the key's modulus, which is never negative. */
export const mod: ShardingAlgorithmType = {
  props: ['sharding-count', 'start-offset', 'stop-offset', 'zero-padding'],

  create(props, mistake) {
    const read = propReader(props, mistake);
    const count = read.integer('sharding-count', 1);
    const start = read.integer('start-offset', 0, 0);
    const stop = read.integer('stop-offset', 0, 0);
    const width = read.flag('zero-padding') ? String(count - 1).length : 0;
    const divisor = BigInt(count);

    function remainder(key: ShardingKey): number | undefined {
      if (key.type === 'time') return undefined;
      if (typeof key.value === 'bigint' && start + stop === 0)
        return Number(BigInt.asIntN(64, key.value) % divisor);
      const text = key.value.toString();
      return remainderOfText(text.slice(start, Math.max(0, text.length - stop)), count);
    }

    return {
      tableCount: count,
      standard(_, targets) {
        const named = namer(targets, width);
        const nameOf = (signed: number): string => named((signed + count) % count);
        return {
          signature: `MOD ${count} ${start} ${stop} ${width}`,
          exact(key) {
            const signed = remainder(key);
            return signed === undefined ? undefined : nameOf(signed);
          },
          range({ lower, upper }) {
            const [from, to] = [lower?.value, upper?.value];
            if (typeof from !== 'bigint' || typeof to !== 'bigint' || start + stop > 0)
              return undefined;
            const length = Number(to - from) + 1;
            if (length >= Math.min(count, longestList)) return undefined;
            return Array.from({ length }, (_, at) => nameOf(Number(from % divisor) + at));
          },
        };
      },
    };
  },
};

/** A name that is kept is not built and hashed again for every key. */
function namer(targets: ShardingTargets, width: number): (index: number) => string {
  const build = (index: number): string => targets.numbered(String(index).padStart(width, '0'));
  const names = targets.names.map((_, index) => build(index));
  return (index) => names[index] ?? build(index);
}

/** Digit by digit, so that a key of any length takes linear time. */
function remainderOfText(text: string, count: number): number | undefined {
  const [, sign, digits] = /^([+-]?)(\d+)$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  let remainder = 0;
  for (const digit of digits) remainder = (remainder * 10 + Number(digit)) % count;
  return sign === '-' ? -remainder : remainder;
}

/** Numbers the target by the modulus of the key's Java hash code, without its sign. */
export const hashMod: ShardingAlgorithmType = {
  props: ['sharding-count', 'normalize-numeric-int-range'],

  create(props, mistake) {
    const read = propReader(props, mistake);
    const count = read.integer('sharding-count', 1);
    const narrows = read.flag('normalize-numeric-int-range');
    return {
      tableCount: count,
      standard: (_, targets) => ({
        signature: `HASH_MOD ${count} ${String(narrows)}`,
        exact(key) {
          // Java's hash of a time depends on its class, and on the zone of the JVM.
          if (key.type === 'time') return undefined;
          const value = narrows && key.type === 'long' ? narrowest(key.value) : javaValue(key);
          return targets.numbered(String(Math.abs(hashCode(value)) % count));
        },
      }),
    };
  },
};
