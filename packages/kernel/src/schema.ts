import { isDeepStrictEqual } from 'node:util';
import type {
  Catalog,
  CatalogStage,
  Description,
  Dialect,
  Executor,
  Layout,
  Lease,
} from '@shardloom/spi';
import type { SourceCatalog, SourceCatalogs } from '@shardloom/spi';
import { allFinished, SqlError } from '@shardloom/spi';
import { LRUCache } from 'lru-cache';
import { adopt } from './adopt.ts';
import type { Compiled } from './compile/compiled.ts';

/** A catalog with all that was worked out from it, so that DDL drops them together. */
export interface Snapshot {
  /** No two snapshots share one. */
  readonly epoch: number;
  readonly sources: SourceCatalogs;
  readonly catalog: Catalog;
  readonly plans: LRUCache<string, Compiled>;
  readonly descriptions: LRUCache<string, Description>;
}

export interface Ingredients {
  readonly name: string;
  readonly stage: CatalogStage;
  readonly dialect: Dialect;
  readonly layout: Layout;
  readonly dataSources: readonly string[];
}

/** Gives the tables that unfinished DDL is about, in lower case. */
type Unsettled = (() => Promise<readonly string[]>) | undefined;

/** Counted for the whole process, since connections keep their prepared statements through a change of rules. */
let epochs = 0;

const mebibyte = 2 ** 20;
const planCacheBytes = 32 * mebibyte;

/** The committed schema of a logical database. */
export class SharedSchema {
  current: Snapshot;
  private catchingUp: Promise<void> | undefined;
  private reads = 0;
  /** For each source, the read that `current` has. A later read sees all that an earlier did. */
  private readonly published = new Map<string, number>();
  /** Sources that have changed and could not be read, each with the last read that failed. */
  private readonly unread = new Map<string, number>();

  private constructor(
    private readonly ingredients: Ingredients,
    sources: SourceCatalogs,
  ) {
    this.current = this.snapshotOf(sources);
  }

  static async open(
    ingredients: Ingredients,
    executor: Executor,
    options: {
      readonly adopt: boolean;
      readonly unsettled?: Unsettled;
    },
  ): Promise<SharedSchema> {
    const lease = executor.lease();
    const reading = options.adopt
      ? adoptOn(ingredients, lease, options.unsettled)
      : readSources(ingredients, lease, ingredients.dataSources, new Map());
    return new SharedSchema(ingredients, await reading.finally(() => lease.close()));
  }

  /** For one that was opened without `adopt`, and does not serve yet. */
  async adopt(executor: Executor, unsettled: Unsettled): Promise<void> {
    const lease = executor.lease();
    const sources = await adoptOn(this.ingredients, lease, unsettled).finally(() => lease.close());
    this.current = this.snapshotOf(sources);
  }

  /** Another process has changed the tables. Reads that are under way may have missed that. */
  distrust(): void {
    const ticket = ++this.reads;
    for (const name of this.ingredients.dataSources) this.unread.set(name, ticket);
  }

  /** `current` is known to be out of date. */
  get behind(): boolean {
    return this.unread.size > 0;
  }

  /** Reads what is out of date, once for all who ask. A source that is still away is no obstacle, unless it is home. */
  async catchUp(borrow: () => Lease): Promise<void> {
    // That read may have begun before the change which this caller has to see.
    await this.catchingUp?.catch(() => undefined);
    if (!this.behind) return;
    await (this.catchingUp ??= this.readUnread(borrow).finally(
      () => (this.catchingUp = undefined),
    ));
  }

  private async readUnread(borrow: () => Lease): Promise<void> {
    await allFinished(
      [...this.unread.keys()].map(async (name) => {
        const lease = borrow();
        try {
          await this.refresh(lease, [name]);
        } catch (error) {
          if (name === this.ingredients.layout.home) throw error;
        } finally {
          lease.close();
        }
      }),
    );
  }

  /** Reads some sources again, outside any transaction, and shows the result to every client. */
  async refresh(lease: Lease, dataSources: readonly string[]): Promise<void> {
    const ticket = ++this.reads;
    const read = await readSources(
      this.ingredients,
      lease,
      dataSources,
      this.current.sources,
    ).catch((error: unknown) => {
      for (const name of dataSources)
        this.unread.set(name, Math.max(ticket, this.unread.get(name) ?? 0));
      throw error;
    });
    const newer = [...read].filter(([name]) => ticket > (this.published.get(name) ?? 0));
    for (const [name] of newer) {
      this.published.set(name, ticket);
      if (ticket > (this.unread.get(name) ?? 0)) this.unread.delete(name);
    }
    const { sources } = this.current;
    if (newer.every(([name, source]) => isDeepStrictEqual(source, sources.get(name)))) return;
    this.current = this.snapshotOf(new Map([...sources, ...newer]));
  }

  /** Builds the catalog anew from what has been read. */
  rebuild(): void {
    this.current = this.snapshotOf(this.current.sources);
  }

  /** The schema as one transaction sees it, with DDL that it has not committed. */
  async asSeenBy(lease: Lease, dataSources: readonly string[]): Promise<Snapshot> {
    const read = await readSources(this.ingredients, lease, dataSources, this.current.sources);
    return this.snapshotOf(new Map([...this.current.sources, ...read]));
  }

  private snapshotOf(sources: SourceCatalogs): Snapshot {
    const { stage, layout, dialect } = this.ingredients;
    return {
      epoch: ++epochs,
      sources,
      catalog: stage.build(sources, layout, dialect),
      plans: new LRUCache({ maxSize: planCacheBytes }),
      descriptions: new LRUCache({
        maxSize: 8 * mebibyte,
        maxEntrySize: mebibyte / 8,
        sizeCalculation: ({ columns = [] }, key) => 200 + 2 * key.length + 100 * columns.length,
      }),
    };
  }
}

function adoptOn(
  ingredients: Ingredients,
  lease: Lease,
  unsettled: Unsettled = () => Promise.resolve([]),
): Promise<SourceCatalogs> {
  return adopt(
    ingredients,
    lease,
    (names, previous) => readSources(ingredients, lease, names, previous),
    unsettled,
  );
}

async function readSources(
  { dialect, name: database }: Ingredients,
  lease: Lease,
  dataSources: readonly string[],
  previous: SourceCatalogs,
): Promise<SourceCatalogs> {
  async function read(name: string): Promise<[string, SourceCatalog]> {
    try {
      return [
        name,
        await dialect.schema.read((sql) => lease.query(name, sql), previous.get(name), database),
      ];
    } catch (error) {
      if (!(error instanceof SqlError)) throw error;
      const message = `cannot read the tables of data source "${name}": ${error.message}`;
      throw new SqlError({ code: error.diagnostic.code, message });
    }
  }
  await lease.connect(dataSources);
  return new Map(await Promise.all(dataSources.map(read)));
}
