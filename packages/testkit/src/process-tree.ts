import { setTimeout as sleep } from 'node:timers/promises';
import { outputOf } from './programs.ts';

/** Sends SIGKILL to a process and its children, and waits until they have gone. */
export async function killWithChildren(parent: number): Promise<void> {
  // Stopped first, so that it can neither start another child nor react to the death of one.
  process.kill(parent, 'SIGSTOP');
  const doomed = (await processes()).filter((one) => one.parent === parent).map(({ id }) => id);
  doomed.push(parent);
  for (const id of doomed) {
    try {
      process.kill(id, 'SIGKILL');
    } catch {
      // A child has ended by itself.
    }
  }
  while ((await processes()).some(({ id }) => doomed.includes(id))) await sleep(20);
}

/** Leaves out zombies, which stay for ever in a container whose first process reaps none. */
async function processes(): Promise<{ id: number; parent: number }[]> {
  const table = await outputOf('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'stat=']);
  return [...table.matchAll(/(\d+) +(\d+) +[^Z ]/g)].map(([, id, parent]) => ({
    id: Number(id),
    parent: Number(parent),
  }));
}
