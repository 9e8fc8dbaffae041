import type { Logger, Verdict, Xid } from '@shardloom/spi';
import { allFinished, messageOf, outcomeUnknown, SqlError } from '@shardloom/spi';
import type { Debts } from './debts.ts';
import { commitAlone, rollBack, type Member } from './one-phase.ts';
import { learnOutcome, settle } from './settle.ts';
import type { Site } from './sites.ts';
import { within } from './steward.ts';
import { xidOf, type Seat } from './xid.ts';

export interface Shared {
  readonly database: string;
  readonly home: string;
  readonly sites: ReadonlyMap<string, Site>;
  readonly debts: Debts;
  readonly logger: Logger;
}

export interface Party extends Member {
  readonly site: Site;
}

interface Voter extends Party {
  readonly xid: Xid;
  prepared: boolean;
}

/** A client cannot cancel these steps, so a server that stays silent is given up. */
const stepMs = 30_000;

export function seatOf({ site, branch }: Party): Seat {
  return { identity: site.identity, session: branch.connection.session };
}

/**
 * Writes the decision in the decider's open transaction, prepares the others, commits the decider,
 * and then the others.
 */
export async function commitAtomically(
  shared: Shared,
  global: string,
  decider: Party,
  others: readonly Party[],
): Promise<void> {
  const voters = others.map((party) => ({
    ...party,
    xid: xidOf(global, seatOf(party)),
    prepared: false,
  }));
  const { connection } = decider.branch;
  const sites = others.map(({ site }) => site.identity);
  try {
    // The row comes first: recovery takes a prepared branch that has none, not even an uncommitted
    // one, for aborted.
    await step(decider, decider.site.participant.decide(connection, { global, sites }));
    await allFinished(voters.map(prepare));
  } catch (error) {
    await Promise.all([rollBack([decider]), ...voters.map(abort)]);
    throw error;
  }

  await step(decider, commitAlone(decider)).catch((error: unknown) =>
    requireCommitted(global, decider, voters, error),
  );
  await Promise.all(voters.map((voter) => commit(shared, voter)));
}

function step<Result>({ branch }: Party, work: Promise<Result>): Promise<Result> {
  return within(stepMs, branch.connection, work);
}

async function prepare(voter: Voter): Promise<void> {
  await step(voter, voter.site.participant.prepare(voter.branch.connection, voter.xid));
  voter.prepared = true;
}

/** An error from COMMIT proves nothing, so the decider's server is asked what became of it. */
async function requireCommitted(
  global: string,
  decider: Party,
  voters: readonly Voter[],
  error: unknown,
): Promise<void> {
  const { dataSource, connection } = decider.branch;
  await step(decider, rollBack([decider]));
  const outcome = await learnOutcome(decider.site, global, connection.session);
  if (outcome === 'committed') return;
  // Recovery may have finished a committed transaction meanwhile, and removed its row. It cannot
  // have done so while a branch is still prepared.
  const stillPrepared = outcome === 'aborted' && (await anyPrepared(global, voters));
  const answered = !isUnknown(error);
  if (outcome === 'aborted' && (stillPrepared || answered)) {
    await Promise.all(voters.map(abort));
    if (answered) throw error;
    const message = `the transaction was rolled back: the connection to data source "${dataSource}" was lost`;
    throw new SqlError({ code: '08006', message });
  }
  // Closing hands the branches over to recovery.
  for (const { branch } of voters) branch.connection.close();
  throw answered ? outcomeUnknown(dataSource, error) : error;
}

function isUnknown(error: unknown): boolean {
  return error instanceof SqlError && error.diagnostic.code === '08007';
}

async function anyPrepared(global: string, voters: readonly Voter[]): Promise<boolean> {
  const lists = await Promise.all(
    voters.map(({ site: { steward, participant } }) =>
      steward.use((connection) => participant.prepared(connection)).catch(() => []),
    ),
  );
  return lists.flat().some((xid) => xid.global === global);
}

async function abort(voter: Voter): Promise<void> {
  if (!voter.prepared) await step(voter, rollBack([voter]));
  // If its connection is gone, it may have been prepared without our hearing of it.
  if (voter.prepared || voter.branch.connection.closed) {
    // What cannot be rolled back now is left to recovery, which will find no decision.
    await finish(voter, 'aborted').catch(() => undefined);
  }
}

/** The transaction is committed by now, whatever becomes of this. */
async function commit({ debts, logger, database }: Shared, voter: Voter): Promise<void> {
  await finish(voter, 'committed').catch((error: unknown) => {
    debts.add(voter.site, voter.xid);
    logger.warn(
      { database, dataSource: voter.site.name, xid: voter.xid.global, cause: messageOf(error) },
      'a committed transaction waits for a data source to come back',
    );
  });
}

async function finish(voter: Voter, outcome: Verdict): Promise<void> {
  const { site, branch, xid } = voter;
  const finishing = step(voter, site.participant.finish(branch.connection, xid, outcome));
  if (await finishing.catch(() => false)) return;
  // MariaDB lets no other session finish a branch while its own is connected.
  if (site.participant.named) branch.connection.close();
  await settle(site, xid, outcome);
}
