import { basename, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { parseConfig, type Configuration } from '@shardloom/config';
import type { Dialect, Plugin, Session } from '@shardloom/spi';
import { ConfigError, noSettings, Refusal } from '@shardloom/spi';
import { chooseDatabase, owner, quiet } from '../library/defaults.ts';
import { standardPlugins, standardStages } from '../standard.ts';
import { start } from '../start.ts';
import { factsOf, noHistory, watch } from './facts.ts';
import type { Format } from './formats.ts';
import { print } from './print.ts';
import { showProgress } from './progress.ts';

export interface Query {
  readonly configuration: Configuration;
  readonly plugins: readonly Plugin[];
  readonly database: string | undefined;
  readonly sql: string;
  readonly format: Format;
  readonly output: Writable;
  /** Cancels the statement. */
  readonly signal: AbortSignal;
}

/** A logical database whose one source is a folder. */
export function filesConfiguration(
  folder: string,
  props: Readonly<Record<string, string>>,
): Configuration {
  const global = JSON.stringify({
    mode: { type: 'Memory' },
    authority: { users: [{ user: owner.name, password: '' }] },
  });
  const dataSources = { [basename(resolve(folder)) || 'files']: { url: 'file:.' } };
  const parsed = parseConfig(
    {
      'global.yaml': global,
      'database-files.yaml': JSON.stringify({ databaseName: 'files', dataSources }),
    },
    folder,
  );
  // The mistakes are in flags, and not in a file.
  const mistake = (path: readonly (string | number)[], problem: string): ConfigError =>
    new ConfigError(`--${path.at(-1) === 'url' ? 'files' : String(path.at(-1))}: ${problem}`);
  const databases = parsed.databases.map((database) => ({
    ...database,
    dataSources: database.dataSources.map((source) => ({ ...source, props, mistake })),
  }));
  return { ...parsed, databases };
}

export async function query(request: Query): Promise<void> {
  const { configuration, signal } = request;
  const control = await start(configuration, {
    plugins: [...standardPlugins, ...request.plugins],
    stages: standardStages,
    logger: quiet,
    choose: (names) => chooseDatabase(names, request.database, '--database'),
  });
  try {
    const { dialect } = control.kernel;
    const session = await control.openSession({
      database: control.databases()[0],
      user: owner,
      settings: noSettings,
      onNotice: ({ message }) => console.error(message),
    });
    signal.addEventListener('abort', () => session.cancel());
    await runAll(session, dialect, request).finally(() => session.close());
  } finally {
    await control.close();
  }
}

async function runAll(session: Session, dialect: Dialect, request: Query): Promise<void> {
  let last = noHistory;
  for (const statement of session.split(request.sql)) {
    const progress = showProgress(process.stderr);
    try {
      const outcome = await session.execute(statement, {
        more: false,
        facts: factsOf(session, last),
        onProgress: progress.report,
      });
      if (outcome.kind !== 'result')
        throw new Refusal('this statement from the command line', 'Use a client of the proxy.');
      const stream = watch(outcome.stream, last, (next) => (last = next));
      await print(stream, dialect, request, progress.clear);
      await session.endBatch();
    } finally {
      progress.clear();
    }
  }
}
