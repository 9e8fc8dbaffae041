import { SqlError } from '@shardloom/spi';
import type { Request, View } from '../registry/view.ts';
import type { System } from '../statements/operations.ts';
import type { Reply } from './calls.ts';
import { ForeignDdl } from './ddl.ts';
import { processReply } from './nodes.ts';

/** Makes this process act on each view from now on. `joined` is the one in which it became a member. */
export function attend({ kernel, link, follower, gate }: System, joined: View): void {
  const { mirror, membership, turns, calls } = link;
  const foreign = new ForeignDdl(kernel, joined);

  /** Its own turn may have lapsed while the registry was away, with the work for it still going on. */
  function requireIdle(turn: string): void {
    if (!turns.held || turns.held.id === turn) return;
    throw new SqlError({
      code: '55P03',
      message: 'it is still running DDL or a change; try again',
    });
  }

  async function obey(request: Exclude<Request, { kind: 'processes' }>): Promise<void> {
    switch (request.kind) {
      case 'prepare':
        requireIdle(request.turn);
        return follower.prepare(request.turn, request.state);
      case 'pause':
        return follower.pause(request.turn, request.drain);
      case 'ddl':
        requireIdle(request.turn);
        foreign.begin(request.ddl, request.turn);
        return;
      case 'refresh':
        foreign.end(request.ddl, request.database);
        return;
      case 'roll':
        return follower.catchUp();
    }
  }

  const serve = async (request: Request): Promise<Reply> =>
    request.kind === 'processes'
      ? processReply(gate, membership.id)
      : obey(request).then(() => ({}));

  let wasMember = true;
  mirror.listener = (view) => {
    foreign.watch(view);
    if (!view) return;
    // One that was removed is told of no DDL until it has joined again.
    const isMember = view.members.some(({ id }) => id === membership.id);
    if (!isMember || !wasMember) kernel.distrust();
    wasMember = isMember;
    follower.follow(view);
    membership.mend(view);
    turns.mend(view);
    calls.attend(view, serve);
  };
}
