import { randomUUID } from 'node:crypto';
import type { Completion, JournalEntry, JournalStep, Lease } from '@shardloom/spi';
import { required, SqlError } from '@shardloom/spi';
import { Attempt, type Journal, type Voice } from './attempt.ts';
import { checkAhead, withOriginals } from './precautions.ts';
import { resume, runSteps, type Ending } from './steps.ts';

export interface Submission {
  readonly statement: string;
  readonly steps: readonly JournalStep[];
  readonly restarts: readonly string[];
  readonly voice: Voice;
}

/** Stands for all routines among an entry's tables, of which none has this name. */
const routines = '';

/** The DDL that is ahead may be waiting for this client's table locks, on another connection. */
const waitUnderLocksSeconds = 5;

/** Runs a client's DDL, and gives each step's completion; or none, if it finished an earlier try. */
export async function submit(
  journal: Journal,
  lease: Lease,
  submission: Submission,
): Promise<readonly (Completion | undefined)[]> {
  const { steps, voice } = submission;
  const names = steps.flatMap(({ change }) =>
    change.kind === 'routine'
      ? routines
      : change.tables.map(({ logical }) => logical.toLowerCase()),
  );
  // Bytes that are no characters do not come back from the store as they went in.
  const statement = Buffer.from(submission.statement.trim()).toString();
  const entry = { id: randomUUID(), statement, tables: [...new Set(names)] };
  const waitSeconds = lease.locked.length > 0 ? waitUnderLocksSeconds : undefined;
  const attempt = new Attempt(journal, lease, entry.tables, { voice, waitSeconds });
  try {
    await attempt.hold();
    const earlier = (await journal.store.list()).filter(({ tables }) =>
      tables.some((table) => entry.tables.includes(table)),
    );
    const other = earlier.find((each) => each.statement !== statement);
    if (other) throw inTheWay(journal, other);

    const [same] = earlier;
    const claim = same && (await journal.store.claim(same.id));
    if (claim) {
      report(journal, same, await resume(attempt, claim));
      // Rows may have reached the nodes that the first try had emptied.
      if (!steps.some(({ change }) => change.kind === 'truncate')) return [];
    }
    return report(journal, entry, await begin(attempt, lease, entry, submission));
  } finally {
    await attempt.end();
  }
}

async function begin(
  attempt: Attempt,
  lease: Lease,
  entry: JournalEntry,
  { steps, restarts }: Submission,
): Promise<Ending> {
  const { dialect, store, server, counters } = attempt.journal;
  const first = required(steps[0], 'a step');
  if (steps.length === 1) {
    const completion = await attempt.send(first);
    for (const table of restarts) await counters?.restart(table);
    return { kind: 'ended', completions: [completion], error: undefined };
  }

  await attempt.hold(steps);
  await checkAhead(attempt, steps);
  const settings = [...dialect.settingsToKeep(lease.settings, server, entry.statement)];
  const work = { settings, steps: await withOriginals(attempt, steps), restarts };
  // Reading the originals has left other settings on the connections.
  await attempt.hold(steps);
  const claim = await store
    .add(entry, work, await attempt.witness(first))
    .catch((error: unknown) => {
      if (!(error instanceof SqlError)) throw error;
      const doubt = error.diagnostic.code.startsWith('08')
        ? ' If the record was made all the same, the change will be finished.'
        : '';
      throw reworded(
        error,
        `Shardloom cannot record the change in ${store.table}: ${error.message}.${doubt}`,
      );
    });
  return runSteps(attempt, claim, true);
}

function report(
  journal: Journal,
  entry: JournalEntry,
  ending: Ending,
): readonly (Completion | undefined)[] {
  if (ending.kind === 'ended') {
    if (ending.error) throw ending.error;
    return ending.completions;
  }
  journal.watched.add(entry.id);
  const { error, step, rejected, undoing } = ending;
  const [table, another] = step?.change.tables ?? [];
  const node = table && !another ? `"${table.physical}" on ` : '';
  const place = step ? `, at ${node}data source "${step.dataSource}"` : '';
  const stop = `${error.message.replace(/\.$/, '')}${place}`;
  // Once the background has finished it, a repeat would be a second change.
  const outlook = rejected
    ? `once the cause is corrected. While ${journal.store.table} lists it, repeating the statement resumes it. ${toGiveUp(journal, entry)}`
    : 'as soon as that is possible.';
  if (!undoing)
    throw reworded(error, `${stop}. The change is recorded, and will be finished ${outlook}`);
  const message = `${undoing.message}. Undoing the change has stopped: ${stop}. That is recorded, and will be finished ${outlook}`;
  throw new SqlError({ ...undoing, message });
}

function inTheWay(journal: Journal, entry: JournalEntry): SqlError {
  const { statement } = entry;
  const shown = statement.length > 160 ? `${statement.slice(0, 160)}...` : statement;
  return new SqlError({
    code: '55000',
    message: `Shardloom cannot run this while an earlier change is unfinished: ${shown}`,
    hint: `Repeat that statement to finish it, or to see what stops it. ${toGiveUp(journal, entry)}`,
  });
}

function toGiveUp({ store, home }: Journal, { id }: JournalEntry): string {
  return `To give it up, delete row ${id} of ${store.table} on "${home}" and make the nodes alike by hand.`;
}

function reworded({ diagnostic }: SqlError, message: string): SqlError {
  // A data source's own error of this class would tell the client that its connection is lost.
  const isLoss = diagnostic.code.startsWith('08');
  return new SqlError(isLoss ? { code: diagnostic.code, message } : { ...diagnostic, message });
}
