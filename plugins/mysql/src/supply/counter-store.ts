import type { DataNode, Lease, LogicalTable, TextRow } from '@shardloom/spi';
import { drain, SqlError } from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/quoting.ts';
import type { Steps } from './numbering.ts';

/** Users' databases hold this, so it changes only with a migration. */
const definition = `CREATE TABLE IF NOT EXISTS shardloom_sequence (
  table_name VARBINARY(255) NOT NULL PRIMARY KEY,
  next_value DECIMAL(30, 0) NOT NULL
) ENGINE = InnoDB COMMENT 'Shardloom format 1'`;

/** The client that waits for the count may itself hold the lock that is in the way. */
const patience = new Map([['lock_wait_timeout', '10']]);

const noSuchTable = '42S02';

/** The rows of `shardloom_sequence`. Each statement commits by itself, on a connection of its own. */
export class CounterStore {
  private defaults: Steps | undefined;

  constructor(
    private readonly aside: () => Lease,
    private readonly home: string,
  ) {}

  async steps(): Promise<Steps> {
    if (this.defaults) return this.defaults;
    const sql = 'SELECT @@auto_increment_increment, @@auto_increment_offset';
    const [increment, offset] = await this.firstRow(this.home, sql);
    return (this.defaults = { increment: BigInt(increment ?? 1), offset: BigInt(offset ?? 1) });
  }

  async read(table: string): Promise<bigint | undefined> {
    const sql = `SELECT next_value FROM shardloom_sequence WHERE table_name = ${quoteText(table)}`;
    const [next] = (await unlessMissing(this.firstRow(this.home, sql))) ?? [];
    return next ? BigInt(next) : undefined;
  }

  /** False if the row no longer holds `from`, which is unset for one that did not exist. */
  async swap(table: string, from: bigint | undefined, to: bigint): Promise<boolean> {
    const name = quoteText(table);
    const sql =
      from === undefined
        ? `INSERT IGNORE INTO shardloom_sequence VALUES (${name}, ${to})`
        : `UPDATE shardloom_sequence SET next_value = ${to} WHERE table_name = ${name} AND next_value = ${from}`;
    const changed = await unlessMissing(this.write(sql));
    if (changed === undefined) await this.write(definition);
    return changed === 1;
  }

  async remove(table: string): Promise<void> {
    await unlessMissing(
      this.write(`DELETE FROM shardloom_sequence WHERE table_name = ${quoteText(table)}`),
    );
  }

  /** Each node's own count has moved past every number that it was ever given. */
  async ofNodes({ name, placement }: LogicalTable): Promise<bigint> {
    const sources = placement.kind === 'replicated' ? placement.dataSources : [this.home];
    const nodes: DataNode[] = [
      ...sources.map((dataSource) => ({ dataSource, table: name })),
      ...(placement.kind === 'partitioned' ? placement.nodes : []),
    ];
    let greatest = 1n;
    for (const { dataSource, table } of nodes) {
      // Unlike information_schema this is never cached, and does not wait for LOCK TABLES.
      const sql = `SHOW CREATE TABLE ${quoteName(table)}`;
      const [, text] = (await unlessMissing(this.firstRow(dataSource, sql))) ?? [];
      const count = BigInt(/^\) ENGINE=\w+ AUTO_INCREMENT=(\d+)/m.exec(text ?? '')?.[1] ?? 1);
      if (count > greatest) greatest = count;
    }
    return greatest;
  }

  private firstRow(dataSource: string, sql: string): Promise<TextRow> {
    return this.on(dataSource, async (lease) => (await lease.query(dataSource, sql))[0] ?? []);
  }

  private write(sql: string): Promise<number> {
    return this.on(
      this.home,
      async (lease) => (await drain(lease.run(this.home, { sql }))).rows ?? 0,
    );
  }

  private async on<Result>(
    dataSource: string,
    work: (lease: Lease) => Promise<Result>,
  ): Promise<Result> {
    const lease = this.aside();
    lease.settings = patience;
    try {
      await lease.connect([dataSource]);
      return await work(lease);
    } finally {
      lease.close();
    }
  }
}

/** A rule may list nodes that are yet to be made, and our own table waits for its first count. */
export function unlessMissing<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error: unknown) => {
    if (error instanceof SqlError && error.diagnostic.code === noSuchTable) return undefined;
    throw error;
  });
}
