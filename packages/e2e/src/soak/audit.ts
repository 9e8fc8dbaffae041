import type { Endpoint } from '@shardloom/testkit';
import { breachOf, readShards, type Attempt } from '../bank/bank.ts';
import type { Engine } from '../engines.ts';

/** Holds the shards' books against each other, and against what the clients were told. */
export async function audit(
  engine: Engine,
  shards: readonly Endpoint[],
  attempts: ReadonlyMap<number, Attempt>,
): Promise<string[]> {
  const read = async (columns: string, table: string): Promise<number[][]> => {
    const rows = await readShards(engine, shards, (n) => `SELECT ${columns} FROM ${table}_${n}`);
    return rows.map((row) => row.map(Number));
  };
  const ledger = await read('transfer, account, amount', 'ledger');
  const accounts = await read('id, balance', 'account');

  const legs = new Map<number, number>();
  const booked = new Map<number, number>();
  for (const [transfer = NaN, account = NaN, amount = NaN] of ledger) {
    legs.set(transfer, (legs.get(transfer) ?? 0) + 1);
    booked.set(account, (booked.get(account) ?? 0) + amount);
  }
  const total = accounts.reduce((sum, [, balance = NaN]) => sum + balance, 0);
  return [
    ...(total === 0 ? [] : [`money was ${total > 0 ? 'made' : 'lost'}: ${Math.abs(total)}`]),
    ...accounts
      .filter(([id = NaN, balance]) => balance !== (booked.get(id) ?? 0))
      .map(([id]) => `account ${id} disagrees with its ledger`),
    ...[...attempts].flatMap(([transfer, attempt]) => breachOf(attempt, legs.get(transfer) ?? 0)),
  ];
}
