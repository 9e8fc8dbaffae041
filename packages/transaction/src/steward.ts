import type { Connection, TransactionSource } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';

const patienceMs = 10_000;

/** Closes the connection if the work takes too long, which makes the work fail. */
export async function within<Result>(
  limitMs: number,
  connection: Connection,
  work: Promise<Result>,
): Promise<Result> {
  const timer = setTimeout(() => connection.close(), limitMs);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * One connection to a source, outside its pool: clients that wait for a prepared branch's locks
 * may hold all of those. It does one job at a time, and reconnects when it has to.
 */
export class Steward {
  private connection: Connection | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(
    private readonly source: TransactionSource,
    private readonly setUp: readonly string[],
  ) {}

  use<Result>(job: (connection: Connection) => Promise<Result>): Promise<Result> {
    const result = this.queue.then(async () => {
      const connection = await this.connected();
      try {
        return await within(patienceMs, connection, job(connection));
      } finally {
        if (connection.inTransaction) connection.close();
      }
    });
    this.queue = result.catch(() => undefined);
    return result;
  }

  close(): void {
    this.closed = true;
    this.connection?.close();
  }

  private async connected(): Promise<Connection> {
    if (this.connection && !this.connection.closed) return this.connection;
    this.requireOpen();
    const connection = (this.connection = await this.source.connect());
    try {
      this.requireOpen();
      for (const sql of this.setUp) await within(patienceMs, connection, connection.query(sql));
      return connection;
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  private requireOpen(): void {
    if (this.closed) throw new SqlError({ code: '08003', message: 'Shardloom is shutting down' });
  }
}
