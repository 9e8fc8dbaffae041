import type { Beginning, BranchSteps, NamedBranches, Xid } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { quoteText } from '../dialect/quoting.ts';
import { decisions, empty, errnoOf, spell } from './tables.ts';

const readOnly = '1792';

const named: NamedBranches = {
  start(connection, xid, steps) {
    const beginning = steps.find(({ begins }) => begins)?.begins;
    // XA cannot start under table locks, and has no use in a transaction that cannot write.
    if (!beginning || beginning.access === 'readOnly') return undefined;
    return [
      // With autocommit off, any lookup of our own has begun a transaction. BEGIN would end it.
      ...(connection.inTransaction ? ['COMMIT'] : []),
      ...steps.flatMap(({ sql, begins }) => (begins ? opening(xid, begins) : sql)),
    ];
  },

  async end(connection, xid, outcome) {
    const ending = connection.query(`XA END ${spell(xid)}`);
    if (outcome === 'committed') {
      await ending;
      await connection.query(`XA COMMIT ${spell(xid)} ONE PHASE`);
    } else {
      // It fails after a deadlock, or a PREPARE that failed, and the rollback still works.
      await ending.catch(() => undefined);
      await connection.query(`XA ROLLBACK ${spell(xid)}`);
    }
  },
};

/** XA START takes none of the options of START TRANSACTION. */
function opening(xid: Xid, { access, snapshot }: Beginning): string[] {
  return [
    ...(access === 'readWrite' ? ['SET TRANSACTION READ WRITE'] : []),
    `XA START ${spell(xid)}`,
    ...(snapshot ? [`SELECT 1 FROM ${empty} LIMIT 1`] : []),
  ];
}

export const branchSteps: BranchSteps = {
  named,

  async wrote({ connection, mayHaveWritten }) {
    // A reader whose connection is gone has lost its locks, which the writes may rest on.
    if (!mayHaveWritten) await connection.query('DO 0');
    return mayHaveWritten;
  },

  async decide(connection, { global, sites }) {
    const insert = `INSERT INTO ${decisions} (id, sites) VALUES (${quoteText(global)}, ${quoteText(sites.join())})`;
    try {
      await connection.query(insert);
    } catch (error) {
      if (errnoOf(error) !== readOnly) throw error;
      // It was read-only from its start and has nothing to keep, but the others may have written.
      await connection.query('START TRANSACTION READ WRITE');
      await connection.query(insert);
    }
    if (connection.inTransaction) return;
    throw new SqlError({
      code: '40001',
      message: 'a data source has ended its part of the transaction',
    });
  },

  async prepare(connection, xid) {
    await connection.query(`XA END ${spell(xid)}`);
    await connection.query(`XA PREPARE ${spell(xid)}`);
  },
};
