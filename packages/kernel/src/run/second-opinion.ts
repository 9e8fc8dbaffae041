import type { StatementText } from '@shardloom/spi';
import { Refusal, SqlError } from '@shardloom/spi';
import { compile } from '../compile/compile.ts';
import type { Compiled, Elsewhere } from '../compile/compiled.ts';
import type { Client } from '../session/client.ts';
import { restater } from './diagnostics.ts';
import { shellText } from './shell-text.ts';

/**
 * Before a statement is turned away, a server is asked whether it is valid at all: a mistake in it
 * should get the error that one database would give, not advice about shards.
 */
export async function secondOpinion(
  client: Client,
  error: unknown,
  text: StatementText,
  dataSource: string,
  types: readonly number[],
): Promise<unknown> {
  const { lease, transaction, database, schema } = client;
  const unparsed = error instanceof SqlError && error.diagnostic.code === '42601';
  if (transaction.state === 'failed') return error;
  if (!unparsed && !(error instanceof Refusal)) return error;
  if (database.confidential.size > 0 && !text.translated) return error;
  // The server does not know PREVIEW, and would blame that.
  if (/^\s*preview\b/i.test(text.sql)) return error;
  try {
    const sql = unparsed ? text.sql : await shellText(client, text, dataSource);
    await lease.connect([dataSource]);
    await lease.describe(
      dataSource,
      {
        sql,
        restate: restater(client, schema.latestCatalog, text.sql, {
          unit: { dataSource, nodes: [] },
          sql,
        }),
      },
      types,
    );
  } catch (verdict) {
    if (!(verdict instanceof SqlError) || !/^(42|2[12]|0A)/.test(verdict.diagnostic.code))
      return error;
    // Where a statement can name any database, what a server says of an unread one is not for all.
    return unparsed && database.dialect.databases ? error : verdict;
  }
  if (!unparsed) return error;
  const refusal = new Refusal(
    `syntax that its parser does not know (${error.message})`,
    'Write it another way.',
  );
  return new SqlError({ ...error.diagnostic, ...refusal.diagnostic });
}

export async function compileChecked(
  client: Client,
  text: StatementText,
): Promise<Compiled | Elsewhere> {
  client.probe?.enter('parse');
  try {
    return await compile(client, text);
  } catch (error) {
    // It may name a database that this user must learn nothing of.
    if (error instanceof Refusal && client.database.dialect.databases) throw error;
    throw await secondOpinion(client, error, text, client.database.home, []);
  } finally {
    client.probe?.leave();
  }
}
