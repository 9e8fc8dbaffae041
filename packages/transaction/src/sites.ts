import type {
  Participant,
  TransactionContext,
  TransactionSource,
  TwoPhaseDialect,
} from '@shardloom/spi';
import { allFinished, messageOf, SqlError } from '@shardloom/spi';
import { Steward } from './steward.ts';
import { identityOf, randomMark } from './xid.ts';

/** A data source that can take part in two-phase commits. */
export interface Site {
  readonly name: string;
  /** Tells it from every other database, whatever its address or its name in the configuration. */
  readonly identity: string;
  readonly participant: Participant;
  readonly steward: Steward;
}

/** A source that was reached, and cannot take part. */
export class Unfit extends Error {}

type Found = Omit<Site, 'identity'>;

/** `all` makes the tables that are missing, or throws `Unfit`. `existing` takes the sites there are. */
export async function openSites(
  { sources, dialect: { twoPhase } }: TransactionContext,
  which: 'all' | 'existing',
): Promise<Site[]> {
  const single = sources.find(({ singleSession }) => singleSession);
  if (!twoPhase || single) {
    if (which === 'existing') return [];
    throw new Unfit(
      single
        ? `data source "${single.name}" is embedded, and cannot prepare transactions`
        : 'its kind of database cannot prepare transactions',
    );
  }
  const stewards = sources.map((source) => ({
    source,
    steward: new Steward(source, twoPhase.setUp),
  }));
  const found: Found[] = [];
  try {
    // Nothing is made anywhere until all are known to be fit.
    if (which === 'all')
      await allFinished(
        stewards.map(({ source, steward }) => requireFit(source, steward, twoPhase)),
      );
    await allFinished(
      stewards.map(async ({ source: { name }, steward }) => {
        const seed = which === 'all' ? randomMark() : undefined;
        const participant = await steward
          .use((connection) => twoPhase.open(connection, seed))
          .catch((error: unknown) => {
            // A server that is down for a moment is no reason to give up atomicity.
            if (isLoss(error)) throw error;
            if (which === 'existing') return undefined;
            throw new Unfit(`data source "${name}" cannot keep decisions: ${messageOf(error)}`);
          });
        if (participant) found.push({ name, participant, steward });
        else steward.close();
      }),
    );
  } catch (error) {
    for (const { steward } of stewards) steward.close();
    throw error;
  }
  return identify(found);
}

async function requireFit(
  { name }: TransactionSource,
  steward: Steward,
  twoPhase: TwoPhaseDialect,
): Promise<void> {
  const obstacle = await steward.use((connection) => twoPhase.obstacle(connection));
  if (obstacle !== undefined) throw new Unfit(`on data source "${name}", ${obstacle}`);
}

export function isLoss(error: unknown): boolean {
  return error instanceof SqlError && /^(08|57P)/.test(error.diagnostic.code);
}

/** Sources that are clones, or schemas of one database, have nothing but their names to differ in. */
function identify(found: readonly Found[]): Site[] {
  const markOf = ({ participant }: Found): string =>
    identityOf(participant.seed, participant.database);
  const counts = new Map<string, number>();
  for (const mark of found.map(markOf)) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  return found.map((site) => {
    const mark = markOf(site);
    return { ...site, identity: counts.get(mark) === 1 ? mark : identityOf(mark, site.name) };
  });
}
