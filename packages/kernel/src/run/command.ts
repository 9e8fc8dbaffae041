import type { CommandPlan, Completion, Diagnostic, ExecuteOptions } from '@shardloom/spi';
import type { ResultStream, StatementText } from '@shardloom/spi';
import { addSummaries, everySetting, readAll, required } from '@shardloom/spi';
import { mayDraw } from '../compile/effects.ts';
import { commitImplicitly, unlockTables } from '../control/implicit.ts';
import type { Client } from '../session/client.ts';
import { stopClocks } from './clock.ts';
import { restater } from './diagnostics.ts';
import { journalSteps, runJournalled } from './journalled.ts';
import type { RoutedCommand } from './route-command.ts';
import { spool } from './spool.ts';
import { completed, finishing } from './streams.ts';
import { probed, showSql } from './units.ts';
import { provideVariables, watchVariables } from './variables.ts';

export async function runCommand(
  client: Client,
  { plan, catalog, variables, physical, reads, ...facade }: RoutedCommand,
  text: StatementText,
  options: ExecuteOptions,
): Promise<ResultStream> {
  const { lease, database } = client;
  const { parameters, formats, suspendable } = options;
  const blocks = database.dialect.transactions === 'blocks';
  showSql(client, text, physical, true);
  plan.warnings.forEach(client.notify);
  const [first, ...others] = physical;
  // The only command that can come to nothing adds a foreign key that no node can hold.
  if (!first) return completed('ALTER TABLE');

  const dataSources = physical.map(({ unit }) => unit.dataSource);
  if (plan.effect === 'pin') lease.pin();
  if (blocks) enterBlock(client, plan, options, others.length > 0);
  else await enterImplicit(client, plan);
  // A new column's default may give every row the time.
  if (others.length > 0 && plan.changesSchema) await stopClocks(client, [first.unit]);
  await provideVariables(client, variables);
  await lease.connect(dataSources);
  if (plan.changesSchema) client.schema.noteChange(dataSources);
  if (blocks && (plan.effect === 'unknown' || plan.effect === 'discard'))
    lease.unsettle(database.home, [everySetting]);
  const takeOver = variables && watchVariables(client, variables, dataSources);

  // DDL may replace a sequence, and code may draw from one.
  const replaces = plan.changesSchema && /\b(drop|rename|do)\b/i.test(text.sql);
  if (replaces || plan.effect === 'discard' || plan.code?.some(mayDraw)) client.drawn.forget();

  const onNotice = others.length > 0 ? once(client.notify) : client.notify;
  const answerWith = (
    completion: Completion,
    parts: readonly Completion[],
  ): Promise<Completion> | Completion =>
    takeOver?.(completion) ?? (completion.info ? total(completion, parts) : completion);
  const journalled = journalSteps(client, physical);
  if (journalled) {
    const done = await runJournalled(client, { plan, catalog }, text.sql, journalled, onNotice);
    const parts = physical.flatMap(({ partial }, at) => (partial && done[at]) || []);
    return finishing(completed(''), async (bare) => answerWith(done[0] ?? bare, parts));
  }

  const run = (step: RoutedCommand['physical'][number]): ResultStream => {
    const { unit, sql, prelude } = step;
    const names = catalog.names(unit.dataSource);
    const restate = restater(client, catalog, text.sql, step);
    const running = lease.run(unit.dataSource, {
      sql,
      reads,
      prelude,
      parameters,
      formats,
      names,
      restate,
      onNotice,
    });
    return probed(client, unit, running);
  };
  const { dataSource } = first.unit;
  const composed = await facade.compose?.({
    query: (sql) => lease.query(dataSource, sql),
    nextOf: (table) => required(database.counters, 'counters').peek(table),
  });
  const answer = run({ ...first, sql: composed ?? first.sql });
  const result = finishing(facade.restate?.(answer, dataSource) ?? answer, async (completion) => {
    if (plan.effect === 'lock') lease.locked = [...new Set(dataSources)];
    const parts = first.partial ? [completion] : [];
    for (const step of others) {
      const { rows, completion: done } = await readAll(run(step), database.dialect).catch(
        async (error: unknown) => {
          if (plan.effect === 'lock') await unlockTables(client);
          throw error;
        },
      );
      step.verify?.(rows);
      if (step.partial) parts.push(done);
    }
    for (const table of plan.restarts ?? []) await database.counters?.restart(table);
    if (plan.effect === 'discard') {
      client.settings.reset(() => true, false);
      client.transaction.cursors.close(undefined);
      lease.unpin();
    }
    return answerWith(completion, parts);
  });
  return suspendable ? spool(result) : result;
}

function enterBlock(
  { transaction }: Client,
  plan: CommandPlan,
  { more, parameters }: ExecuteOptions,
  several: boolean,
): void {
  // One that is bound and leads its batch runs by itself; among several in one text, it does not.
  if (plan.standalone ? more && !parameters : more || several) transaction.ensure();
}

async function enterImplicit(
  client: Client,
  { standalone, effect, code }: CommandPlan,
): Promise<void> {
  const unlocks = effect === 'lock' || (effect === 'unlock' && client.lease.locked.length > 0);
  if (standalone || unlocks) await commitImplicitly(client);
  else if (code?.some(mayUseTables) ?? effect === 'pin') client.transaction.touch();
  if (unlocks) await unlockTables(client);
}

function mayUseTables(code: string): boolean {
  return /\b(select|insert|replace|update|delete|call|begin|table)\b/i.test(code);
}

function total(completion: Completion, parts: readonly Completion[]): Completion {
  if (parts.length === 0) return completion;
  const rows = parts.reduce((sum, part) => sum + (part.rows ?? 0), 0);
  return { ...completion, rows, info: addSummaries(parts) };
}

/** Every node says the same thing, and the client needs to hear it once. */
function once(notify: (notice: Diagnostic) => void): (notice: Diagnostic) => void {
  const said = new Set<string>();
  return (notice) => {
    if (!said.has(notice.message)) notify(notice);
    said.add(notice.message);
  };
}
