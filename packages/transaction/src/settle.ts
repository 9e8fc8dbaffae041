import { setTimeout as sleep } from 'node:timers/promises';
import type { Verdict, Xid } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import type { Site } from './sites.ts';
import { readXid } from './xid.ts';

const attempts = 8;
/** A server notices a closed connection well within this many, and a broken one never. */
const attemptsBeforeEviction = 3;

export function evict({ steward, participant }: Site, session: number): Promise<void> {
  return steward.use(async (connection) => participant.evict?.(connection, session));
}

/** False if the branch is still there, in the hands of another session. */
export function tryFinish(
  { steward, participant }: Site,
  xid: Xid,
  outcome: Verdict,
): Promise<boolean> {
  return steward.use(async (connection) => {
    if (await participant.finish(connection, xid, outcome)) return true;
    const prepared = await participant.prepared(connection);
    return !prepared.some(({ global, branch }) => global === xid.global && branch === xid.branch);
  });
}

/** Finishes a branch whose own connection we have closed. */
export async function settle(site: Site, xid: Xid, outcome: Verdict): Promise<void> {
  for (let attempt = 1; attempt <= attempts; attempt++) {
    if (await tryFinish(site, xid, outcome)) return;
    const owner = attempt === attemptsBeforeEviction ? readXid(xid)?.owner : undefined;
    if (owner) await evict(site, owner.session);
    await sleep(50 * attempt);
  }
  const message = `another session keeps the prepared transaction ${xid.global}`;
  throw new SqlError({ code: '55006', message });
}

/** Asks for the outcome of a transaction whose deciding connection we have closed. */
export async function learnOutcome(
  site: Site,
  global: string,
  session: number,
): Promise<Verdict | undefined> {
  const deadline = Date.now() + 5000;
  for (let attempt = 1; attempt <= attempts && Date.now() < deadline; attempt++) {
    const answer = await site.steward
      .use((connection) => site.participant.probe(connection, global))
      .catch(() => undefined);
    if (answer === 'committed' || answer === 'aborted') return answer;
    if (answer === 'pending') await evict(site, session).catch(() => undefined);
    await sleep(50 * attempt);
  }
  return undefined;
}
