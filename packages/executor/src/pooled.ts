import type { Connection, Settings } from '@shardloom/spi';

export interface Pooled {
  readonly connection: Connection;
  /** What its last client left on it. */
  settings: Settings;
  /** What it was given at login, and cannot change. */
  readonly login: Settings;
  /** A request to cancel that is on its way, and must not hit the next client's statement. */
  cancelling: Promise<void> | undefined;
  readonly expiresAt: number;
  /** The sweep in which it was last given back. */
  idleSince: number;
  /** Its server may have gone without a word, so it has to answer before it is lent. */
  doubtful: boolean;
}

const patienceMs = 2000;

/** Closes the connection if it does not. */
export async function answers({ connection }: Pooled): Promise<boolean> {
  const timer = setTimeout(() => connection.close(), patienceMs);
  await connection.query('SELECT 1').catch(() => connection.close());
  clearTimeout(timer);
  return !connection.closed;
}
