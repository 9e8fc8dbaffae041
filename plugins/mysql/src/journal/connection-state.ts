import { createHash } from 'node:crypto';
import type { JournalDialect, RunQuery } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/quoting.ts';

/** A lock is the whole server's, and its name is short. Proxies of all versions must agree on it. */
function lockName(table: string): string {
  const hash = createHash('sha256').update(table).digest('hex').slice(0, 24);
  return `CONCAT('shardloom ddl ${hash} ', CRC32(DATABASE()))`;
}

export const lock: JournalDialect['lock'] = async (run, tables, seconds) => {
  const wait = seconds ?? '@@lock_wait_timeout';
  const takes = tables.toSorted().map((table) => `GET_LOCK(${lockName(table)}, ${wait}) <=> 1`);
  const [row] = await run(`SELECT ${takes.join(' AND ')} LIMIT 1`);
  if (row?.[0] === '1') return;
  const message = 'Lock wait timeout exceeded; other DDL on the same table is still running';
  throw new SqlError({ code: 'HY000', message, extra: { errno: '1205' } });
};

export const unlock: JournalDialect['unlock'] = (run, tables) => {
  const releases = tables.map((table) => `RELEASE_LOCK(${lockName(table)})`);
  // Not DO, which MySQL skips when sql_select_limit is 0.
  return cleanUp(run, `SELECT ${releases.join(', ')} LIMIT 1`);
};

const copy = 'shardloom_rehearsal';

/** A temporary table hides the real one of its name, so the statement needs no rewriting. */
export const onCopy: JournalDialect['onCopy'] = async (run, table, alter) => {
  const name = quoteName(table);
  const stored = await run(
    `SELECT column_name FROM information_schema.columns
     WHERE table_schema = DATABASE() AND table_name = ${quoteText(table)}
       AND COALESCE(generation_expression, '') = '' LIMIT 4096`,
  );
  const columns = stored.map(([column]) => quoteName(column ?? '')).join(', ');
  try {
    await run(`CREATE TEMPORARY TABLE ${copy} LIKE ${name}`);
    // The client's SQL mode may forbid values that the table has.
    await run(`INSERT IGNORE INTO ${copy} (${columns}) SELECT ${columns} FROM ${name}`);
    await run(`ALTER TABLE ${copy} RENAME TO ${name}`);
    await alter();
  } finally {
    await cleanUp(run, `DROP TEMPORARY TABLE IF EXISTS ${copy}, ${name}`);
  }
};

/** What is left on a connection would reach the next client to borrow it. */
async function cleanUp(run: RunQuery, sql: string): Promise<void> {
  await run(sql).catch(() => run('KILL CONNECTION_ID()').catch(() => undefined));
}
