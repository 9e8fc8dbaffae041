import type { StatementText } from '@shardloom/spi';
import { Refusal, SqlError } from '@shardloom/spi';
import type { Client } from '../session/client.ts';

/**
 * Before a statement is turned away, a server is asked whether it is valid at all: a mistake in it
 * should get the error that one database would give, not advice about shards.
 */
export async function secondOpinion(
  { lease, transaction }: Client,
  error: unknown,
  { sql }: StatementText,
  dataSource: string | undefined,
  types: readonly number[],
): Promise<unknown> {
  const unparsed = error instanceof SqlError && error.diagnostic.code === '42601';
  if (dataSource === undefined || transaction.state === 'failed') return error;
  if (!unparsed && !(error instanceof Refusal)) return error;
  // The server does not know PREVIEW, and would blame that.
  if (/^\s*preview\b/i.test(sql)) return error;
  try {
    await lease.connect([dataSource]);
    await lease.describe(dataSource, { sql }, types);
  } catch (verdict) {
    const aboutStatement =
      verdict instanceof SqlError && /^(42|22|0A)/.test(verdict.diagnostic.code);
    return aboutStatement ? verdict : error;
  }
  if (!unparsed) return error;
  const refusal = new Refusal(
    `syntax that its parser does not know (${error.message})`,
    'Write it another way.',
  );
  return new SqlError({ ...error.diagnostic, ...refusal.diagnostic });
}
