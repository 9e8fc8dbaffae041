import type { RecoverySteps } from '@shardloom/spi';
import { quoteText } from '../dialect/quoting.ts';
import { decisions, errnoOf, spell } from './tables.ts';

const noSuchSession = '1094';
const lockTimeout = '1205';
const deadlock = '1213';
/** MariaDB also says so of a branch whose session is still connected. */
const noSuchBranch = '1397';
/** MariaDB's answer for a branch that changed nothing, once its session is gone. */
const rolledBack = '1402';
const lockedNow = '3572';

export const recoverySteps: RecoverySteps = {
  async finish(connection, xid, outcome) {
    try {
      await connection.query(`XA ${outcome === 'committed' ? 'COMMIT' : 'ROLLBACK'} ${spell(xid)}`);
      return true;
    } catch (error) {
      if ([noSuchBranch, rolledBack].includes(errnoOf(error))) return false;
      throw error;
    }
  },

  async prepared(connection) {
    const rows = await connection.query('XA RECOVER');
    return rows.flatMap(([format, length, , data]) =>
      format === '1' && data
        ? [{ global: data.slice(0, Number(length)), branch: data.slice(Number(length)) }]
        : [],
    );
  },

  // A plain SELECT would not see the row of a coordinator that is about to commit. A locking one
  // meets its lock, and unlike an INSERT can say so at once.
  async probe(connection, global) {
    const id = quoteText(global);
    try {
      const rows = await connection.query(
        `SELECT 1 FROM ${decisions} WHERE id = ${id} FOR UPDATE NOWAIT`,
      );
      if (rows.length === 0) return 'aborted';
    } catch (error) {
      if ([lockTimeout, lockedNow, deadlock].includes(errnoOf(error))) return 'pending';
      throw error;
    }
    // InnoDB shows a commit before its log is on disk. A later one of ours flushes both.
    await connection.query(`UPDATE ${decisions} SET probes = probes + 1 WHERE id = ${id}`);
    return 'committed';
  },

  async decisions(connection, limit) {
    const rows = await connection.query(`SELECT id, sites FROM ${decisions} LIMIT ${limit}`);
    return rows.map(([global, sites]) => ({
      global: global ?? '',
      sites: (sites ?? '').split(','),
    }));
  },

  async forget(connection, globals) {
    // A scan, which the server prefers for most of a small table, would wait for open decisions.
    await connection
      .query(
        `DELETE d FROM ${decisions} d FORCE INDEX (PRIMARY) WHERE id IN (${globals.map(quoteText).join()})`,
      )
      .catch((error: unknown) => {
        if (![lockTimeout, deadlock].includes(errnoOf(error))) throw error;
      });
  },

  async evict(connection, session) {
    if (session === connection.session) return;
    await connection.query(`KILL CONNECTION ${session}`).catch((error: unknown) => {
      if (errnoOf(error) !== noSuchSession) throw error;
    });
  },
};
