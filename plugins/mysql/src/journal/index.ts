import type { JournalDialect } from '@shardloom/spi';
import { quoteName } from '../dialect/quoting.ts';
import { narrows } from '../schema/redefinition.ts';
import { settings } from '../settings/index.ts';
import { foundRows, isUserVariable, lastInsertId } from '../settings/names.ts';
import { lock, onCopy, unlock } from './connection-state.ts';
import { definition, observer } from './observe.ts';
import { openStore } from './store.ts';
import { undo } from './undo.ts';

/** They have no say in what a step does, or would keep it from ever ending. */
const personal = [
  foundRows,
  lastInsertId,
  'autocommit',
  'max_statement_time',
  'max_execution_time',
];

/** While DDL waits for a table, so does everyone behind it. */
const patience = ['lock_wait_timeout', '10'] as const;

/** A value that is cut short, is not of the column's type, or fails a CHECK. */
const badData = ['1265', '1366', '3819'];

/** Shutdowns, timeouts, kills, deadlocks, full disks and read-only servers. */
const passing = '1021 1053 1114 1205 1213 1290 1317 1836 1927 1969 3024 3058'.split(' ');

/** A new column's default may read a user variable. Others may hold secrets, and are not stored. */
function matters(name: string, statement: string): boolean {
  if (!isUserVariable(name)) return !personal.includes(name);
  const text = statement.toLowerCase().replace(/@[`'"]/g, '@');
  return text.includes(name.toLowerCase());
}

export const journal: JournalDialect = {
  store: openStore,
  lock,
  unlock,
  definition,
  observer,
  undo,
  narrows,
  onCopy,

  // The server's defaults are spelled out, since they may be others by the time of the last step.
  settingsToKeep: (client, server, statement) =>
    new Map([
      ...settings.shared(server),
      ...[...client].filter(([name]) => matters(name, statement)),
      patience,
    ]),

  settingsToUndo: (server) =>
    new Map([
      ...settings.shared(server),
      ['sql_mode', "'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'"],
      ['sql_quote_show_create', '1'],
      ['foreign_key_checks', '0'],
      patience,
    ]),

  drop: (tables) => `DROP TABLE IF EXISTS ${tables.map(quoteName).join(', ')}`,

  cause({ code, extra }) {
    const errno = extra?.errno;
    if (errno === undefined || code.startsWith('08') || passing.includes(errno)) return 'passing';
    if (/^2[23]/.test(code) || badData.includes(errno)) return 'data';
    return code === '42S02' ? 'missing' : 'other';
  },
};
