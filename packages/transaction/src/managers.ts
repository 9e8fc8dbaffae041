import type { Coordinator, TransactionContext, TransactionManager } from '@shardloom/spi';
import { startDetector } from './deadlocks/detector.ts';
import { Debts } from './debts.ts';
import { localTransaction } from './local.ts';
import { startRecovery } from './recovery.ts';
import { openSites, Unfit, type Site } from './sites.ts';
import { TwoPhaseTransaction } from './two-phase.ts';

/** Commits one source after another, so a crash can leave part of a transaction behind. */
export const local: TransactionManager = {
  async open(context) {
    // Branches that were prepared under XA would otherwise hold their locks for ever.
    const sites = needsRecovery(context) ? await openSites(context, 'existing') : [];
    return { begin: () => localTransaction(context), ...(await startWatching(sites, context)) };
  },
};

export const xa: TransactionManager = {
  async open(context) {
    if (!needsRecovery(context)) return local.open(context);
    try {
      return await openTwoPhase(context);
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      const { database, mistake, logger } = context;
      if (mistake) throw mistake([], `XA cannot work in database "${database}": ${error.message}`);
      logger.warn(
        { database },
        `TRANSACTIONS ARE NOT ATOMIC ACROSS SHARDS in database "${database}": ${error.message}. ` +
          'Falling back to LOCAL, where a crash can leave half a transaction committed. ' +
          'To accept that, set transaction.defaultType to LOCAL.',
      );
      return local.open(context);
    }
  },
};

/** One source commits atomically by itself. */
function needsRecovery({ sources, readOnly }: TransactionContext): boolean {
  return sources.length > 1 && !readOnly;
}

async function openTwoPhase(context: TransactionContext): Promise<Coordinator> {
  const sites = await openSites(context, 'all');
  const watching = await startWatching(sites, context);
  const debts = new Debts();
  const shared = { ...context, sites: new Map(sites.map((site) => [site.name, site])), debts };
  return {
    begin: (anchor) => new TwoPhaseTransaction(shared, anchor),
    catchUp: (dataSources) => debts.pay(dataSources),
    ...watching,
  };
}

async function startWatching(
  sites: readonly Site[],
  context: TransactionContext,
): Promise<Pick<Coordinator, 'inDoubt' | 'close'>> {
  const recovery = await startRecovery(sites, context);
  const detector = startDetector(sites, context);
  return {
    inDoubt: recovery.inDoubt,
    async close() {
      await Promise.all([recovery.close(), detector.close()]);
    },
  };
}
