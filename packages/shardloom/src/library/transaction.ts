import type { Connection, Connections } from './connections.ts';
import type { HintScope } from './hints.ts';
import { requireKnown } from './options.ts';
import { statementsOn, type Lender, type Queryable } from './statements.ts';

const isolations = [
  'read uncommitted',
  'read committed',
  'repeatable read',
  'serializable',
] as const;

export interface TransactionOptions {
  readonly isolation?: (typeof isolations)[number] | undefined;
  readonly readOnly?: boolean | undefined;
}

export interface Transaction extends Queryable {
  /** Runs `work` inside a savepoint, which is rolled back to if it throws. */
  transaction<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>;
}

type Work<Result> = (transaction: Transaction) => Promise<Result>;

/** The whole transaction, or a savepoint in it. */
interface Level {
  readonly keep: string;
  readonly undo: string;
  /** A block around it has ended without waiting, so whatever it sent now would outlast that one's rollback. */
  readonly isOrphan: () => boolean;
}

const outermost: Level = { keep: 'COMMIT', undo: 'ROLLBACK', isOrphan: () => false };
const ignore = { start: () => undefined, row: () => undefined };

/** One connection's statements, in the order of their calls. */
class Turns implements Pick<Lender, 'lend'> {
  #last: Promise<unknown> = Promise.resolve();
  #holder: AbortController | undefined;
  #endedBefore: number | undefined;
  #savepoints = 0;

  constructor(private readonly connection: Connection) {}

  lend<Result>(
    work: (connection: Connection, wanted: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    this.#holder?.abort();
    const { signal } = (this.#holder = new AbortController());
    const result = this.#last.then(() => {
      // Anything later would commit by itself.
      if ((this.#endedBefore ?? this.#ended) !== this.#ended)
        throw new Error('the transaction has ended, by a deadlock, DDL, COMMIT or ROLLBACK');
      return work(this.connection, signal);
    });
    this.#last = result.catch(() => undefined);
    return result;
  }

  get #ended(): number {
    return this.connection.session.transactionsEnded;
  }

  async begin(statements: readonly string[]): Promise<void> {
    for (const sql of statements) await this.send(sql);
    this.#endedBefore = this.#ended;
  }

  send(sql: string): Promise<unknown> {
    return this.lend(({ link }) => link.run(sql, undefined, ignore));
  }

  /** PostgreSQL answers the COMMIT of a failed transaction by rolling back, with no error. */
  keep(sql: string): Promise<unknown> {
    return this.lend(({ link, session }) => {
      if (session.transaction !== 'failed') return link.run(sql, undefined, ignore);
      throw new Error('the transaction was rolled back, because one of its statements failed');
    });
  }

  newSavepoint(): string {
    return `shardloom_${++this.#savepoints}`;
  }
}

export async function inTransaction<Result>(
  connections: Connections,
  hints: HintScope,
  begin: readonly string[],
  work: Work<Result>,
): Promise<Result> {
  const connection = await connections.take();
  const turns = new Turns(connection);
  try {
    await turns.begin(begin);
    return await block(turns, hints, work, outermost);
  } finally {
    connections.giveBack(connection);
  }
}

async function block<Result>(
  turns: Turns,
  hints: HintScope,
  work: Work<Result>,
  { keep, undo, isOrphan }: Level,
): Promise<Result> {
  let over = false;
  let nested = false;
  const isOver = (): boolean => over || isOrphan();
  function checkOpen(): void {
    if (isOver()) throw new Error('the transaction is over; await each of its statements');
    // It would be undone with the savepoint, though its caller had seen it succeed.
    if (nested) throw new Error('a nested transaction is open; use that, or await it');
  }
  const lender: Lender = {
    keepsSettings: true,
    async lend(statement) {
      checkOpen();
      return turns.lend(statement);
    },
  };
  const transaction: Transaction = {
    ...statementsOn(lender, hints),
    async transaction(inner) {
      checkOpen();
      nested = true;
      try {
        const savepoint = `SAVEPOINT ${turns.newSavepoint()}`;
        await turns.send(savepoint);
        return await block(turns, hints, inner, {
          keep: `RELEASE ${savepoint}`,
          undo: `ROLLBACK TO ${savepoint}`,
          isOrphan: isOver,
        });
      } finally {
        nested = false;
      }
    },
  };
  try {
    const result = await work(transaction);
    checkOpen();
    over = true;
    await turns.keep(keep);
    return result;
  } catch (error) {
    over = true;
    // If this fails the connection is dropped, which rolls back as well.
    if (!isOrphan()) await turns.send(undo).catch(() => undefined);
    throw error;
  }
}

/** Only PostgreSQL takes the isolation level in the statement that begins. */
export function beginning(dialect: string, options: TransactionOptions): string[] {
  requireKnown('transaction', options, ['isolation', 'readOnly']);
  const { isolation, readOnly } = options;
  const start = `START TRANSACTION${readOnly ? ' READ ONLY' : ''}`;
  if (isolation === undefined) return [start];
  if (!isolations.includes(isolation))
    throw new TypeError(`the isolation must be one of: ${isolations.join(', ')}`);
  const level = `ISOLATION LEVEL ${isolation.toUpperCase()}`;
  return dialect === 'postgresql' ? [`${start} ${level}`] : [`SET TRANSACTION ${level}`, start];
}
