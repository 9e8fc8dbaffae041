import type { Client } from '../session/client.ts';
import { plainBegin, type Mode, type Steps } from '../session/steps.ts';

/**
 * A change to these settings is no change to the open transaction, but a source that joined later
 * would begin under them. With `implicit` transactions this comes before the change, else after it.
 */
export function keepModes(client: Client, names: readonly string[]): Promise<void> | undefined {
  const { steps, state } = client.transaction;
  if (state === 'none') return undefined;
  return modesFrom(client, names)?.then((mode) => {
    if (steps.modes.some(({ sql }) => sql === mode.sql)) return;
    // It goes ahead of the client's own modes, as a default does.
    steps.insert(client.database.dialect.transactions === 'blocks' ? 1 : 0, mode);
  });
}

/** Between transactions, the session's new modes replace those that were set for the next. */
export async function overrideAhead(client: Client, names: readonly string[]): Promise<void> {
  const { transaction } = client;
  const mode = transaction.ahead.length > 0 ? await modesFrom(client, names) : undefined;
  if (mode) transaction.setAhead(mode);
}

function modesFrom(
  { database, lease }: Client,
  names: readonly string[],
): Promise<Mode> | undefined {
  const { home, dialect } = database;
  const defaults = names.filter((name) => dialect.settings.isDefaultMode(name));
  if (defaults.length === 0) return undefined;
  // Connecting again would undo a SET that has not been read back yet.
  return Promise.resolve(lease.tenure(home) ? undefined : lease.connect([home]))
    .then(() => dialect.settings.modesFrom((sql) => lease.query(home, sql), defaults))
    .then((sql) => ({ kind: 'mode', sql }));
}

/** What AND CHAIN hands on to the next transaction. A snapshot is no part of that. */
export function chained({ modes }: Steps): Mode[] {
  const kept = modes
    .filter(({ sql, begins }, at) => begins ?? modes.findLastIndex((it) => it.sql === sql) === at)
    .map((mode) => ({ ...withoutSnapshot(mode), inherited: true }));
  return kept.some(({ begins }) => begins) ? kept : [...kept, plainBegin];
}

function withoutSnapshot(mode: Mode): Mode {
  if (!mode.begins?.snapshot) return mode;
  const { access } = mode.begins;
  if (!access) return plainBegin;
  const sql = `START TRANSACTION ${access === 'readOnly' ? 'READ ONLY' : 'READ WRITE'}`;
  return { kind: 'mode', sql, begins: { access } };
}
