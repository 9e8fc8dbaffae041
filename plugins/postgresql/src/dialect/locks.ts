import type { LockDialect } from '@shardloom/spi';

export const locks: LockDialect = {
  deadlock: {
    code: '40P01',
    message: 'deadlock detected',
    detail: 'Transactions on several data sources were waiting for each other.',
  },

  async waits(connection) {
    const rows = await connection.query(
      `SELECT pid, pg_catalog.unnest(pg_catalog.pg_blocking_pids(pid))
       FROM pg_catalog.pg_locks WHERE NOT granted`,
    );
    return rows.map(([waiter, holder]) => ({ waiter: Number(waiter), holder: Number(holder) }));
  },
};
