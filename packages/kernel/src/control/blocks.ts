import type { TransactionControl } from '@shardloom/ast';
import { SqlError } from '@shardloom/spi';
import { connectAny } from '../run/without-home.ts';
import type { Client } from '../session/client.ts';
import { constraintsSql, failedCheck } from './constraints.ts';
import { chained } from './modes.ts';
import { releaseSavepoint, rollBackTo, setSavepoint } from './savepoints.ts';

/** Controls a `blocks` transaction, and returns the name of the command that it turned out to be. */
export async function controlBlock(
  client: Client,
  statement: TransactionControl,
  sql: string,
): Promise<string> {
  const { transaction } = client;
  switch (statement.action) {
    case 'begin':
      transaction.requireUsable();
      if (transaction.state === 'open')
        warn(client, '25001', 'there is already a transaction in progress');
      if (transaction.state === 'none')
        transaction.begin('open', [{ kind: 'mode', sql, begins: {} }]);
      else await transaction.add({ kind: 'mode', sql });
      transaction.state = 'open';
      return statement.form === 'start' ? 'START TRANSACTION' : 'BEGIN';
    case 'commit':
    case 'rollback':
      return end(client, statement.action, statement.chain);
    case 'setTransaction':
      // Under a savepoint most changes are errors, and it takes a server to say so.
      if (transaction.state === 'open' && transaction.steps.lastSavepoint) await enlistAny(client);
      await setMode(client, 'mode', sql, 'SET TRANSACTION');
      return 'SET';
    case 'setConstraints':
      await setMode(
        client,
        'constraints',
        await constraintsSql(client, statement, sql),
        'SET CONSTRAINTS',
      ).catch((error: unknown) => failedCheck(client, error));
      return 'SET CONSTRAINTS';
    case 'savepoint':
      requireExplicit(client, 'SAVEPOINT');
      transaction.requireUsable();
      await setSavepoint(client, statement.name);
      return 'SAVEPOINT';
    case 'release':
      requireExplicit(client, 'RELEASE SAVEPOINT');
      transaction.requireUsable();
      await releaseSavepoint(client, statement.name);
      return 'RELEASE';
    case 'rollbackTo':
      requireExplicit(client, 'ROLLBACK TO SAVEPOINT');
      await rollBackTo(client, statement.name);
      transaction.state = 'open';
      return 'ROLLBACK';
  }
}

export async function setMode(
  client: Client,
  kind: 'mode' | 'constraints',
  sql: string,
  name: string,
): Promise<void> {
  const { transaction } = client;
  transaction.requireUsable();
  if (transaction.state === 'none')
    warn(client, '25P01', `${name} can only be used in transaction blocks`);
  else await transaction.add({ kind, sql });
}

export async function enlistAny(client: Client): Promise<void> {
  await client.lease.enlist(await connectAny(client));
}

async function end(client: Client, action: 'commit' | 'rollback', chain: boolean): Promise<string> {
  const { transaction } = client;
  const { state, steps } = transaction;
  if (chain) requireExplicit(client, `${action.toUpperCase()} AND CHAIN`);
  if (state === 'none' || state === 'batch')
    warn(client, '25P01', 'there is no transaction in progress');
  const committing = action === 'commit' && state !== 'failed';
  if (state !== 'none') await (committing ? transaction.commit() : transaction.rollback());
  if (chain) transaction.begin('open', chained(steps));
  return committing ? 'COMMIT' : 'ROLLBACK';
}

function requireExplicit({ transaction: { state } }: Client, name: string): void {
  if (state === 'open' || state === 'failed') return;
  throw new SqlError({ code: '25P01', message: `${name} can only be used in transaction blocks` });
}

function warn({ notify }: Client, code: string, message: string): void {
  notify({ severity: 'WARNING', code, message });
}
