import type { Route, Values } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import type { Effects } from '../compile/effects.ts';
import type { Client } from '../session/client.ts';

/** Prepares for what a statement does to its connection, and returns what is to follow it. */
export function applyEffects(
  client: Client,
  { settings, pins, draws, readsLastDrawn }: Effects,
  { route, values }: { readonly route: Route; readonly values: Values },
): (() => Promise<void>) | undefined {
  const { lease, database } = client;
  const dataSource = route[0]?.dataSource ?? database.home;
  if ((pins || settings.length > 0) && dataSource !== database.home) {
    throw new Refusal(
      `a change to session state on ${dataSource}`,
      'Make it in a statement of its own.',
    );
  }
  if (pins) lease.pin();

  const tenure = lease.tenure(dataSource);
  if (draws) client.drewOn = tenure;
  // On any other connection, the last value drawn is some other client's.
  if (readsLastDrawn && client.drewOn !== tenure) {
    throw new Refusal(
      "a read of a sequence's last value outside the transaction that drew it",
      'Use RETURNING, or put both statements in one transaction.',
    );
  }

  if (settings.length === 0) return undefined;
  lease.noteSettings(dataSource, undefined);
  return async () => {
    for (const { name, local } of settings) await client.settings.noteSet([name(values)], local);
  };
}
