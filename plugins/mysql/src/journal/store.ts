import { randomUUID } from 'node:crypto';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Claim, JournalDialect, JournalWork, Lease, Progress } from '@shardloom/spi';
import type { TextRows } from '@shardloom/spi';
import { drain, SqlError } from '@shardloom/spi';
import { quoteText } from '../dialect/quoting.ts';
import { unlessMissing } from '../supply/counter-store.ts';

const table = 'shardloom_ddl_v1';

/** Users' databases hold this, so it changes only with a migration. */
const definition = `CREATE TABLE IF NOT EXISTS ${table} (
  id CHAR(36) NOT NULL PRIMARY KEY,
  statement LONGTEXT NOT NULL,
  table_names LONGTEXT NOT NULL,
  work LONGTEXT NOT NULL,
  step INT NOT NULL DEFAULT 0,
  witness CHAR(64),
  runner CHAR(36) NOT NULL,
  revision BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB CHARACTER SET utf8mb4`;

const patience = new Map([['lock_wait_timeout', '10']]);

/** It has connections of its own, since a client under LOCK TABLES could not reach the table. */
export const openStore: JournalDialect['store'] = (aside, home) => {
  async function once<Result>(work: (lease: Lease) => Promise<Result>): Promise<Result> {
    const lease = aside();
    lease.settings = patience;
    try {
      await lease.connect([home]);
      return await work(lease);
    } finally {
      lease.close();
    }
  }

  /** Every statement here can be repeated, so one lost connection need not stop the DDL. */
  function twice<Result>(work: (lease: Lease) => Promise<Result>): Promise<Result> {
    return once(work).catch((error: unknown) => {
      if (error instanceof SqlError && error.diagnostic.code.startsWith('08')) return once(work);
      throw error;
    });
  }

  const read = (sql: string): Promise<TextRows> => twice((lease) => lease.query(home, sql));
  const write = (sql: string): Promise<number> =>
    twice(async (lease) => (await drain(lease.run(home, { sql }))).rows ?? 0);

  function claimed(id: string, runner: string, work: JournalWork, progress: Progress): Claim {
    const own = `id = ${quoteText(id)} AND runner = '${runner}'`;
    async function update(assignments: string): Promise<void> {
      // The revision makes the row count as changed even when the statement is repeated.
      const sql = `UPDATE ${table} SET ${assignments}, revision = revision + 1 WHERE ${own}`;
      if ((await write(sql)) === 0)
        throw new SqlError({ code: 'HY000', message: 'another session has taken the change over' });
    }
    return {
      work,
      progress,
      advance: ({ step, witness }) =>
        update(`step = ${step}, witness = ${witness === undefined ? 'NULL' : quoteText(witness)}`),
      async replace(other) {
        await update(`work = '${packed(other)}', step = 0, witness = NULL`);
        return claimed(id, runner, other, { step: 0, witness: undefined });
      },
      async remove() {
        await write(`DELETE FROM ${table} WHERE ${own}`);
      },
    };
  }

  return {
    table,

    async list() {
      const sql = `SELECT id, statement, table_names FROM ${table} LIMIT 1000000`;
      return ((await unlessMissing(read(sql))) ?? []).map(([id, statement, tables]) => ({
        id: id ?? '',
        statement: statement ?? '',
        tables: JSON.parse(tables ?? '[]') as string[],
      }));
    },

    async add({ id, statement, tables }, work, witness) {
      const runner = randomUUID();
      const values = [id, statement, JSON.stringify(tables), packed(work), witness, runner];
      const sql = `INSERT INTO ${table} (id, statement, table_names, work, witness, runner)
        VALUES (${values.map(quoteText).join(', ')}) ON DUPLICATE KEY UPDATE id = id`;
      if ((await unlessMissing(write(sql))) === undefined) {
        await write(definition);
        await write(sql);
      }
      return claimed(id, runner, work, { step: 0, witness });
    },

    async claim(id) {
      const runner = randomUUID();
      const where = `WHERE id = ${quoteText(id)}`;
      await write(`UPDATE ${table} SET runner = '${runner}' ${where}`);
      const [row] = await read(`SELECT work, step, witness FROM ${table} ${where} LIMIT 1`);
      if (!row) return undefined;
      const [work, step, witness] = row;
      const progress = { step: Number(step), witness: witness ?? undefined };
      return claimed(id, runner, unpacked(work ?? ''), progress);
    },
  };
};

/** The steps are nearly alike, and a thousand of them have to fit in one packet. */
function packed(work: JournalWork): string {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 4 };
  return brotliCompressSync(JSON.stringify(work), { params }).toString('base64');
}

function unpacked(text: string): JournalWork {
  return JSON.parse(brotliDecompressSync(Buffer.from(text, 'base64')).toString()) as JournalWork;
}
