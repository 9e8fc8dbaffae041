/** What one proxy allows its clients. Zero means no limit, except for the two sizes at the end. */
export interface Limits {
  /** Clients that are logged in. */
  readonly connections: number;
  /** Sockets that have yet to log in. */
  readonly pendingLogins: number;
  readonly loginMs: number;
  readonly idleMs: number;
  readonly idleInTransactionMs: number;
  readonly statementMs: number;
  /** One message of a client that is logged in. */
  readonly packetBytes: number;
  /** For each connection. */
  readonly preparedStatements: number;
}

export const defaultLimits: Limits = {
  connections: 0,
  pendingLogins: 4096,
  loginMs: 30_000,
  idleMs: 28_800_000,
  idleInTransactionMs: 0,
  statementMs: 0,
  packetBytes: 2 ** 28,
  preparedStatements: 16_382,
};

/** `finishing` is Shardloom's own work, which is not timed: opening a session, ending a batch. */
export type Phase = 'login' | 'idle' | 'idleInTransaction' | 'statement' | 'finishing';

/** How a front end tells the proxy what a client is doing. A connection starts in `login`. */
export interface Activity {
  /** Starts the time anew, also for the same phase. It reads no clock, so it costs next to nothing. */
  enter(phase: Phase): void;
  /** The present statement has been cancelled for taking too long. */
  readonly overdue: boolean;
}

/** Why the proxy ends a connection. `stalled` is a client that holds up an overdue statement. */
export type Breach = 'pendingLogins' | 'login' | 'idle' | 'idleInTransaction' | 'stalled';
