import { messageOf, SqlError, withoutMessage } from '@shardloom/spi';
import type { Breach, Diagnostic, Logger, Settings } from '@shardloom/spi';
import { isMariadb } from './server-facts.ts';

/** The errors that the front end raises or translates to, as number and SQLSTATE. */
const errors = {
  tooManyConnections: [1040, 'HY000'],
  badHandshake: [1043, '08S01'],
  databaseDenied: [1044, '42000'],
  accessDenied: [1045, '28000'],
  noDatabase: [1046, '3D000'],
  unknownCommand: [1047, '08S01'],
  unknownDatabase: [1049, '42000'],
  shuttingDown: [1053, '08S01'],
  unknownColumn: [1054, '42S22'],
  syntax: [1064, '42000'],
  emptyQuery: [1065, '42000'],
  unknownThread: [1094, 'HY000'],
  killDenied: [1095, 'HY000'],
  tooBig: [1104, '42000'],
  general: [1105, 'HY000'],
  unknownCharset: [1115, '42000'],
  unknownTable: [1146, '42S02'],
  readTimeout: [1159, '08S01'],
  duringCommit: [1180, 'HY000'],
  deadlock: [1213, '40001'],
  unsupported: [1235, '42000'],
  unknownStatement: [1243, 'HY000'],
  oldClient: [1251, '08004'],
  unknownSavepoint: [1305, '42000'],
  noMultiResults: [1312, '0A000'],
  interrupted: [1317, '70100'],
  tooManyParameters: [1390, 'HY000'],
  noCursor: [1421, 'HY000'],
  dataSource: [1429, 'HY000'],
  tooManyStatements: [1461, '42000'],
  tooDeep: [1473, 'HY000'],
  inTransaction: [1568, '25001'],
  killed: [1927, '70100'],
  mariadbTimeout: [1969, '70100'],
  mysqlTimeout: [3024, 'HY000'],
  tlsNeeded: [3159, 'HY000'],
  mysqlLocalFiles: [3948, '42000'],
  inactive: [4031, 'HY000'],
  mariadbLocalFiles: [4166, 'HY000'],
} as const;

type ErrorName = keyof typeof errors;

/** None leads to class 08, from which clients conclude that their own connection is dead. */
const translations: Readonly<Record<string, ErrorName>> = {
  '08007': 'duringCommit',
  '0A000': 'unsupported',
  '25001': 'inTransaction',
  '3B001': 'unknownSavepoint',
  '40001': 'deadlock',
  '42501': 'databaseDenied',
  '42601': 'syntax',
  '42703': 'unknownColumn',
  '42P01': 'unknownTable',
  '53300': 'tooManyConnections',
  '54000': 'tooBig',
  '54001': 'tooDeep',
};

/** A sort that is interrupted has a number of its own. */
const interruptions = new Set<string | undefined>(['1317', '1028']);

export function fault(name: ErrorName, message: string): SqlError {
  return new SqlError(numbered(name, message));
}

export function interrupted(): SqlError {
  return fault('interrupted', 'Query execution was interrupted');
}

const inactivity = 'The client was disconnected by the server because of inactivity';
const breaches: Readonly<Record<Breach, readonly [ErrorName, string]>> = {
  pendingLogins: ['tooManyConnections', 'Too many connections are waiting to log in'],
  login: ['readTimeout', 'The login took too long'],
  idle: ['inactive', inactivity],
  idleInTransaction: ['inactive', `${inactivity} inside a transaction`],
  stalled: ['readTimeout', 'The client held up a statement beyond the maximum execution time'],
};

export function breached(breach: Breach): SqlError {
  return fault(...breaches[breach]);
}

/** For an overdue statement. Any other error than its interruption is news, and stands. */
export function asTimeout(diagnostic: Diagnostic, server: Settings): Diagnostic {
  if (!interruptions.has(diagnostic.extra?.errno)) return diagnostic;
  return isMariadb(server)
    ? numbered('mariadbTimeout', 'Query execution was interrupted (max_statement_time exceeded)')
    : numbered(
        'mysqlTimeout',
        'Query execution was interrupted, maximum statement execution time exceeded',
      );
}

export function shuttingDown(): SqlError {
  return fault('shuttingDown', 'Shardloom is shutting down');
}

export function unknownCommand(): SqlError {
  return fault('unknownCommand', 'Unknown command');
}

export function noDatabase(): SqlError {
  return fault('noDatabase', 'No database selected');
}

/** What the client is told. Anything but a `SqlError` is a fault in Shardloom, so it is logged. */
export function diagnose(error: unknown, logger: Logger): Diagnostic {
  if (error instanceof SqlError) return translate(error.diagnostic);
  logger.error(withoutMessage(error), 'internal error');
  return numbered('general', messageOf(error));
}

/** Gives a MySQL number to what Shardloom itself says. A server's words pass untouched. */
export function translate(diagnostic: Diagnostic): Diagnostic {
  const { code, message, detail, hint, schema, table, extra } = diagnostic;
  if (extra?.errno !== undefined) return diagnostic;
  const advised = (name: ErrorName, text: string): Diagnostic =>
    numbered(name, [detail, hint].reduce<string>(append, text));

  if (code === '57014') return interrupted().diagnostic;
  if (code === '3D000') {
    if (schema === undefined) return noDatabase().diagnostic;
    return advised('unknownDatabase', `Unknown database '${schema}'`);
  }
  if (code === '42P01' && table !== undefined) {
    const name = schema === undefined ? table : `${schema}.${table}`;
    return advised('unknownTable', `Table '${name}' doesn't exist`);
  }
  return advised(translations[code] ?? (code.startsWith('08') ? 'dataSource' : 'general'), message);
}

function append(text: string, sentence: string | undefined): string {
  if (!sentence) return text;
  return `${text}${text.endsWith('.') ? '' : '.'} ${sentence}`;
}

function numbered(name: ErrorName, message: string): Diagnostic {
  const [errno, code] = errors[name];
  return { code, message, extra: { errno: String(errno) } };
}
