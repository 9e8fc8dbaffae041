import { setTimeout as sleep } from 'node:timers/promises';
import type { Contender, LockDialect, LockWait, TransactionContext } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import type { Site } from '../sites.ts';
import { Steward } from '../steward.ts';
import { randomMark } from '../xid.ts';
import { Lookout, type Owners } from './lookout.ts';
import { untilNextRound } from './rounds.ts';
import { victimsOf, type Edge } from './victims.ts';

/** Servers are read at different moments, so a cycle that is seen once may never have existed. */
const roundsToConvict = 2;
/** A cycle that rests on a guess gets time to dissolve by itself. */
const roundsToPresume = 7;

/** A contender that has been on one request since the last round. */
interface Stall {
  readonly contender: Contender;
  readonly name: string;
  readonly progress: number;
  /** For how many rounds running it has been the victim, by known waits and by guessed ones. */
  proven: number;
  presumed: number;
}

/** Ends deadlocks that no one server can see. It asks nothing while no contender is stalled. */
export function startDetector(
  sites: readonly Site[],
  context: TransactionContext,
): { close(): Promise<void> } {
  const { locks, twoPhase } = context.dialect;
  const stopping = new AbortController();
  const { signal } = stopping;
  const proxy = randomMark();
  const lookouts = new Map<string, Lookout>();
  async function watch(locks: LockDialect): Promise<void> {
    for (const source of context.sources.filter(({ singleSession }) => !singleSession)) {
      const board = sites.find(({ name }) => name === source.name)?.participant;
      const steward = new Steward(source, twoPhase?.setUp ?? []);
      lookouts.set(source.name, new Lookout(steward, locks, board, proxy));
    }
    const detector = new Detector(lookouts, locks, context);
    while (await sleep(untilNextRound(Date.now()), true, { signal, ref: false }).catch(() => false))
      await detector.round();
  }
  const watching = locks && watch(locks);
  return {
    async close() {
      stopping.abort();
      for (const lookout of lookouts.values()) lookout.close();
      await watching;
    },
  };
}

class Detector {
  private busy = new Map<Contender, Stall>();

  constructor(
    private readonly lookouts: ReadonlyMap<string, Lookout>,
    private readonly locks: LockDialect,
    private readonly context: TransactionContext,
  ) {}

  async round(): Promise<void> {
    const stalls = this.findStalls();
    const waits = stalls.length > 0 ? await this.onAll((lookout) => lookout.waits()) : new Map();
    const waiting = stalls.filter(({ contender }) => isWaiting(contender, waits));
    if (waiting.length === 0) {
      for (const stall of stalls) stall.proven = stall.presumed = 0;
      await this.onAll((lookout) => lookout.withdraw());
      return;
    }
    const owners = await this.onAll((lookout, source) =>
      lookout.exchange(ownersOn(source, waiting)),
    );
    const names = [...owners.values()].flatMap((bySession) => [...bySession.values()]);
    const proven = victimsOf(edgesOf(waits, owners, false), names);
    const presumed = victimsOf(edgesOf(waits, owners, true), names);
    for (const stall of stalls) {
      stall.proven = proven.has(stall.name) ? stall.proven + 1 : 0;
      stall.presumed = presumed.has(stall.name) ? stall.presumed + 1 : 0;
      if (stall.proven >= roundsToConvict || stall.presumed >= roundsToPresume) this.abort(stall);
    }
  }

  private findStalls(): Stall[] {
    const before = this.busy;
    this.busy = new Map();
    for (const contender of this.context.contenders) {
      const { stakes, progress, since } = contender;
      if (stakes.length < 2 || stakes.every(({ connection }) => connection.idle)) continue;
      const known = before.get(contender);
      const name = `${since}_${randomMark()}`;
      const fresh = { contender, name, progress, proven: 0, presumed: 0 };
      this.busy.set(contender, known?.progress === progress ? known : fresh);
    }
    return [...this.busy.values()].filter((stall) => before.get(stall.contender) === stall);
  }

  private abort({ contender, progress }: Stall): void {
    if (contender.progress !== progress || !this.context.contenders.has(contender)) return;
    const { database, logger } = this.context;
    const dataSources = contender.stakes.map(({ dataSource }) => dataSource);
    logger.info({ database, dataSources }, 'ending a deadlock that spans data sources');
    contender.abort(new SqlError(this.locks.deadlock));
  }

  private async onAll<Answer>(
    ask: (lookout: Lookout, source: string) => Promise<Answer>,
  ): Promise<Map<string, Answer>> {
    const asked = [...this.lookouts].map(
      async ([source, lookout]) => [source, await ask(lookout, source)] as const,
    );
    return new Map(await Promise.all(asked));
  }
}

type Waits = ReadonlyMap<string, readonly LockWait[]>;

function isWaiting({ stakes }: Contender, waits: Waits): boolean {
  return stakes.some(({ dataSource, connection }) =>
    waits.get(dataSource)?.some(({ waiter }) => waiter === connection.session),
  );
}

function ownersOn(source: string, stalls: readonly Stall[]): Owners {
  return new Map(
    stalls.flatMap(({ contender, name }) =>
      contender.stakes
        .filter(({ dataSource }) => dataSource === source)
        .map(({ connection }) => [connection.session, name] as const),
    ),
  );
}

/** With `guess`, a holder that the server does not name is any waiting contender that is there. */
function edgesOf(waits: Waits, owners: ReadonlyMap<string, Owners>, guess: boolean): Edge[] {
  return [...waits].flatMap(([source, list]) => {
    const bySession = owners.get(source) ?? new Map<number, string>();
    const partyOf = (session: number): string => bySession.get(session) ?? `${source} ${session}`;
    const suspects = guess ? [...bySession.keys()] : [];
    return list.flatMap(({ waiter, holder }) =>
      (holder === undefined ? suspects : [holder]).map((it): Edge => [
        partyOf(waiter),
        partyOf(it),
      ]),
    );
  });
}
