import type { Compare, Endpoint } from '@shardloom/testkit';
import type { Target } from '../conformance/suite.ts';
import { queryOnce } from '../engines.ts';
import { openJudge, type Judge } from '../judge.ts';

/** An oracle, with the server and the plain database that it asks. */
export interface Court extends Target {
  readonly reference: Endpoint;
  open(): Promise<Judge>;
}

/**
 * Opens oracles that outlive a crash of their servers, which some queries cause. It is Shardloom's fault
 * unless the query crashes the plain database by itself.
 */
export async function openSurviving(
  courts: readonly Court[],
): Promise<{ compares: Compare[]; close: () => Promise<unknown> }> {
  const openAll = (): Promise<Judge[]> => Promise.all(courts.map((court) => court.open()));
  let judges = await openAll();
  const close = (): Promise<unknown> => Promise.allSettled(judges.map((judge) => judge.close()));

  async function restartFallen(): Promise<boolean> {
    let fell = false;
    for (const { engine, server, reference } of courts) {
      await queryOnce(engine, reference, 'SELECT 1').catch(() => {
        fell = true;
        return server.restart();
      });
    }
    return fell;
  }

  const compares = courts.map(({ engine, reference }, at): Compare => async (...query) => {
    const asked = (judges[at] as Judge).compare(...query);
    const verdict = await asked.catch(() => undefined);
    if (verdict?.kind === 'same' || !(await restartFallen())) return asked;
    await close();
    const alone = await openJudge(engine.protocol, { subject: reference, reference });
    await Promise.allSettled([alone.compare(...query).then(() => alone.close())]);
    const isFatal = await restartFallen();
    judges = await openAll();
    return isFatal ? { kind: 'fatal' } : { kind: 'different', explanation: 'a server crashed' };
  });
  return { compares, close };
}
