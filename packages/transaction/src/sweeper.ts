import type { Decision, Xid } from '@shardloom/spi';
import type { Site } from './sites.ts';

const readAtOnce = 100_000;
const deletedAtOnce = 1000;

interface Listing {
  readonly startedAt: number;
  readonly globals: ReadonlySet<string>;
}

/**
 * Deletes the decisions that nothing depends on any more, whichever proxy made them. Every branch
 * is prepared before its decision can be seen, so one that a later listing lacks is finished.
 */
export class Sweeper {
  /** Only orders events. */
  private clock = 0;
  /** The latest of each site, by its identity. */
  private readonly listings = new Map<string, Listing>();
  private readonly seenAt = new Map<Site, ReadonlyMap<string, number>>();

  async list({ identity, steward, participant }: Site): Promise<Xid[]> {
    const startedAt = ++this.clock;
    const xids = await steward.use((connection) => participant.prepared(connection));
    this.listings.set(identity, { startedAt, globals: new Set(xids.map(({ global }) => global)) });
    return xids;
  }

  async sweep(site: Site): Promise<void> {
    const { steward, participant } = site;
    const decisions = await steward.use((connection) =>
      participant.decisions(connection, readAtOnce),
    );
    const now = ++this.clock;
    const before = this.seenAt.get(site);
    const seenAt = (global: string): number => before?.get(global) ?? now;
    this.seenAt.set(site, new Map(decisions.map(({ global }) => [global, seenAt(global)])));
    const spent = decisions
      .filter((decision) => this.isSpent(decision, seenAt(decision.global)))
      .map(({ global }) => global);
    for (let from = 0; from < spent.length; from += deletedAtOnce) {
      const some = spent.slice(from, from + deletedAtOnce);
      await steward.use((connection) => participant.forget(connection, some));
    }
  }

  /** One that names a site of some other deployment is left to that deployment. */
  private isSpent({ global, sites }: Decision, seenAt: number): boolean {
    return sites.every((identity) => {
      const listing = this.listings.get(identity);
      return listing !== undefined && listing.startedAt > seenAt && !listing.globals.has(global);
    });
  }
}
