import type { RunQuery, Settings, SettingsDialect } from '@shardloom/spi';
import { SqlError, unknownValue } from '@shardloom/spi';
import { quoteName } from '../dialect/quoting.ts';
import { foundRows, isUserVariable, lastInsertId, variableSql } from './names.ts';

const characterSets = ['character_set_client', 'character_set_results', 'collation_connection'];

/** The variable is unknown, read-only, global or privileged, so the SET that named it had failed. */
const notSettable = ['1193', '1227', '1229', '1230', '1238', '1621'];

export const change: SettingsDialect['change'] = (run, from, to, defaults) => {
  // Whoever reads the last id sets it first, so it is never trusted and never reset.
  const gone = [...from.keys()].filter(
    (name) => !to.has(name) && name !== lastInsertId && name !== foundRows,
  );
  const doubtful = gone.filter(
    (name) =>
      from.get(name) === unknownValue && !isUserVariable(name) && !characterSets.includes(name),
  );
  const changed = [...to].filter(
    ([name, value]) => name !== foundRows && (name === lastInsertId || from.get(name) !== value),
  );
  const isOrdinary = (name: string): boolean => !characterSets.includes(name);
  const assignments = [
    ...(characterSets.some((name) => from.get(name) !== to.get(name)) ? characterSetsOf(to) : []),
    ...gone
      .filter((name) => isOrdinary(name) && !doubtful.includes(name))
      .map((name) => reset(name, defaults)),
    ...changed
      .filter(([name]) => isOrdinary(name))
      .map(([name, value]) => `${variableSql(name)} = ${value}`),
  ];
  return [
    ...doubtful.map((name) => tryToReset(run, name, defaults)),
    ...inStatements(assignments).map(run),
  ];
};

/** Together, long values could outgrow a packet. `max_join_size` resets `sql_big_selects`. */
function inStatements(assignments: readonly string[]): string[] {
  const alone = assignments.filter(
    (text) => text.length > 4096 || text.startsWith(variableSql('sql_big_selects')),
  );
  const together = assignments.filter((text) => !alone.includes(text)).join(', ');
  return [together, ...alone].filter(Boolean).map((text) => `SET ${text}`);
}

function reset(name: string, defaults: Settings): string {
  // MySQL takes DEFAULT for 0 in `foreign_key_checks` and `unique_checks`.
  const usual = name.endsWith('_checks') ? `@@GLOBAL.${quoteName(name)}` : 'DEFAULT';
  // A plain NULL would leave the variable with the type of its last value.
  const value = defaults.get(name) ?? (isUserVariable(name) ? 'CAST(NULL AS BINARY)' : usual);
  // A new connection has autocommit on, whatever the server's own default.
  return `${variableSql(name)} = ${name === 'autocommit' ? '1' : value}`;
}

/** Only NAMES gives results the connection's collation, as a login does. Drivers read it in columns. */
function characterSetsOf(settings: Settings): string[] {
  const [client = "'utf8mb4'", results = "'utf8mb4'", collation] = characterSets.map((name) =>
    settings.get(name),
  );
  const ofResults = collation?.replace(/_.*'/, "'") === results;
  return [
    ...(collation !== undefined && ofResults
      ? [`NAMES ${results} COLLATE ${collation}`]
      : [
          'NAMES utf8mb4',
          `character_set_results = ${results}`,
          ...(collation ? [`collation_connection = ${collation}`] : []),
        ]),
    // It would also undo the collation that NAMES gives to MariaDB's parameters.
    ...(ofResults && client === results ? [] : [`character_set_client = ${client}`]),
  ];
}

async function tryToReset(run: RunQuery, name: string, defaults: Settings): Promise<void> {
  await run(`SET ${reset(name, defaults)}`).catch((error: unknown) => {
    if (!(error instanceof SqlError && notSettable.includes(error.diagnostic.extra?.errno ?? '')))
      throw error;
  });
}
