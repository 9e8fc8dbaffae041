import type { TransactionControl } from '@shardloom/ast';
import { allFinished, required, SqlError } from '@shardloom/spi';
import type { Client } from '../session/client.ts';
import type { Mode } from '../session/steps.ts';
import { chained } from './modes.ts';
import { releaseSavepoint, rollBackTo, setSavepoint } from './savepoints.ts';

/** Controls an `implicit` transaction. */
export async function controlImplicit(
  client: Client,
  statement: TransactionControl,
  sql: string,
): Promise<string> {
  const { transaction } = client;
  switch (statement.action) {
    case 'begin': {
      const { access, snapshot } = statement;
      await restart(client, [{ kind: 'mode', sql, begins: { access, snapshot } }]);
      if (snapshot) await enlistAll(client);
      break;
    }
    case 'commit':
    case 'rollback': {
      const { steps } = transaction;
      if (!statement.chain) transaction.ahead = [];
      if (transaction.state !== 'none') await transaction[statement.action]();
      if (statement.chain) await restart(client, chained(steps));
      break;
    }
    case 'setTransaction':
    case 'setConstraints':
      if (transaction.state !== 'none') {
        const message =
          "Transaction characteristics can't be changed while a transaction is in progress";
        throw new SqlError({ code: '25001', message });
      }
      transaction.setAhead({ kind: 'mode', sql });
      break;
    case 'savepoint': {
      if (!client.settings.autocommit) transaction.ensure('open');
      if (transaction.state === 'none') break;
      // It takes the place of an older one of its name.
      const older = transaction.steps.savepoint(statement.name.name);
      await setSavepoint(client, statement.name);
      if (older) transaction.steps.remove(older);
      break;
    }
    case 'release':
      await releaseSavepoint(client, statement.name);
      break;
    case 'rollbackTo':
      await rollBackTo(client, statement.name);
      break;
  }
  return '';
}

async function enlistAll({ lease, schema }: Client): Promise<void> {
  const { dataSources } = schema.latestCatalog;
  await lease.connect(dataSources);
  await allFinished(dataSources.map((name) => lease.enlist(name)));
}

/** What DDL and the like do before they start. */
export async function commitImplicitly({ transaction }: Client): Promise<void> {
  transaction.ahead = [];
  if (transaction.state !== 'none') await transaction.commit();
}

export async function unlockTables({ lease, database }: Client): Promise<void> {
  const { locked } = lease;
  if (locked.length === 0) return;
  const sql = required(database.dialect.statements.unlockTables, 'a statement that unlocks');
  await allFinished(locked.map((name) => lease.query(name, sql)));
  lease.locked = [];
}

async function restart(client: Client, modes: readonly Mode[]): Promise<void> {
  const { transaction } = client;
  if (transaction.state !== 'none') await transaction.commit();
  await unlockTables(client);
  transaction.begin('open', modes);
}
