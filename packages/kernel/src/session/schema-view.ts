import type { Catalog, Lease } from '@shardloom/spi';
import { noSettings, SqlError } from '@shardloom/spi';
import type { Database } from '../database.ts';
import type { SharedSchema, Snapshot } from '../schema.ts';

/** What a transaction needs of it. */
export type SchemaChanges = Pick<SchemaView, 'latestCatalog' | 'noteChange' | 'discard'> & {
  publish(): Promise<void>;
};

/** The schema as one client sees it: the shared one, plus its own DDL until that is committed. */
export class SchemaView {
  private readonly changed = new Set<string>();
  private own: Snapshot | undefined;
  /** Set from the client's first DDL until other processes are told that it has ended. */
  private tellPeers: (() => Promise<void>) | undefined;

  private readonly shared: SharedSchema;

  constructor(
    private readonly database: Database,
    private readonly lease: Lease,
  ) {
    this.shared = database.schema;
  }

  /** Unset when it has to be read first. */
  get ready(): Snapshot | undefined {
    if (this.changed.size > 0) return this.own;
    return this.shared.behind ? undefined : this.shared.current;
  }

  get latestCatalog(): Catalog {
    return (this.own ?? this.shared.current).catalog;
  }

  async load(): Promise<Snapshot> {
    if (this.shared.behind) await this.shared.catchUp(this.database.executor.aside);
    if (this.changed.size === 0) return this.shared.current;
    return (this.own ??= await this.shared.asSeenBy(this.lease, [...this.changed]));
  }

  /** Looks for changes that others have made. */
  async reload(): Promise<Snapshot> {
    this.noteChange(this.shared.current.catalog.dataSources);
    if (!this.lease.enlistment) await this.read(this.lease);
    else if (this.database.dialect.transactions === 'implicit') await this.publishAside();
    return this.load();
  }

  /** Comes before DDL, which has to take turns with that of other processes. */
  async announce(isCancelled: () => boolean): Promise<void> {
    this.tellPeers ??= await this.database.peers?.beforeDdl(this.database.name, isCancelled);
  }

  noteChange(dataSources: readonly string[]): void {
    for (const name of dataSources) this.changed.add(name);
    this.own = undefined;
  }

  /** Shows committed changes to every client. They stand even if they cannot be read just now. */
  async publish(): Promise<void> {
    const { tellPeers } = this;
    this.tellPeers = undefined;
    if (!tellPeers) return this.read(this.lease);
    await this.read(this.lease).finally(tellPeers);
  }

  discard(): void {
    this.changed.clear();
    this.own = undefined;
    // Nobody waits for this, but a server without transactional DDL may have kept some.
    void this.tellPeers?.().catch(() => undefined);
    this.tellPeers = undefined;
  }

  private async read(lease: Lease): Promise<void> {
    const changed = [...this.changed];
    if (changed.length === 0) return;
    const { settings } = lease;
    // The client's timeouts and search path must not shape what everyone sees.
    lease.settings = noSettings;
    try {
      await this.shared.refresh(lease, changed);
    } catch (error) {
      // The next statement tries again, and hears of it if that fails too.
      if (!(error instanceof SqlError)) throw error;
    } finally {
      lease.settings = settings;
      this.changed.clear();
      this.own = undefined;
    }
  }

  /** Such a transaction holds no DDL, and changing its connections' settings could commit it. */
  private async publishAside(): Promise<void> {
    const lease = this.database.executor.aside();
    await this.read(lease).finally(() => lease.close());
  }
}
