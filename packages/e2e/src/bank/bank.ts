import type { Endpoint } from '@shardloom/testkit';
import { queryOnce, type Engine, type Failure, type Row } from '../engines.ts';

export type Outcome = 'acknowledged' | Failure;

/** One account's part in a transfer. The amounts of a transfer add up to nothing. */
export interface Leg {
  readonly account: number;
  readonly amount: number;
}

/** A write of several parts, and what its client was told. */
export interface Attempt {
  readonly name: string;
  readonly outcome: Outcome;
  readonly parts: number;
}

export const bankKeys = { account: 'id', ledger: 'account' };

/** Every account opens with a balance of nothing. */
export function bankSchema(accounts: readonly number[]): string[] {
  return [
    'CREATE TABLE account (id int PRIMARY KEY, balance int NOT NULL DEFAULT 0)',
    'CREATE TABLE ledger (transfer int, account int, amount int, PRIMARY KEY (transfer, account))',
    `INSERT INTO account (id) VALUES (${accounts.join('), (')})`,
  ];
}

/** All of a transfer but its COMMIT. */
export function transferSql(transfer: number, legs: readonly Leg[]): string[] {
  return [
    'BEGIN',
    ...legs.flatMap(({ account, amount }) => [
      `UPDATE account SET balance = balance + ${amount} WHERE id = ${account}`,
      `INSERT INTO ledger (transfer, account, amount) VALUES (${transfer}, ${account}, ${amount})`,
    ]),
  ];
}

/** What is wrong, if anything, with finding so many of an attempt's parts stored. */
export function breachOf({ name, outcome, parts }: Attempt, stored: number): string[] {
  const wrong = (how: string): string[] => [`${how}: ${name}`];
  if (stored !== 0 && stored !== parts) return wrong(`torn (${stored} of ${parts}, ${outcome})`);
  if (stored === 0 && outcome === 'acknowledged') return wrong('acknowledged but absent');
  if (stored === parts && outcome === 'refused') return wrong('refused but present');
  return [];
}

/** The rows of all shards, read past the proxy. */
export async function readShards(
  engine: Engine,
  shards: readonly Endpoint[],
  sqlFor: (shard: number) => string,
): Promise<Row[]> {
  const rows = shards.map((shard, index) => queryOnce(engine, shard, sqlFor(index)));
  return (await Promise.all(rows)).flat();
}
