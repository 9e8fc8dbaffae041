import { formatAt, SqlError } from '@shardloom/spi';
import type { Completion, Format, Parameter, Prepared, ResultColumn } from '@shardloom/spi';
import type { Message } from '../wire/message.ts';
import { readFormat } from '../wire/results.ts';
import type { Cursor } from './cursor.ts';

/** What Parse makes. The unnamed statement has the empty name. */
export interface Statement {
  readonly name: string;
  /** As the client sent it. */
  readonly text: string;
  readonly prepared: Prepared;
}

/** What Bind makes. */
export interface Portal {
  readonly statement: Statement;
  readonly parameters: readonly Parameter[];
  readonly formats: readonly Format[];
  /** `spent` is a portal that has failed, or has run a statement without rows. */
  state: 'new' | 'spent' | Cursor | Completion;
}

/** Reads the part of a Bind message that follows the names. */
export function bind(statement: Statement, message: Message): Portal {
  const { parameterTypes, columns } = statement.prepared;
  const parameterFormats = message.list(readFormat);
  const values = message.list(readValue);
  const formats = message.list(readFormat);
  message.end();

  if (parameterFormats.length > 1 && parameterFormats.length !== values.length) {
    throw mismatch(
      `has ${parameterFormats.length} parameter formats but ${values.length} parameters`,
    );
  }
  if (values.length !== parameterTypes.length) {
    throw mismatch(
      `supplies ${values.length} parameters, but prepared statement "${statement.name}" requires ${parameterTypes.length}`,
    );
  }
  if (columns !== undefined && formats.length > 1 && formats.length !== columns.length) {
    throw mismatch(`has ${formats.length} result formats but query has ${columns.length} columns`);
  }
  const parameters = parameterTypes.map((type, index) => ({
    type,
    format: formatAt(parameterFormats, index),
    bytes: values[index] ?? null,
  }));
  return { statement, parameters, formats: columns === undefined ? [] : formats, state: 'new' };
}

/** The client decodes rows by the description that it has, so they must still fit it. */
export function checkColumns({ columns }: Prepared, actual: readonly ResultColumn[]): void {
  const fits =
    columns?.length === actual.length &&
    columns.every((column, index) => column.type === actual[index]?.type);
  if (fits) return;
  // Drivers know this error by its routine, and answer it by preparing the statement again.
  throw new SqlError({
    code: '0A000',
    message: 'cached plan must not change result type',
    extra: { R: 'RevalidateCachedQuery' },
  });
}

const gap = String.raw`(?:\s|--[^\n]*(?:\n|$)|/\*(?:[^*]|\*(?!/))*\*/)`;
const deallocate = new RegExp(
  String.raw`^${gap}*deallocate\b${gap}*(?:prepare\b${gap}*)?` +
    String.raw`(?:([\w$\u0080-\uffff]+)|"((?:[^"]|"")+)")(?:${gap}|;)*$`,
  'i',
);
const maxDeallocateLength = 1024;

/** The name in `DEALLOCATE [PREPARE] name`. Unset for ALL, and for any other statement. */
export function deallocatedName(sql: string): string | undefined {
  const match = sql.length > maxDeallocateLength ? null : deallocate.exec(sql);
  if (match === null) return undefined;
  const [, bare, quoted] = match;
  const folded = bare?.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  return folded === 'all' ? undefined : (folded ?? quoted?.replaceAll('""', '"'));
}

function readValue(message: Message): Buffer | null {
  return message.value();
}

/** The message is well formed, so unlike other violations this one leaves the connection open. */
function mismatch(problem: string): SqlError {
  return new SqlError({ code: '08P01', message: `bind message ${problem}` });
}
