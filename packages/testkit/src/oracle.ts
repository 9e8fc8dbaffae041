import pg from 'pg';
import { ask } from './answer.ts';
import { difference } from './difference.ts';
import type { Endpoint } from './endpoint.ts';
import { orderedStatements } from './ordering.ts';

export type Verdict =
  | { readonly kind: 'same'; readonly failed: boolean }
  | { readonly kind: 'refused'; readonly message: string }
  | { readonly kind: 'different'; readonly explanation: string };

export interface CompareOptions {
  /** Unless given, order counts under an outermost ORDER BY and for INSERT ... RETURNING. */
  readonly ordered?: boolean | undefined;
  /** Asks for results in binary format, and compares their bytes. One statement only. */
  readonly binary?: boolean | undefined;
  /**
   * Overlooks what MySQL itself changes when its plan has a temporary table: which integer type a
   * column has, whether text is CHAR or VARCHAR, and whether a date has a character set.
   */
  readonly anyPlan?: boolean | undefined;
  /** Overlooks the columns altogether, for a MySQL reference that is another make of server. */
  readonly rowsOnly?: boolean | undefined;
  /** The same question in other words, which a MySQL reference is asked instead. */
  readonly reworded?: string | undefined;
}

export interface Oracle {
  /**
   * Runs statements on the subject and then on the reference, one call at a time. With `params`,
   * even none, it uses the extended protocol. Throws if a connection is lost.
   */
  compare(sql: string, params?: readonly unknown[], options?: CompareOptions): Promise<Verdict>;
  readonly subject: pg.Client;
  readonly reference: pg.Client;
  close(): Promise<void>;
}

/** Judges a database (the subject) by whether it answers as a plain one (the reference) does. */
export async function openOracle(endpoints: {
  readonly subject: Endpoint;
  readonly reference: Endpoint;
}): Promise<Oracle> {
  const subject = await connect(endpoints.subject);
  const reference = await connect(endpoints.reference).catch(async (error: unknown) => {
    await subject.end();
    throw error;
  });
  return {
    subject,
    reference,
    async compare(sql, params, { ordered, binary = false } = {}) {
      const actual = await ask(subject, sql, params, binary);
      if (actual.error?.code === '0A000' && actual.error.message.startsWith('Shardloom cannot')) {
        // A refusal fails the subject's transaction, so the reference's has to fail as well.
        if (actual.transaction === 'E') await ask(reference, 'BEGIN; SELECT 1/0', undefined, false);
        return { kind: 'refused', message: actual.error.message };
      }
      const expected = await ask(reference, sql, params, binary);
      const promised = orderedStatements(sql);
      const explanation = difference(actual, expected, (at) => ordered ?? promised[at] ?? false);
      return explanation === undefined
        ? { kind: 'same', failed: actual.error !== undefined }
        : { kind: 'different', explanation };
    },
    async close() {
      await Promise.all([subject.end(), reference.end()]);
    },
  };
}

async function connect(endpoint: Endpoint): Promise<pg.Client> {
  const client = new pg.Client({ ...endpoint });
  // Losing an idle connection would otherwise end the process; the next query reports it.
  client.on('error', () => undefined);
  await client.connect();
  return client;
}
