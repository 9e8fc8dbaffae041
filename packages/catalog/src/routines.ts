import type { Catalog, Routine } from '@shardloom/spi';

/** A user's routine is no steadier than what it calls, whatever it is declared to be. */
export function routineFinder(
  routines: ReadonlyMap<string, Routine>,
  codeBehind: Catalog['codeBehind'],
): Catalog['routine'] {
  const judged = new Map<string, Routine>();

  function behaviourOf({ code = '', behaviour }: Routine): Routine['behaviour'] {
    const called = codeBehind(code).flatMap((text) =>
      [...text.toLowerCase().matchAll(/(\w+)(\s*\()?/g)].flatMap(([, name = '', parenthesis]) => {
        const found = routines.get(name)?.behaviour;
        return parenthesis || found === 'clock' ? found : [];
      }),
    );
    if (called.includes('local')) return 'local';
    // No token reaches inside a routine, so there the clock is as good as random.
    const varies = called.includes('random') || called.includes('clock');
    return varies && behaviour === 'pure' ? 'random' : behaviour;
  }

  return (name) => {
    const routine = judged.get(name) ?? routines.get(name);
    if (routine?.code === undefined || judged.has(name)) return routine;
    const result = { ...routine, behaviour: behaviourOf(routine) };
    judged.set(name, result);
    return result;
  };
}
