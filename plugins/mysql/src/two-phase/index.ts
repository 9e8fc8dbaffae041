import type { TwoPhaseDialect } from '@shardloom/spi';
import { noticeBoard } from './board.ts';
import { branchSteps } from './branch.ts';
import { recoverySteps } from './recovery.ts';
import { board, decisions, empty, errnoOf } from './tables.ts';
import { quoteText } from '../dialect/quoting.ts';

/** What MySQL answers to XA RECOVER from a user who lacks the privilege. */
const denied = ['1227', '1401'];

export const twoPhase: TwoPhaseDialect = {
  setUp: [
    'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED',
    `SET autocommit = 1, completion_type = 0, innodb_lock_wait_timeout = 1, lock_wait_timeout = 5,
       sql_select_limit = DEFAULT, sql_safe_updates = 0`,
  ],

  async obstacle(connection) {
    try {
      await connection.query('XA RECOVER');
      return undefined;
    } catch (error) {
      if (!denied.includes(errnoOf(error))) throw error;
      return 'the user cannot list prepared transactions; GRANT XA_RECOVER_ADMIN ON *.* to it';
    }
  },

  async open(connection, seed) {
    const find = async (): Promise<readonly (string | null)[] | undefined> => {
      const rows = await connection.query(
        `SELECT TABLE_COMMENT, TABLE_SCHEMA FROM information_schema.TABLES
         WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME IN ('${decisions}', '${empty}', '${board}')
         ORDER BY TABLE_NAME`,
      );
      return rows.length === 3 ? rows[0] : undefined;
    };
    let found = await find();
    if (!found && seed !== undefined) {
      await connection.query(
        `CREATE TABLE IF NOT EXISTS ${empty} (id int PRIMARY KEY) ENGINE = InnoDB`,
      );
      await connection.query(
        `CREATE TABLE IF NOT EXISTS ${board} (
           proxy varbinary(64) PRIMARY KEY, notice mediumblob NOT NULL, posted bigint NOT NULL
         ) ENGINE = InnoDB`,
      );
      await connection.query(
        `CREATE TABLE IF NOT EXISTS ${decisions} (
           id varbinary(64) PRIMARY KEY, sites blob NOT NULL, probes int NOT NULL DEFAULT 0
         ) ENGINE = InnoDB COMMENT ${quoteText(seed)}`,
      );
      found = await find();
    }
    return (
      found && {
        seed: found[0] ?? '',
        database: found[1] ?? '',
        ...branchSteps,
        ...recoverySteps,
        ...noticeBoard,
      }
    );
  },
};
