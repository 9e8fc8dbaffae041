import { setTimeout as sleep } from 'node:timers/promises';
import type { InDoubt, TransactionContext, Verdict, Xid } from '@shardloom/spi';
import { messageOf } from '@shardloom/spi';
import { evict, tryFinish } from './settle.ts';
import { isLoss, type Site } from './sites.ts';
import { Sweeper } from './sweeper.ts';
import { readXid, type Seat } from './xid.ts';

const intervalMs = 2000;
/** No coordinator takes this long between two messages unless it has hung or vanished. */
const evictAfterMs = 20_000;

interface Doubt {
  readonly xid: Xid;
  readonly decider: Site;
  readonly seats: { readonly decider: Seat; readonly owner: Seat };
}

/**
 * Finishes the prepared branches that coordinators have left, once before it resolves and then in
 * the background. It needs no record of which are alive: a live one holds its decision's row.
 */
export async function startRecovery(
  sites: readonly Site[],
  context: TransactionContext,
): Promise<{ readonly inDoubt: () => Promise<InDoubt[]>; close(): Promise<void> }> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const byIdentity = new Map(sites.map((site) => [site.identity, site]));
  const sweeper = new Sweeper();
  // Each site has a loop of its own, so that one which does not answer delays no other.
  const watches = sites.map((site) => new Watch(site, byIdentity, sweeper, context, signal));
  await Promise.all(watches.map((watch) => watch.pass(true)));
  const loops = watches.map(async (watch) => {
    while (await sleep(intervalMs, true, { signal, ref: false }).catch(() => false))
      await watch.pass(false);
  });
  return {
    inDoubt: async () => (await Promise.all(watches.map((watch) => watch.inDoubt()))).flat(),
    async close() {
      stopping.abort();
      for (const { steward } of sites) steward.close();
      await Promise.all(loops);
    },
  };
}

class Watch {
  /** When each branch that is in doubt was first seen. */
  private since = new Map<string, number>();
  private failing = false;

  constructor(
    private readonly site: Site,
    private readonly sites: ReadonlyMap<string, Site>,
    private readonly sweeper: Sweeper,
    private readonly context: TransactionContext,
    private readonly stopped: AbortSignal,
  ) {}

  async pass(first: boolean): Promise<void> {
    const { site, context } = this;
    const fields = { database: context.database, dataSource: site.name };
    try {
      if (this.failing) await this.reinstall();
      await this.resolveAll(first);
      await this.sweeper.sweep(site);
      if (this.failing) context.logger.info(fields, 'recovery works again');
      this.failing = false;
    } catch (error) {
      if (!this.failing && !this.stopped.aborted)
        context.logger.warn({ ...fields, cause: messageOf(error) }, 'recovery has to wait');
      this.failing = true;
    }
  }

  /** A site that cannot be asked has one entry, for whatever it may hold. */
  async inDoubt(): Promise<InDoubt[]> {
    const { name: dataSource, steward, participant } = this.site;
    const xids = await steward
      .use((connection) => participant.prepared(connection))
      .catch(() => undefined);
    if (!xids) return [{ transaction: '(cannot be reached)', dataSource, decision: 'unknown' }];
    const found: InDoubt[] = [];
    for (const doubt of xids.flatMap((xid) => this.doubtOf(xid) ?? [])) {
      const decision = (await decisionOn(doubt)) ?? 'unknown';
      found.push({ transaction: doubt.xid.global, dataSource, decision });
    }
    return found;
  }

  /** Its table may have been dropped with the rest of a database that was being reset. */
  private async reinstall(): Promise<void> {
    const { steward, participant } = this.site;
    await steward.use(async (connection) =>
      this.context.dialect.twoPhase?.open(connection, participant.seed),
    );
  }

  private async resolveAll(first: boolean): Promise<void> {
    const doubts = (await this.sweeper.list(this.site)).flatMap((xid) => this.doubtOf(xid) ?? []);
    const before = this.since;
    const now = Date.now();
    this.since = new Map(doubts.map(({ xid }) => [xid.global, before.get(xid.global) ?? now]));
    const away = new Set<Site>();
    const failures: unknown[] = [];
    for (const doubt of doubts) {
      // Nearly every branch that is seen only once belongs to a commit in progress.
      if ((!first && !before.has(doubt.xid.global)) || away.has(doubt.decider)) continue;
      try {
        if (!(await this.resolve(doubt))) away.add(doubt.decider);
      } catch (error) {
        // One that can never be finished, such as another user's, must not hold up the rest.
        if (isLoss(error)) throw error;
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  /** Ours are those whose owner and decider are both sites of this database. */
  private doubtOf(xid: Xid): Doubt | undefined {
    const seats = readXid(xid);
    const decider = seats && this.sites.get(seats.decider.identity);
    return decider && seats.owner.identity === this.site.identity
      ? { xid, decider, seats }
      : undefined;
  }

  /** False if the decider cannot be asked, which its own watch reports. */
  private async resolve(doubt: Doubt): Promise<boolean> {
    const { xid, decider, seats } = doubt;
    const { site, context } = this;
    const outcome = await decisionOn(doubt);
    if (outcome === undefined) return false;
    if (outcome !== 'pending' && (await tryFinish(site, xid, outcome))) {
      const fields = {
        database: context.database,
        dataSource: site.name,
        xid: xid.global,
        outcome,
      };
      context.logger.info(fields, 'recovered a prepared transaction');
    } else if (Date.now() - (this.since.get(xid.global) ?? Infinity) > evictAfterMs) {
      const [holder, seat] = outcome === 'pending' ? [decider, seats.decider] : [site, seats.owner];
      await evict(holder, seat.session).catch(() => undefined);
    }
    return true;
  }
}

function decisionOn({ xid, decider }: Doubt): Promise<Verdict | 'pending' | undefined> {
  return decider.steward
    .use((connection) => decider.participant.probe(connection, xid.global))
    .catch(() => undefined);
}
