import type { Route, Values } from '@shardloom/spi';
import { everySetting, Refusal } from '@shardloom/spi';
import type { Effects } from '../compile/effects.ts';
import { keepModes } from '../control/modes.ts';
import type { Client } from '../session/client.ts';
import type { Finish } from './streams.ts';
import { watchVariables } from './variables.ts';

export interface AppliedEffects {
  readonly prelude: readonly string[] | undefined;
  readonly afterwards: Finish | undefined;
}

/** Prepares for what a statement does to its connection. */
export function applyEffects(
  client: Client,
  { settings, pins, draws, drawsBlindly, readsLastDrawn, variables }: Effects,
  { route, values }: { readonly route: Route; readonly values: Values },
): AppliedEffects {
  const { lease, database, drawn } = client;
  const { home, dialect } = database;
  const away = route.find(({ dataSource }) => dataSource !== home)?.dataSource;
  if ((pins || settings.length > 0) && away !== undefined) {
    throw new Refusal(`a change to session state on ${away}`, 'Make it in a statement of its own.');
  }
  const transient = settings
    .map(({ name }) => name(values))
    .find((name) => dialect.settings.isTransient(name));
  if (transient !== undefined)
    throw new Refusal(`a function that sets ${transient}`, 'Use SET TRANSACTION.');
  if (pins) lease.pin();

  if (drawsBlindly) drawn.forget();
  const sequences = draws.map((name) => name(values));
  const uses = route.length === 1 && (sequences.length > 0 || readsLastDrawn);
  const clears = uses && drawn.enter(away ?? home, sequences, readsLastDrawn);
  for (const name of uses ? sequences : []) drawn.onConnection.add(name);

  if (settings.length > 0) lease.unsettle(home, [everySetting]);
  async function readBack(): Promise<undefined> {
    for (const { name, local } of settings)
      await client.settings.noteSet(home, [name(values)], local);
    await keepModes(
      client,
      settings.map(({ name }) => name(values)),
    );
  }
  const { forgetDrawn } = dialect.statements;
  const takeOver =
    variables &&
    watchVariables(
      client,
      variables,
      route.map(({ dataSource }) => dataSource),
    );
  return {
    prelude: clears && forgetDrawn !== undefined ? [forgetDrawn] : undefined,
    afterwards: settings.length > 0 ? readBack : takeOver,
  };
}
