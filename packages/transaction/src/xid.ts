import { createHash, randomBytes } from 'node:crypto';
import type { Xid } from '@shardloom/spi';

// Prepared branches outlive the proxy, so this is a stored format, and the digit is its version:
//   global: shardloom1_<decider>_<24 random hex digits>_<session>
//   branch: <site>_<session>

/** A connection on a site. Its number lets recovery end it if its proxy has vanished. */
export interface Seat {
  readonly identity: string;
  readonly session: number;
}

const globalPattern = /^shardloom1_([0-9a-f]{12})_[0-9a-f]{24}_(\d{1,10})$/;
const branchPattern = /^([0-9a-f]{12})_(\d{1,10})$/;

export function identityOf(...marks: readonly string[]): string {
  return createHash('sha256').update(JSON.stringify(marks)).digest('hex').slice(0, 12);
}

export function randomMark(): string {
  return randomBytes(12).toString('hex');
}

export function newGlobal({ identity, session }: Seat): string {
  return `shardloom1_${identity}_${randomMark()}_${session}`;
}

export function xidOf(global: string, { identity, session }: Seat): Xid {
  return { global, branch: `${identity}_${session}` };
}

/** Gives nothing for an id that some other program made. */
export function readXid({ global, branch }: Xid): { decider: Seat; owner: Seat } | undefined {
  const decider = seatIn(globalPattern, global);
  const owner = seatIn(branchPattern, branch);
  return decider && owner && { decider, owner };
}

function seatIn(pattern: RegExp, text: string): Seat | undefined {
  const [, identity, session] = pattern.exec(text) ?? [];
  return identity === undefined ? undefined : { identity, session: Number(session) };
}
