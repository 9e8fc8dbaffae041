import type { Settings, SettingsDialect } from '@shardloom/spi';
import { noSettings } from '@shardloom/spi';
import { quoteText } from '../dialect/quoting.ts';
import { modesOf, sqlMode, unsupportedMode } from './modes.ts';
import { foundRows, lastInsertId } from './names.ts';
import { read } from './read.ts';
import { change } from './replay.ts';
import { isDefaultMode, modesFrom } from './transaction-modes.ts';

const withFoundRows: Settings = new Map([[foundRows, '1']]);

export const settings: SettingsDialect = {
  change,
  read,
  sqlMode,
  isDefaultMode,
  modesFrom,

  shared: (server) =>
    new Map(['sql_mode', 'time_zone'].map((name) => [name, quoteText(server.get(name) ?? '')])),

  mismatch(home, other) {
    const name = ['flavour', 'lower_case_table_names'].find(
      (key) => home.get(key) !== other.get(key),
    );
    return name && `its ${name} is ${other.get(name) ?? ''}`;
  },

  greet(greeting, server) {
    const modes = modesOf(noSettings, server);
    const refusal = unsupportedMode(modes);
    if (refusal) throw refusal;
    const result = new Map(greeting);
    // That capability does nothing but add a mode.
    if (result.delete('ignore_space'))
      result.set('sql_mode', quoteText([...modes, 'IGNORE_SPACE'].join()));
    return result;
  },

  atLogin: (all) => (all.has(foundRows) ? withFoundRows : noSettings),
  searchPathName: undefined,
  searchPath: (database) => [database],
  isTransient: () => false,
  outlastsReset: () => false,
  roles: {
    autocommit: 'autocommit',
    clock: 'timestamp',
    rowLimit: 'sql_select_limit',
    lastDrawn: lastInsertId,
  },
};
