import type { Member, Rotation } from '@shardloom/spi';
import type { Balance } from './balancers.ts';
import { Monitor, type Health } from './monitor.ts';
import type { Strategy } from './schema.ts';

export interface Policy extends Health {
  readonly balance: Balance;
  readonly strategy: Strategy;
}

/** Looks at each replica once before it resolves, so that the first reads are spread too. */
export async function openRotation(
  policy: Policy,
  primary: Member,
  replicas: readonly Member[],
): Promise<Rotation> {
  const { balance, strategy } = policy;
  let available: readonly string[] = [];
  const update = (): void => {
    available = monitors.filter(({ fit }) => fit).map(({ name }) => name);
  };
  const monitors = replicas.map((replica) => new Monitor(policy, primary, replica, update));
  await Promise.all(monitors.map((monitor) => monitor.check()));

  const pick = (): string | undefined => (available.length > 0 ? balance(available) : undefined);
  const fixed = new WeakMap<object, string | undefined>();
  return {
    choose(transaction) {
      if (!transaction || strategy === 'DYNAMIC') return pick();
      if (strategy === 'PRIMARY') return undefined;
      const first = fixed.has(transaction) ? fixed.get(transaction) : pick();
      // Another replica might be further behind than the one that was lost. The primary never is.
      const replica = first !== undefined && available.includes(first) ? first : undefined;
      fixed.set(transaction, replica);
      return replica;
    },
    suspect: (replica) => monitors.find(({ name }) => name === replica)?.suspect(),
    close: () => monitors.forEach((monitor) => monitor.close()),
  };
}
