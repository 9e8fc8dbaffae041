import type { BranchSteps, Xid } from '@shardloom/spi';
import { drain, Refusal, SqlError } from '@shardloom/spi';
import { statements } from '../dialect/statements.ts';
import { quoteText } from '../dialect/syntax.ts';

/** The client's role may have no right to our table, and only a branch's owner can finish it. */
const asOurselves = ['SET LOCAL SESSION AUTHORIZATION DEFAULT', 'SET LOCAL role TO DEFAULT'];

/** A decision that a crash could take back would not be one. */
const durably = `SELECT pg_catalog.set_config('synchronous_commit', 'on', true)
  WHERE pg_catalog.current_setting('synchronous_commit') OPERATOR(pg_catalog.=) 'off'`;

/** Has the server itself abort the transaction of a coordinator that hangs or vanishes. */
const watched = `SET LOCAL idle_in_transaction_session_timeout = '20s'`;

export function gidOf({ global, branch }: Xid): string {
  return quoteText(`${global}.${branch}`);
}

export function branchSteps(table: string): BranchSteps {
  return {
    async wrote({ connection }) {
      // Deferred triggers may write too, and have to run as the client.
      const [row] = await connection.query(
        `${statements.checkCommit}; SELECT pg_catalog.txid_current_if_assigned() IS NOT NULL`,
      );
      return row?.[0] === 't';
    },

    async decide(connection, { global, sites }) {
      const insert = `INSERT INTO ${table} VALUES (${quoteText(global)}, ${quoteText(sites.join())})`;
      await connection
        .query([...asOurselves, watched, durably, insert].join('; '))
        .catch(explainReadOnly);
    },

    async prepare(connection, xid) {
      const sql = `PREPARE TRANSACTION ${gidOf(xid)}`;
      const { command } = await drain(connection.run({ prelude: asOurselves, sql })).catch(explain);
      if (command === 'ROLLBACK')
        throw new SqlError({ code: '40000', message: 'a data source rolled back its part' });
    },
  };
}

function explainReadOnly(error: unknown): never {
  if (!(error instanceof SqlError) || error.diagnostic.code !== '25006') throw error;
  throw new Refusal(
    'a commit over shards of a transaction that was made READ ONLY after its writes',
    'It was rolled back. Set READ ONLY under a savepoint, and release that before the commit.',
  );
}

function explain(error: unknown): never {
  if (!(error instanceof SqlError) || error.diagnostic.code !== '0A000') throw error;
  const hint =
    'It wrote to several shards, and was rolled back. Do this in a transaction of its own.';
  throw new SqlError({ ...error.diagnostic, hint });
}
