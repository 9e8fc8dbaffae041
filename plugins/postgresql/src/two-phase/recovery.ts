import type { RecoverySteps } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { quoteText } from '../dialect/syntax.ts';
import { gidOf } from './branch.ts';

const duplicate = '23505';
const lockTimeout = '55P03';
const noSuchBranch = '42704';
const busy = '55000';

const codeOf = (error: unknown): string => (error instanceof SqlError ? error.diagnostic.code : '');

export function recoverySteps(table: string): RecoverySteps {
  return {
    async finish(connection, xid, outcome) {
      try {
        await connection.query(
          `${outcome === 'committed' ? 'COMMIT' : 'ROLLBACK'} PREPARED ${gidOf(xid)}`,
        );
        return true;
      } catch (error) {
        if ([noSuchBranch, busy].includes(codeOf(error))) return false;
        throw error;
      }
    },

    async prepared(connection) {
      const rows = await connection.query(
        'SELECT gid FROM pg_catalog.pg_prepared_xacts WHERE database = pg_catalog.current_database()',
      );
      return rows.flatMap(([gid]) => {
        const [global, branch, ...rest] = gid?.split('.') ?? [];
        return global && branch && rest.length === 0 ? [{ global, branch }] : [];
      });
    },

    // A SELECT would not see the row of a coordinator that is about to commit. An INSERT waits for it.
    async probe(connection, global) {
      try {
        await connection.query(
          `BEGIN; SET LOCAL lock_timeout = '5ms'; INSERT INTO ${table} VALUES (${quoteText(global)}, ''); ROLLBACK`,
        );
        return 'aborted';
      } catch (error) {
        if (![duplicate, lockTimeout].includes(codeOf(error))) throw error;
        await connection.query('ROLLBACK');
        return codeOf(error) === duplicate ? 'committed' : 'pending';
      }
    },

    async decisions(connection, limit) {
      const rows = await connection.query(`SELECT id, sites FROM ${table} LIMIT ${limit}`);
      return rows.map(([global, sites]) => ({
        global: global ?? '',
        sites: (sites ?? '').split(','),
      }));
    },

    // Other proxies sweep too, and there is no need to wait for them.
    async forget(connection, globals) {
      await connection.query(
        `DELETE FROM ${table} WHERE id IN (
           SELECT id FROM ${table} WHERE id IN (${globals.map(quoteText).join()}) FOR UPDATE SKIP LOCKED)`,
      );
    },
  };
}
