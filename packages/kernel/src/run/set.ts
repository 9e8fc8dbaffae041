import type { SetVariable } from '@shardloom/ast';
import type { ResultStream } from '@shardloom/spi';
import { drain, everySetting } from '@shardloom/spi';
import { enlistAny, setMode } from '../control/blocks.ts';
import { keepModes } from '../control/modes.ts';
import type { Client } from '../session/client.ts';
import { completed } from './streams.ts';
import { connectAny } from './without-home.ts';

/** Runs a SET or RESET whose values are no expressions. */
export async function runSet(
  client: Client,
  { names, local, reset }: SetVariable,
  sql: string,
): Promise<ResultStream> {
  const { lease, settings, notify, database } = client;
  const { dialect } = database;
  if (names.some((name) => dialect.settings.isTransient(name))) {
    // The statement reaches only the sources that are enlisted, and one of them has to check it.
    await enlistAny(client);
    await setMode(client, 'mode', sql, 'SET TRANSACTION');
    return completed(reset ? 'RESET' : 'SET');
  }

  const source = await connectAny(client);
  const stream = lease.run(source, { sql, reads: true, onNotice: notify });
  lease.unsettle(source, [everySetting]);
  const { command } = await drain(stream);
  await keepModes(client, names.length > 0 ? names : [...settings.state.current.keys()]);
  if (!reset) await settings.noteSet(source, names, local);
  else if (names.length > 0) settings.reset((name) => names.includes(name), local);
  else settings.reset((name) => !dialect.settings.outlastsReset(name), local);
  return completed(command);
}
