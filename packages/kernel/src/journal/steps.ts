import type { Claim, Completion, JournalStep, JournalWork } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import type { Attempt } from './attempt.ts';
import { reversal } from './precautions.ts';

export type Ending =
  /** The entry is gone. With an `error`, the statement has failed as it would on one database. */
  | {
      readonly kind: 'ended';
      /** By step, for those that this attempt heard from. */
      readonly completions: readonly (Completion | undefined)[];
      readonly error: SqlError | undefined;
    }
  /** The entry stays. A step that was `rejected` will fail again until someone removes the cause. */
  | {
      readonly kind: 'stopped';
      readonly error: SqlError;
      readonly step: JournalStep | undefined;
      readonly rejected: boolean;
      readonly undoing: JournalWork['rejection'];
    };

/**
 * Runs an entry's remaining steps, each exactly once. Before a step is sent, the entry is given its
 * number and a witness of its tables; whoever finds these there compares the tables with the witness.
 * The entry is `fresh` if this attempt has just made it.
 */
export async function runSteps(attempt: Attempt, claim: Claim, fresh: boolean): Promise<Ending> {
  const { work, progress } = claim;
  const { steps, rejection } = work;
  const completions: (Completion | undefined)[] = [];
  let error = rejection && new SqlError(rejection);
  let step: JournalStep | undefined;
  const stopped = (cause: SqlError, rejected: boolean): Ending => ({
    kind: 'stopped',
    error: cause,
    step,
    rejected,
    undoing: rejection,
  });

  try {
    for (let at = progress.step; (step = steps[at]); at++) {
      const recorded = at === progress.step ? progress.witness : undefined;
      const outcome = await take(attempt, claim, step, at, recorded, fresh);
      if (outcome.kind === 'done') {
        completions[at] = outcome.completion;
        if (at === 0 && !rejection) error = outcome.error;
        continue;
      }
      // A client that has been told that its change will be finished is not let down by a timeout.
      const rejected = attempt.causeOf(outcome.error) !== 'passing';
      const givesUp = !rejection && (fresh || rejected);
      if (givesUp && at === 0) {
        await claim.remove();
        return { kind: 'ended', completions, error: outcome.error };
      }
      await claim.advance({ step: at, witness: undefined });
      const back = givesUp ? await reversal(attempt, work, at, fresh) : undefined;
      if (!back) return stopped(outcome.error, rejected);
      return await resume(
        attempt,
        await claim.replace({ ...back, rejection: outcome.error.diagnostic }),
      );
    }
    for (const table of work.restarts) await attempt.journal.counters?.restart(table);
    await claim.remove();
    return { kind: 'ended', completions, error };
  } catch (cause) {
    if (!(cause instanceof SqlError)) throw cause;
    return stopped(cause, false);
  }
}

/** Carries an entry on under the settings that it was stored with. */
export async function resume(attempt: Attempt, claim: Claim): Promise<Ending> {
  const { steps, settings, rejection } = claim.work;
  try {
    await attempt.hold(steps);
    return await attempt.under(new Map(settings), () => runSteps(attempt, claim, false));
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    return { kind: 'stopped', error, step: undefined, rejected: false, undoing: rejection };
  }
}

type Outcome =
  /** A server may report an error for a step that has had its effect all the same. */
  | { readonly kind: 'done'; readonly completion?: Completion; readonly error?: SqlError }
  | { readonly kind: 'untouched'; readonly error: SqlError };

/** Throws if there is no telling what became of the step. */
async function take(
  attempt: Attempt,
  claim: Claim,
  step: JournalStep,
  at: number,
  recorded: string | undefined,
  fresh: boolean,
): Promise<Outcome> {
  const { steps } = claim.work;
  const drops = step.change.kind === 'drop';
  if (drops && at > 0) {
    await claim.advance({ step: at, witness: undefined });
    return dropRest(attempt, steps, step);
  }
  async function tookEffect(witness: string): Promise<boolean> {
    if (!(await attempt.hasChanged(step, witness))) return false;
    const rest = drops ? await dropRest(attempt, steps, step) : undefined;
    if (rest?.error) throw rest.error;
    return true;
  }

  if (recorded !== undefined && !fresh && (await tookEffect(recorded))) return { kind: 'done' };
  const witness = recorded ?? (await attempt.witness(step));
  if (recorded === undefined) await claim.advance({ step: at, witness });
  try {
    return { kind: 'done', completion: await attempt.send(step) };
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    const changed = await tookEffect(witness).catch(() => Promise.reject(error));
    return changed ? { kind: 'done', ...(drops && { error }) } : { kind: 'untouched', error };
  }
}

/**
 * A server may drop some of a statement's tables and keep others, so the nodes follow what the first
 * step has done to each logical name. Dropping twice does no harm, and needs no witness.
 */
async function dropRest(
  attempt: Attempt,
  [first]: readonly JournalStep[],
  step: JournalStep,
): Promise<Outcome> {
  const { dialect } = attempt.journal;
  const kept = new Set<string>();
  for (const { logical, physical } of first?.change.kind === 'drop' ? first.change.tables : []) {
    const run = attempt.on(first?.dataSource ?? '');
    if (logical === physical && (await dialect.definition(run, physical))) kept.add(logical);
  }
  const { tables } = step.change;
  const doomed = tables.filter(({ logical }) => !kept.has(logical)).map(({ physical }) => physical);
  if (doomed.length === 0) return { kind: 'done' };
  const lenient = { ...step, sql: dialect.drop(doomed) };
  const send = (which: JournalStep): Promise<unknown> => attempt.send(which, { quietly: true });
  try {
    await send(doomed.length === tables.length ? step : lenient).catch((error: unknown) => {
      if (attempt.causeOf(error) !== 'missing') throw error;
      return send(lenient);
    });
    return { kind: 'done' };
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    if (step.change.optional && attempt.causeOf(error) !== 'passing') return { kind: 'done' };
    return { kind: 'untouched', error };
  }
}
