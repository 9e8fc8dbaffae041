import type { Logger, Registry } from '@shardloom/spi';
import { Calls } from './peers/calls.ts';
import { Membership } from './peers/membership.ts';
import { Turns } from './peers/turns.ts';
import { Mirror } from './registry/mirror.ts';

export type Connect = (onChange: () => void) => Promise<Registry>;

/** This process's dealings with the registry, and through it with its peers. */
export interface Link {
  readonly mirror: Mirror;
  readonly membership: Membership;
  readonly turns: Turns;
  readonly calls: Calls;
}

export async function openLink(
  connect: Connect,
  logger: Logger,
  ownId: number | undefined,
): Promise<Link> {
  let poke = (): void => undefined;
  const mirror = new Mirror(await connect(() => poke()), logger);
  poke = () => mirror.poke();
  const membership = new Membership(mirror, logger, ownId);
  return {
    mirror,
    membership,
    turns: new Turns(mirror, membership.id),
    calls: new Calls(mirror, membership.id),
  };
}
