import type { Completion, VariableUse } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import { commitImplicitly } from '../control/implicit.ts';
import { keepModes, overrideAhead } from '../control/modes.ts';
import type { Client } from '../session/client.ts';

/** Comes before the statement's connections are made ready, since it may change what they need. */
export function provideVariables(
  client: Client,
  use: VariableUse | undefined,
): Promise<void> | undefined {
  if (!use) return undefined;
  const { settings, database, transaction, lease } = client;
  const open = transaction.state === 'open';
  if (
    use.controlsTransaction &&
    open &&
    (settings.autocommit || lease.firstEnlisted !== undefined)
  ) {
    throw new Refusal(
      'a routine or SET that may commit or roll back, inside a transaction',
      'Commit first.',
    );
  }
  const elsewhere =
    lease.enlistedCount > 1 || (lease.firstEnlisted ?? database.home) !== database.home;
  const commits = open && !settings.autocommit ? use.autocommit : undefined;
  if (commits === 'computed' && elsewhere) {
    throw new Refusal(
      'SET autocommit to a computed value, inside a transaction that it would commit on one shard alone',
      'Commit first, or give the value as 0 or 1.',
    );
  }
  // Left to the server, this would commit the home source ahead of the others.
  if (commits === 'on') return commitImplicitly(client);
  const { lastDrawn } = database.dialect.settings.roles;
  if (use.readsDrawn && lastDrawn !== undefined) settings.override(lastDrawn, settings.lastDrawn);
  return keepModes(client, use.sets);
}

/** Comes just before the statement, and returns the step that takes over what it has assigned. */
export function watchVariables(
  client: Client,
  { sets, clears, reportsDrawn, countsAll, allOrNothing }: VariableUse,
  dataSources: readonly string[],
): (completion: Completion) => Promise<Completion> {
  const { lease, settings, database } = client;
  const [dataSource = database.home] = dataSources;
  const { roles } = database.dialect.settings;
  const assigned = sets.find((name) => name !== roles.lastDrawn);
  if (dataSources.length > 1 && sets.length > 0) {
    throw new Refusal(
      `an assignment to ${assigned ?? 'the last inserted id'} on several shards or copies`,
      'Select the value, then SET it.',
    );
  }
  for (const name of dataSources) lease.unsettle(name, [...sets, ...clears]);
  if (!allOrNothing && sets.length > 0)
    client.afterFailure = () => settings.noteSet(dataSource, sets, false);

  return async (completion) => {
    client.afterFailure = undefined;
    const { autocommit } = settings;
    const [counted] = countsAll
      ? await lease.query(
          dataSource,
          required(database.dialect.statements.foundRows, 'a query of found rows'),
        )
      : [];
    if (sets.length > 0) await settings.noteSet(dataSource, sets, false);
    await overrideAhead(client, sets);
    if (clears.length > 0) {
      for (const name of dataSources) lease.unsettle(name, clears);
      if (clears.some((name) => name === roles.clock))
        settings.reset((name) => name === roles.clock, false);
    }
    if (settings.autocommit && !autocommit) await commitImplicitly(client);
    if (reportsDrawn && completion.insertId) settings.noteDrawn(completion.insertId);
    return counted ? { ...completion, found: Number(counted[0]) } : completion;
  };
}
