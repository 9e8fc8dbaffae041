import type { GlobalTransaction, TransactionContext } from '@shardloom/spi';
import { allFinished } from '@shardloom/spi';
import { commitInTurn, homeLast, plainOpening, rollBack, type Member } from './one-phase.ts';

export function localTransaction({ home, dialect }: TransactionContext): GlobalTransaction {
  const members: Member[] = [];
  return {
    join(branch, steps) {
      members.push({ branch });
      return plainOpening(steps);
    },
    async commit(shield) {
      const ordered = homeLast(members, home);
      // Finds a deferred constraint or a lost connection while all can still be rolled back. The
      // first needs no check: if its commit fails, nothing is committed.
      const { checkCommit } = dialect.statements;
      try {
        await allFinished(
          ordered.slice(1).map(({ branch }) => branch.connection.query(checkCommit)),
        );
      } catch (error) {
        await rollBack(members);
        throw error;
      }
      await commitInTurn(ordered, shield);
    },
    rollback: () => rollBack(members),
    abandon: () => undefined,
  };
}
