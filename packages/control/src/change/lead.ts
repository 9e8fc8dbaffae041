import { cancelled, messageOf, SqlError } from '@shardloom/spi';
import type { Link } from '../link.ts';
import { requireAlive } from '../peers/calls.ts';
import type { Held } from '../peers/turns.ts';
import { stateOf, type Contents, type State } from '../registry/state.ts';
import { entry, keys } from '../registry/view.ts';
import type { Follower } from './follower.ts';
import { requireOrder } from './reader.ts';

/** Longer than a data source may take to refuse a connection. */
const prepareMs = 45_000;

/**
 * Changes every proxy or none. Each opens the new configuration beside the old, and then holds back new
 * statements. Only when all have said so is it committed, so none can route by the old one afterwards.
 */
export async function leadChange(
  link: Link,
  follower: Follower,
  edit: (contents: Contents) => void | Promise<void>,
  isCancelled: () => boolean,
): Promise<void> {
  const { mirror, turns, calls } = link;
  const turn = await turns.take('change', isCancelled);
  try {
    await follower.catchUp();
    const state = await edited(follower, edit);
    if (!state) return;
    const view = await requireAlive(mirror);
    await calls.confirm(view.members, { kind: 'prepare', turn: turn.id, state }, prepareMs);
    const proposal = await follower.proposalOf(turn.id);
    const { disturbs } = proposal;
    // A refusal that can be foreseen holds nobody up.
    await proposal.verify();
    if (!disturbs) await proposal.adopt();
    if (isCancelled()) throw cancelled();
    await calls.confirm(view.members, { kind: 'pause', turn: turn.id, drain: disturbs });
    if (disturbs) {
      await proposal.verify();
      await proposal.adopt();
    }
    await commit(link, turn, state, view.revision(keys.roster));
    // Statements wait for it anyway. This is for logins, and for SHOW.
    await calls.ask(view.members, { kind: 'roll' }).catch(() => undefined);
  } finally {
    turns.release(turn);
  }
}

/** Gives nothing if all stays as it is. */
async function edited(
  { state: { databases, variables, changes }, read }: Follower,
  edit: (contents: Contents) => void | Promise<void>,
): Promise<State | undefined> {
  const contents = structuredClone({ databases, variables });
  await edit(contents);
  const text = JSON.stringify(contents);
  if (text === JSON.stringify({ databases, variables })) return undefined;
  for (const [at, config] of read.databases.entries()) {
    const next = contents.databases.find(({ name }) => name === config.name);
    if (next && JSON.stringify(next) !== JSON.stringify(databases[at])) requireOrder(config, next);
  }
  return stateOf(contents, changes + 1);
}

async function commit({ mirror }: Link, turn: Held, state: State, roster: number): Promise<void> {
  const when = { [keys.turn]: turn.revision, [keys.roster]: roster };
  const put = [entry(keys.state, state, false)];
  const outcome = await mirror
    .write({ when, put, remove: [keys.turn] })
    .catch((error: unknown) => error as SqlError);
  if (outcome === true) return;
  // With the turn gone the write can no longer arrive, so what is read then is final.
  const view = await mirror
    .write({ when: { [keys.turn]: turn.revision }, remove: [keys.turn] })
    .then(() => mirror.sync())
    .catch((error: unknown) => {
      const message = `the outcome of the change is unknown: ${messageOf(error)}`;
      throw new SqlError({ code: '08007', message, hint: 'Look before you repeat it.' });
    });
  if (view.state?.id === state.id) return;
  const message =
    'a proxy joined or lost touch during the change, so it was not made; try it again';
  throw outcome || new SqlError({ code: '40001', message });
}
