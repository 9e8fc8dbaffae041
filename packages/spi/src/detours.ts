import type { Connection } from './backend.ts';
import type { BoundStatement, Hints } from './bound.ts';
import type { ConfigError } from './errors.ts';
import type { StatementContext } from './stages.ts';
import type { Values } from './values.ts';

/**
 * A rule that gives several data sources one name. Other rules, the catalog and every stage see
 * only that name. Which member it means is decided once, from the client's own statement, and
 * holds for all that is run on that statement's behalf. A database has at most one of each kind.
 */
export type Detours = Replicas | Alternates;

export interface SourceGroup {
  readonly name: string;
  /** The member that the name means without a detour. A member may be another rule's group. */
  readonly main: string;
  readonly others: readonly string[];
  readonly mistake: (
    problem: string,
    unknown?: { readonly word: string; readonly known: Iterable<string> },
  ) => ConfigError;
}

/** The `others` are copies of `main`. They get no write, DDL or recovery, and may be down. */
export interface Replicas {
  readonly kind: 'replicas';
  readonly groups: readonly ReplicaGroup[];
  /**
   * Runs once for a statement's shape. After a `write`, the rest of its transaction stays on the
   * primaries; so does a client whose connection keeps state.
   */
  judge(statement: BoundStatement, context: StatementContext): 'replica' | 'primary' | 'write';
}

export interface ReplicaGroup extends SourceGroup {
  /** `replicas` are those of `others` that can serve. Must not reject for one that is down. */
  open(primary: Member, replicas: readonly Member[]): Promise<Rotation>;
}

export interface Member {
  /** As its group calls it. */
  readonly name: string;
  /** Opens a connection outside the pools, which the caller closes. */
  connect(): Promise<Connection>;
}

export interface Rotation {
  /** The replica for one read, or unset for the primary. Each transaction has its own object. */
  choose(transaction: object | undefined): string | undefined;
  /** A read that used this replica has lost a connection. */
  suspect(replica: string): void;
  close(): void;
}

/** Each group's one other member is a database apart, with its own tables, shells and counters. */
export interface Alternates {
  readonly kind: 'alternates';
  /** What messages call such a member: `shadow`. */
  readonly noun: string;
  readonly groups: readonly SourceGroup[];
  /**
   * Runs once for a statement's shape; `statement` is unset for DDL and the like. Unset means that
   * it stays on the main members. This and what it returns may throw a `Refusal`.
   */
  divert(
    statement: BoundStatement | undefined,
    marks: Marks,
    context: StatementContext,
  ): Diversion | undefined;
}

/** What a client has said about a statement. */
export interface Marks {
  readonly hint: Hints;
  /** What is inside each block comment, wherever that stands. */
  readonly comments: readonly string[];
}

export interface Diversion {
  /** Whether this execution goes to the other members. */
  applies(values: Values): boolean;
  /** For a load, whose rows come too late to decide: the fields to read, and a check of each row. */
  readonly rows?: { readonly wanted: readonly number[]; check(values: Values): void } | undefined;
}

/**
 * How many milliseconds a server is behind: 0 if it is no replica, and Infinity if it is known to
 * have stopped. `primary` gives nothing while that is down. It is called about once a second.
 */
export type LagGauge = (
  replica: Connection,
  primary: () => Promise<Connection | undefined>,
) => Promise<number>;
