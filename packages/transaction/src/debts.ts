import type { Xid } from '@shardloom/spi';
import { messageOf, SqlError } from '@shardloom/spi';
import { settle } from './settle.ts';
import type { Site } from './sites.ts';

/**
 * Branches of acknowledged commits that could not be finished, as their server was away. When it
 * is back it shows the rows as they were, so it serves no statement until they are finished.
 */
export class Debts {
  private readonly owed = new Map<string, { readonly site: Site; readonly xids: Set<Xid> }>();
  private readonly paying = new Map<string, Promise<void>>();

  add(site: Site, xid: Xid): void {
    const debt = this.owed.get(site.name) ?? { site, xids: new Set() };
    this.owed.set(site.name, debt);
    debt.xids.add(xid);
  }

  pay(dataSources: readonly string[]): Promise<void> | undefined {
    if (this.owed.size === 0) return undefined;
    const name = dataSources.find((source) => this.owed.has(source));
    if (name === undefined) return undefined;
    const payment =
      this.paying.get(name) ?? this.payTo(name).finally(() => this.paying.delete(name));
    this.paying.set(name, payment);
    return payment;
  }

  private async payTo(name: string): Promise<void> {
    const debt = this.owed.get(name);
    if (!debt) return;
    for (const xid of debt.xids) {
      await settle(debt.site, xid, 'committed').catch((error: unknown) => {
        const message = `cannot reach data source "${name}", which has a commit to finish: ${messageOf(error)}`;
        throw new SqlError({ code: '08001', message });
      });
      debt.xids.delete(xid);
    }
    this.owed.delete(name);
  }
}
