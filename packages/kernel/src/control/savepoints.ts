import type { Identifier } from '@shardloom/ast';
import { Refusal, SqlError } from '@shardloom/spi';
import type { Client } from '../session/client.ts';
import type { Savepoint } from '../session/steps.ts';
import { ownSavepoint } from '../session/transaction.ts';

export async function setSavepoint(
  { transaction, settings, database }: Client,
  { name }: Identifier,
): Promise<void> {
  if (name === ownSavepoint)
    throw new Refusal(`a savepoint named ${name}, as its own are`, 'Choose another name.');
  await transaction.add({
    kind: 'savepoint',
    // A source may join under another SQL mode than the one that the client's text was written for.
    sql: `SAVEPOINT ${database.dialect.syntax.identifier(name, true)}`,
    name,
    settings: settings.state,
    cursors: transaction.cursors.opened,
  });
}

export async function releaseSavepoint(client: Client, name: Identifier): Promise<void> {
  const savepoint = find(client, name);
  await client.lease.runOnEnlisted(`RELEASE ${savepoint.sql}`);
  client.transaction.steps.release(savepoint);
}

export function rollBackTo(client: Client, name: Identifier): Promise<void> {
  return client.transaction.rollBackTo(find(client, name));
}

function find({ transaction }: Client, { name }: Identifier): Savepoint {
  const savepoint = transaction.steps.savepoint(name);
  if (savepoint) return savepoint;
  throw new SqlError({ code: '3B001', message: `savepoint "${name}" does not exist` });
}
