import type { Statement } from '@shardloom/ast';
import type { ExecuteOptions, StatementText } from '@shardloom/spi';
import { cancelled } from '@shardloom/spi';
import { commitImplicitly } from '../control/implicit.ts';
import type { Client } from '../session/client.ts';
import { Outdated } from '../session/moving.ts';
import { routeCommand, type RoutedCommand } from './route-command.ts';

/** DDL waits for that of other processes, and is then planned by what they have left. */
export async function routeInTurn(
  client: Client,
  ast: Statement,
  text: StatementText,
  options: ExecuteOptions,
): Promise<RoutedCommand> {
  const { schema, database, transaction } = client;
  const routed = await routeCommand(client, ast, text, options);
  if (!routed.plan.changesSchema || !database.peers) return routed;
  // An implicit commit would end the turn that is about to be taken.
  if (database.dialect.transactions === 'implicit') await commitImplicitly(client);
  await schema.announce(() => client.cancelled || client.closed === true);
  if (client.closed || database.standing.retired) {
    transaction.schema.discard();
    throw client.closed ? cancelled() : new Outdated(client);
  }
  return schema.ready?.catalog === routed.catalog
    ? routed
    : routeCommand(client, ast, text, options);
}
