import type { Connection, LockDialect, LockWait } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';

const transactions = 'information_schema.INNODB_TRX';

/** MariaDB numbers no transaction that has only read, so it cannot name such a holder. */
const onMariadb = `SELECT r.trx_mysql_thread_id, b.trx_mysql_thread_id FROM ${transactions} r
  LEFT JOIN information_schema.INNODB_LOCK_WAITS w ON w.requested_lock_id = r.trx_requested_lock_id
  LEFT JOIN ${transactions} b ON b.trx_id = w.blocking_trx_id AND b.trx_id <> 0
  WHERE r.trx_state = 'LOCK WAIT'`;

const onMysql = `SELECT r.trx_mysql_thread_id, b.trx_mysql_thread_id FROM ${transactions} r
  LEFT JOIN performance_schema.data_lock_waits w ON w.REQUESTING_ENGINE_TRANSACTION_ID = r.trx_id
  LEFT JOIN ${transactions} b ON b.trx_id = w.BLOCKING_ENGINE_TRANSACTION_ID
  WHERE r.trx_state = 'LOCK WAIT'`;

/** Needs PROCESS alone. */
const waitersOnly = `SELECT trx_mysql_thread_id, NULL FROM ${transactions} WHERE trx_state = 'LOCK WAIT'`;

/** Any user sees its own sessions, but there a wait for a row looks like any slow statement. */
const slowLockers = `SELECT ID, NULL FROM information_schema.PROCESSLIST
  WHERE COMMAND IN ('Query', 'Execute') AND TIME >= 2
    AND (INFO NOT RLIKE '^[[:space:](]*(select|with)'
         OR INFO RLIKE 'for[[:space:]]+(update|share)|in[[:space:]]+share[[:space:]]+mode')`;

const forOtherLocks = `SELECT ID, NULL FROM information_schema.PROCESSLIST
  WHERE STATE LIKE 'Waiting for % lock' OR STATE = 'User lock'`;

/** From the most telling to the least. */
const forRowLocks = [onMariadb, onMysql, waitersOnly, slowLockers];
/** Where in that list each connection's server and privileges let it start. */
const firstAllowed = new WeakMap<Connection, number>();

export const locks: LockDialect = {
  deadlock: {
    code: '40001',
    message: 'Deadlock found when trying to get lock; try restarting transaction',
    extra: { errno: '1213' },
  },

  async waits(connection) {
    return [...(await rowWaits(connection)), ...(await read(connection, forOtherLocks))];
  },
};

async function rowWaits(connection: Connection): Promise<LockWait[]> {
  const at = firstAllowed.get(connection) ?? 0;
  const sql = forRowLocks[at];
  if (sql === undefined) return [];
  return read(connection, sql).catch((error: unknown) => {
    // An unknown table, or a missing privilege.
    if (!(error instanceof SqlError) || !error.diagnostic.code.startsWith('42')) throw error;
    firstAllowed.set(connection, at + 1);
    return rowWaits(connection);
  });
}

async function read(connection: Connection, sql: string): Promise<LockWait[]> {
  const rows = await connection.query(sql);
  return rows.map(([waiter, holder]) => ({
    waiter: Number(waiter),
    holder: typeof holder === 'string' ? Number(holder) : undefined,
  }));
}
