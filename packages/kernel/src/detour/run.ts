import type { ExecuteOptions, Outcome, StatementText } from '@shardloom/spi';
import { Refusal, SqlError } from '@shardloom/spi';
import { secondOpinion } from '../run/second-opinion.ts';
import { StatementValues } from '../run/text.ts';
import type { Client } from '../session/client.ts';
import { decide, knownDecision, type Decision } from './decision.ts';
import type { Detour } from './detour.ts';
import { retrying } from './retry.ts';
import { loadWatcher } from './watched-load.ts';

/** Decides where a client's statement goes, and has `run` take it there. */
export async function runDetoured(
  client: Client,
  detour: Detour,
  text: StatementText,
  options: ExecuteOptions,
  run: () => Promise<Outcome>,
): Promise<Outcome> {
  const { lease, transaction, settings, database } = client;
  detour.enter(client, false);
  const { use, diversion, load } =
    knownDecision(client, text) ?? (await decideChecked(client, detour, text));
  const values = diversion && new StatementValues(client, text, options);
  const diverted = values !== undefined && diversion?.applies(values) === true;
  if (diverted) detour.enter(client, true);

  const progress = detour.progressOf(client);
  progress.wrote ||= use === 'write';
  if (values && load && diversion.rows) {
    const watch = loadWatcher(load, diversion.rows, database.dialect, values);
    const outcome = await run();
    return outcome.kind === 'load' ? { ...outcome, sink: watch(outcome.sink) } : outcome;
  }
  if (use !== 'replica' || progress.wrote || lease.keeps) return run();

  const alone =
    transaction.state === 'none' &&
    settings.autocommit &&
    !options.more &&
    transaction.ahead.length === 0;
  if (!alone && needsPrimaries(client)) return run();

  /** A second lost connection, or any other error, leaves the primaries to answer. */
  function onReplicas(last: boolean): Promise<Outcome> {
    const choice = detour.spread(alone ? undefined : progress);
    async function instead(error: unknown): Promise<Outcome> {
      // A primary that has failed may have aborted the client's transaction.
      const free = alone || !choice.usesPrimary;
      if (choice.replicas.length === 0 || !free || client.cancelled || !mayPass(error)) throw error;
      const lost = /^(08|57P)/.test(error.diagnostic.code);
      for (const { member, suspect } of choice.replicas) {
        // Only so can it leave a transaction that goes on.
        if (lost || !alone) lease.dismiss(member);
        if (lost) suspect();
      }
      if (alone) {
        await lease.interrupt();
        await transaction.fail();
      }
      settings.endOverrides();
      lease.release();
      detour.enter(client, diverted);
      return lost && !last ? onReplicas(true) : run();
    }
    return run().then(
      (outcome) =>
        outcome.kind === 'result'
          ? { ...outcome, stream: retrying(outcome.stream, instead) }
          : outcome,
      instead,
    );
  }
  return onReplicas(false);
}

/** Chooses the tables that describe a statement, as far as its text alone can say. */
export async function steerToDescribe(
  client: Client,
  detour: Detour,
  text: StatementText,
): Promise<void> {
  detour.enter(client, false);
  if (!detour.alternate) return;
  try {
    const { diversion } = knownDecision(client, text) ?? (await decide(client, detour.rules, text));
    if (diversion?.applies(new StatementValues(client, text))) detour.enter(client, true);
  } catch (error) {
    // If it is not just for want of parameters, the execution is refused too.
    if (!(error instanceof Refusal)) throw error;
  }
}

function decideChecked(client: Client, detour: Detour, text: StatementText): Promise<Decision> {
  const { database } = client;
  return decide(client, detour.rules, text).catch(async (error: unknown) => {
    throw database.dialect.databases
      ? error
      : await secondOpinion(client, error, text, database.home, []);
  });
}

/** A standby rejects these modes, and a SERIALIZABLE read must conflict with the primary's writes. */
function needsPrimaries({ transaction, settings, database }: Client): boolean {
  const modes = [...transaction.ahead, ...transaction.steps.modes].map(({ sql }) => sql);
  const defaults = [...settings.state.current].flatMap(([name, value]) =>
    database.dialect.settings.isDefaultMode(name) ? value : [],
  );
  return [...modes, ...defaults].some((text) => /\bserializable\b|\bread\s+write\b/i.test(text));
}

/** Whether another server might answer. One that is behind fails for want of a table, too. */
function mayPass(error: unknown): error is SqlError {
  if (!(error instanceof SqlError) || error instanceof Refusal) return false;
  // These are a timeout or a limit, which would only be met twice.
  return !['57014', '70100', '54000'].includes(error.diagnostic.code);
}
