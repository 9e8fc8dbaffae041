import type { Mistake, Provided, ServiceKind } from '@shardloom/spi';
import { defineServiceKind } from '@shardloom/spi';

/** Picks one of the replicas that are in the rotation, never none. Unset means the primary. */
export type Balance = (available: readonly string[]) => string | undefined;

/** What a `type:` under `loadBalancers` names. */
export interface LoadBalancer {
  /**
   * Called once for each group. `replicas` are those of all the groups that share the entry, and
   * the paths of `mistake` start at its `props`.
   */
  create(
    props: Readonly<Record<string, string>>,
    replicas: readonly string[],
    mistake: Mistake,
  ): Balance;
}

export const loadBalancers: ServiceKind<LoadBalancer> = defineServiceKind('load balancer');

const roundRobin: LoadBalancer = {
  create() {
    let turn = 0;
    return (available) => available[turn++ % available.length];
  },
};

const random: LoadBalancer = {
  create: () => (available) => available[Math.floor(Math.random() * available.length)],
};

/** ShardingSphere reads weights as Java's doubles, and gives these a value. */
const oddWeights = new Map([
  ['Infinity', 10_000],
  ['NaN', 1],
]);

const weight: LoadBalancer = {
  create(props, replicas, mistake) {
    const weights = new Map<string, number>();
    for (const [word, text] of Object.entries(props)) {
      if (!replicas.includes(word))
        throw mistake([word], `"${word}" is not a read data source`, { word, known: replicas });
      const value = oddWeights.get(text) ?? (text.trim() ? Number(text) : NaN);
      if (!Number.isFinite(value) || value < 0) throw mistake([word], 'expected 0 or more');
      weights.set(word, value);
    }
    const missing = replicas.find((name) => !weights.has(name));
    if (missing !== undefined) throw mistake([], `the read data source "${missing}" has no weight`);
    const weightOf = (name: string): number => weights.get(name) ?? 0;
    return (available) => {
      let left = Math.random() * available.reduce((sum, name) => sum + weightOf(name), 0);
      return available.find((name) => (left -= weightOf(name)) < 0);
    };
  },
};

export const builtInBalancers: readonly Provided[] = [
  loadBalancers.provide('ROUND_ROBIN', roundRobin),
  loadBalancers.provide('RANDOM', random),
  loadBalancers.provide('WEIGHT', weight),
];
