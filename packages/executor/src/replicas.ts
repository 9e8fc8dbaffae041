import type { Branch, Coordinator, GlobalTransaction } from '@shardloom/spi';
import { drain } from '@shardloom/spi';

/** Lets replicas join transactions without the coordinator, since they have nothing to commit. */
export function besideReplicas(
  coordinator: Coordinator,
  replicas: ReadonlySet<string>,
): Coordinator {
  function begin(anchor: Branch): GlobalTransaction {
    const readers: Branch[] = [];
    let writers: GlobalTransaction | undefined;
    async function end(ending: Promise<void> | undefined): Promise<void> {
      const leaving = readers.map(({ connection }) =>
        drain(connection.run({ sql: 'ROLLBACK' })).catch(() => connection.close()),
      );
      await Promise.allSettled([ending, ...leaving]);
      await ending;
    }
    return {
      join(branch, steps) {
        if (replicas.has(branch.dataSource)) {
          readers.push(branch);
          return steps.filter(({ begins }, at) => at > 0 || !begins?.implied).map(({ sql }) => sql);
        }
        writers ??= coordinator.begin(replicas.has(anchor.dataSource) ? branch : anchor);
        return writers.join(branch, steps);
      },
      commit: (shield) => end(writers?.commit(shield)),
      rollback: () => end(writers?.rollback()),
      abandon: () => writers?.abandon(),
    };
  }
  return {
    begin,
    catchUp: (dataSources) => coordinator.catchUp?.(dataSources),
    close: () => coordinator.close(),
  };
}
