import type { Kill, Show, Use } from '@shardloom/ast';
import type { ExecuteOptions, Outcome } from '@shardloom/spi';
import type { Answer } from './answer.ts';
import type { Reach } from './conditions.ts';
import { fault, interrupted } from './faults.ts';
import { load } from './load.ts';
import { integerOf } from './operands.ts';
import { relay } from './relay.ts';
import { isMariadb } from './server-facts.ts';
import { showConditions } from './show-conditions.ts';
import type { ClientState } from './state.ts';

const done: Answer = { kind: 'ok', reach: 'tableless' };

/** Takes a statement from where the session leaves it. */
export function answerOutcome(
  state: ClientState,
  outcome: Outcome,
  options: ExecuteOptions,
): Answer | Promise<Answer> {
  switch (outcome.kind) {
    case 'result':
      state.leaving = outcome.last === true;
      return relay(state, outcome.stream, reachOf(outcome));
    case 'load':
      return load(state, outcome.shape, outcome.sink);
    case 'connection':
      return answerOwn(state, outcome.statement, options);
  }
}

export function reachOf({ tableless }: { readonly tableless?: boolean }): Reach {
  return tableless ? 'tableless' : 'tables';
}

function answerOwn(
  state: ClientState,
  statement: Use | Kill | Show,
  options: ExecuteOptions,
): Answer | Promise<Answer> {
  switch (statement.kind) {
    case 'use':
      return use(state, statement.database.name);
    case 'kill':
      return kill(state, integerOf(statement.id, options), statement.scope);
    case 'show':
      return showConditions(state, statement, options);
  }
}

export function use({ session }: ClientState, database: string): Answer {
  session.use(database);
  return done;
}

export async function kill(state: ClientState, id: bigint, scope: Kill['scope']): Promise<Answer> {
  const { roster, identity, session } = state;
  if (id !== BigInt(identity.id)) {
    await roster.kill(id, scope, identity.user);
    return done;
  }
  // The statement that this interrupts is itself.
  state.leaving = scope === 'connection';
  const saysKilled = state.leaving && isMariadb(session.serverSettings);
  throw saysKilled ? fault('killed', 'Connection was killed') : interrupted();
}
