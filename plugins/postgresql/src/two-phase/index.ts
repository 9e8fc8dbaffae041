import type { TwoPhaseDialect } from '@shardloom/spi';
import { noticeBoard } from './board.ts';
import { branchSteps } from './branch.ts';
import { recoverySteps } from './recovery.ts';
import { findOrMake } from './table.ts';

export const twoPhase: TwoPhaseDialect = {
  setUp: [
    `SET lock_timeout = '200ms'; SET statement_timeout = 0;
     SET default_transaction_isolation = 'read committed'; SET synchronous_commit = on`,
  ],

  async obstacle(connection) {
    const [row] = await connection.query('SHOW max_prepared_transactions');
    return row?.[0] === '0'
      ? 'max_prepared_transactions is 0; set it to max_connections and restart the server'
      : undefined;
  },

  async open(connection, seed) {
    const table = await findOrMake(connection, seed);
    return (
      table && {
        ...table,
        ...branchSteps(table.name),
        ...recoverySteps(table.name),
        ...noticeBoard(table.board),
      }
    );
  },
};
