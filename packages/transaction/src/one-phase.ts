import type { Branch, OpeningStep, Verdict } from '@shardloom/spi';
import { drain, messageOf, outcomeUnknown, SqlError } from '@shardloom/spi';

/** A branch that has not been prepared. */
export interface Member {
  readonly branch: Branch;
  /** Set where COMMIT and ROLLBACK will not do. */
  readonly end?: ((outcome: Verdict) => Promise<void>) | undefined;
}

export async function commitAlone({ branch, end }: Member): Promise<void> {
  const { dataSource, connection } = branch;
  const isClosed = (): boolean => connection.closed;
  const sent = !isClosed();
  try {
    if (end) {
      await end('committed');
      return;
    }
    const { command } = await drain(connection.run({ sql: 'COMMIT' }));
    if (command === 'ROLLBACK')
      throw new SqlError({ code: '40000', message: `data source "${dataSource}" rolled back` });
  } catch (error) {
    throw sent && isClosed() ? outcomeUnknown(dataSource, error) : error;
  }
}

/** A connection that cannot roll back is closed, which has the same effect. */
export async function rollBack(members: readonly Member[]): Promise<void> {
  await Promise.all(
    members.map(async ({ branch: { connection }, end }) => {
      // Sent even outside a transaction, since it also drops modes that were set for the next.
      const ending = end ? end('aborted') : drain(connection.run({ sql: 'ROLLBACK' }));
      await ending.catch(() => connection.close());
    }),
  );
}

/**
 * Commits one source after another, and rolls back the rest if one fails. This is not atomic, so
 * an error says what is already committed.
 */
export async function commitInTurn(members: readonly Member[], shield: () => void): Promise<void> {
  for (const [done, member] of members.entries()) {
    try {
      await commitAlone(member);
    } catch (error) {
      await rollBack(members.slice(done));
      if (done === 0) throw error;
      const committed = members.slice(0, done).map(({ branch }) => branch.dataSource);
      throw new SqlError({
        ...(error instanceof SqlError
          ? error.diagnostic
          : { code: 'XX000', message: messageOf(error) }),
        hint: `The transaction failed on ${member.branch.dataSource} after it was committed on ${committed.join(', ')}.`,
      });
    }
    shield();
  }
}

/** Its locks are what keeps writers of broadcast tables in one order. */
export function homeLast<Item extends Member>(members: readonly Item[], home: string): Item[] {
  const atHome = ({ branch }: Member): number => Number(branch.dataSource === home);
  return members.toSorted((a, b) => atHome(a) - atHome(b));
}

export function plainOpening(steps: readonly OpeningStep[]): string[] {
  return steps.filter(({ begins }, at) => at > 0 || !begins?.implied).map(({ sql }) => sql);
}
