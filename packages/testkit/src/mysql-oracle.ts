import mysql, { type Connection, type ConnectionOptions } from 'mysql2/promise';
import { difference, sideBySide } from './difference.ts';
import type { Endpoint } from './endpoint.ts';
import { askMysql, type MysqlAnswer, exactValues, type MysqlValue } from './mysql-answer.ts';
import type { CompareOptions, Verdict } from './oracle.ts';
import { orderedStatements } from './ordering.ts';

export interface MysqlOracle {
  /**
   * Runs a statement on the subject and then, unless it is refused, on the reference. With
   * `params`, even none, it is prepared and its rows are binary. Throws if a connection is lost.
   */
  compare(
    sql: string,
    params?: readonly MysqlValue[],
    options?: Omit<CompareOptions, 'binary'>,
  ): Promise<Verdict>;
  readonly subject: Connection;
  readonly reference: Connection;
  close(): Promise<void>;
}

/** As `openOracle`, for the MySQL protocol. `options` are for both of its connections. */
export async function openMysqlOracle(
  endpoints: { readonly subject: Endpoint; readonly reference: Endpoint },
  options: ConnectionOptions = {},
): Promise<MysqlOracle> {
  const subject = await connect(endpoints.subject, options);
  const reference = await connect(endpoints.reference, options).catch(async (error: unknown) => {
    await subject.end();
    throw error;
  });
  return {
    subject,
    reference,
    async compare(sql, params, { ordered, anyPlan, rowsOnly, reworded = sql } = {}) {
      const actual = await askMysql(subject, sql, params, anyPlan);
      if (actual.error?.code === '1235' && actual.message?.startsWith('Shardloom cannot run')) {
        return { kind: 'refused', message: actual.message };
      }
      const expected = await askMysql(reference, reworded, params, anyPlan);
      const promised = orderedStatements(sql, 'mysql');
      const shown = (answer: MysqlAnswer): MysqlAnswer =>
        rowsOnly
          ? { ...answer, results: answer.results.map((it) => ({ ...it, columns: undefined })) }
          : answer;
      const found = difference(
        shown(actual),
        shown(expected),
        (at) => ordered ?? promised[at] ?? false,
      );
      if (found === undefined) return { kind: 'same', failed: actual.error !== undefined };
      if (!actual.error && !expected.error) return { kind: 'different', explanation: found };
      const messages = sideBySide('message', actual.message ?? 'none', expected.message ?? 'none');
      return { kind: 'different', explanation: `${found}\n${messages}` };
    },
    async close() {
      await Promise.all([subject.end(), reference.end()]);
    },
  };
}

async function connect(endpoint: Endpoint, options: ConnectionOptions): Promise<Connection> {
  const client = await mysql.createConnection({ ...endpoint, ...exactValues, ...options });
  // Losing an idle connection would otherwise end the process; the next query reports it.
  return client.on('error', () => undefined);
}
