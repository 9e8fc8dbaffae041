import type { Connection } from './backend.ts';
import type { NoticeBoard } from './deadlocks.ts';
import type { Branch, OpeningStep } from './transactions.ts';

/** Names a branch to its server. Each part is at most 64 letters, digits and underscores. */
export interface Xid {
  readonly global: string;
  readonly branch: string;
}

export type Verdict = 'committed' | 'aborted';

/** A row whose commit is that of a whole transaction. */
export interface Decision {
  readonly global: string;
  /** The identities of the sources that have prepared branches. */
  readonly sites: readonly string[];
}

/** How a kind of database prepares transactions, and where it keeps decisions. */
export interface TwoPhaseDialect {
  /** Readies a connection for recovery: it reads what is committed, and waits briefly for locks. */
  readonly setUp: readonly string[];
  /** Why this source cannot take part, naming the setting or privilege to change. */
  obstacle(connection: Connection): Promise<string | undefined>;
  /** Finds the table of decisions. With a `seed`, makes one that is marked with it if need be. */
  open(connection: Connection, seed: string | undefined): Promise<Participant | undefined>;
}

/** The statements of the protocol, for one data source. */
export interface Participant extends BranchSteps, RecoverySteps, NoticeBoard {
  /** The mark on its table, which a copy of the database has too. */
  readonly seed: string;
  /** The name of the physical database. */
  readonly database: string;
}

/** These run on a client's connection, under that client's settings. */
export interface BranchSteps {
  /** Set where a branch must begin in a special way if it is ever to be prepared. */
  readonly named?: NamedBranches;
  /** Also throws what would stop the branch from committing, as far as can be told. */
  wrote(branch: Branch): Promise<boolean>;
  /** Adds the row to the open transaction, or to a new one if that cannot have written. */
  decide(connection: Connection, decision: Decision): Promise<void>;
  prepare(connection: Connection, xid: Xid): Promise<void>;
}

export interface NamedBranches {
  /** What to run in place of `steps`, or nothing if such a transaction cannot be prepared. */
  start(connection: Connection, xid: Xid, steps: readonly OpeningStep[]): string[] | undefined;
  /** Ends a branch that was started and not prepared. */
  end(connection: Connection, xid: Xid, outcome: Verdict): Promise<void>;
}

export interface RecoverySteps {
  /** Ends a prepared branch. False if it is gone, or another session has it. */
  finish(connection: Connection, xid: Xid, outcome: Verdict): Promise<boolean>;
  /** May list the branches of others too. */
  prepared(connection: Connection): Promise<Xid[]>;
  /** `pending` while the transaction that holds the decision is open. The other answers are final. */
  probe(connection: Connection, global: string): Promise<Verdict | 'pending'>;
  decisions(connection: Connection, limit: number): Promise<Decision[]>;
  forget(connection: Connection, globals: readonly string[]): Promise<void>;
  /** Ends a session, on a server that would wait for a vanished coordinator for hours. */
  evict?(connection: Connection, session: number): Promise<void>;
}
