import type { JournalStep, JournalWork } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import type { Attempt } from './attempt.ts';

export function tableOf({ change }: JournalStep): string {
  return required(change.tables[0], "a step's table").physical;
}

/** Throws, before anything has changed, what a later step is sure to fail with. */
export async function checkAhead(attempt: Attempt, steps: readonly JournalStep[]): Promise<void> {
  for (const step of steps) if (step.change.kind === 'swap') await requireDistinct(attempt, step);
  // If the first is rejected, nothing has changed anyway.
  const later = steps.slice(1);
  for (const { dataSource, change } of later)
    for (const sql of change.guards ?? []) await attempt.on(dataSource)(sql);

  for (const step of later.filter(({ change }) => change.safeguard === 'rehearse')) {
    try {
      await attempt.journal.dialect.onCopy(attempt.on(step.dataSource), tableOf(step), () =>
        attempt.send({ ...step, prelude: undefined }, { quietly: true }),
      );
    } catch (error) {
      // Not every table can be copied, nor every change made to a copy. The real steps will tell.
      if (['data', 'passing'].includes(attempt.causeOf(error))) throw error;
      return;
    }
  }
}

async function requireDistinct(attempt: Attempt, step: JournalStep): Promise<void> {
  const seen = (await attempt.observe(step)).filter((text) => text !== undefined);
  if (new Set(seen).size === seen.length) return;
  throw new Refusal(
    `a swap of tables that look alike on "${step.dataSource}": after a crash it could not tell whether they had been swapped`,
    "Rename them in separate statements, or grant PROCESS to the data source's user.",
  );
}

/** Notes in each step that can be undone what to go back to. */
export async function withOriginals(
  attempt: Attempt,
  steps: readonly JournalStep[],
): Promise<readonly JournalStep[]> {
  if (!isReversible(steps)) return steps;
  const definitions = await definitionsOf(attempt, steps);
  return steps.map((step, at) => ({ ...step, original: definitions[at] }));
}

/** The work that takes back the first `done` steps, if that can be exact. */
export async function reversal(
  attempt: Attempt,
  { steps, restarts }: JournalWork,
  done: number,
  mayDiscard: boolean,
): Promise<JournalWork | undefined> {
  if (!isReversible(steps)) return undefined;
  const { dialect, server } = attempt.journal;
  const taken = steps.slice(0, done).reverse();
  const definitions = await definitionsOf(attempt, taken);
  const back: JournalStep[] = [];
  for (const [at, step] of taken.entries()) {
    const undo = dialect.undo(step, tableOf(step), definitions[at]);
    if (!undo || (undo.discards && !mayDiscard)) return undefined;
    const change = { kind: 'alter', tables: step.change.tables } as const;
    if (undo.sql) back.push({ dataSource: step.dataSource, sql: undo.sql, change });
  }
  return { settings: [...dialect.settingsToUndo(server)], steps: back, restarts };
}

function isReversible(steps: readonly JournalStep[]): boolean {
  return steps.every(({ change }) => change.safeguard === 'undo');
}

function definitionsOf(
  attempt: Attempt,
  steps: readonly JournalStep[],
): Promise<(string | undefined)[]> {
  const { dialect, server } = attempt.journal;
  return attempt.under(dialect.settingsToUndo(server), async () => {
    const definitions = [];
    for (const step of steps)
      definitions.push(await dialect.definition(attempt.on(step.dataSource), tableOf(step)));
    return definitions;
  });
}
