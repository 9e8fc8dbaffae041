import type { BoundTable } from '@shardloom/spi';
import type { Fragment } from './fragment.ts';
import type { Survey } from './survey.ts';
import { clause } from './text.ts';

export interface Neighbours {
  readonly tests: readonly string[];
  /** The fragments that the tests join to. */
  readonly joined: readonly Fragment[];
}

const none: Neighbours = { tests: [], joined: [] };

/**
 * Conditions that have each shard join a fragment to the tables that lie beside it there, and drop
 * the rows that have no match. Only a neighbour with conditions of its own is worth the join.
 */
export async function neighboursOf(
  { host }: Survey,
  fragment: Fragment,
  others: readonly Fragment[],
  keyTests: (fragment: Fragment) => string[],
): Promise<Neighbours> {
  // A subquery would not see the rows that a locking read does.
  if (!fragment.table || fragment.locks) return none;
  const unused = new Set(others.filter((it) => it !== fragment && !it.locks));
  const joined: Fragment[] = [];

  async function testsOf(own: Fragment): Promise<string[]> {
    const tests: string[] = [];
    for (const other of unused) {
      if (!own.table || !other.table || !mayLieBeside(own.table, other.table)) continue;
      const joins = own.inlets.flatMap(({ sql, source }) =>
        other.columns.filter(({ base }) => base === source).map((it) => `${it.sql} = ${sql}`),
      );
      const exists = (conditions: readonly string[]): string =>
        `EXISTS (SELECT 1 FROM ${other.from}${clause('WHERE', [...new Set(joins), ...conditions], ' AND ')})`;
      if (
        joins.length === 0 ||
        !(await host.spreads(`SELECT 1 FROM ${own.from} WHERE ${exists([])}`))
      )
        continue;
      unused.delete(other);
      const conditions = [...other.where, ...keyTests(other), ...(await testsOf(other))];
      if (conditions.length === 0) continue;
      tests.push(exists(conditions));
      joined.push(other);
    }
    return tests;
  }

  const tests = await testsOf(fragment);
  const whole = `SELECT 1 FROM ${fragment.from}${clause('WHERE', [...fragment.where, ...tests], ' AND ')}`;
  return tests.length > 0 && (await host.spreads(whole)) ? { tests, joined } : none;
}

function mayLieBeside(
  { table: { placement: own } }: BoundTable,
  { table: { placement: other } }: BoundTable,
): boolean {
  if (other.kind === 'replicated') return true;
  return own.kind === 'partitioned' && other.kind === 'partitioned' && own.group === other.group;
}
