import { formatAt, SqlError } from '@shardloom/spi';
import type { BulkShape, Completion, Format, ResultColumn } from '@shardloom/spi';
import { fromServer } from './codes.ts';
import type { Message } from './message.ts';
import type { Writer } from './writer.ts';

export function formatCode(format: Format): number {
  return format === 'binary' ? 1 : 0;
}

export function readFormat(message: Message): Format {
  const code = message.int16();
  if (code === 0) return 'text';
  if (code === 1) return 'binary';
  throw new SqlError({ code: '22023', message: `unsupported format code: ${code}` });
}

export function readOid(message: Message): number {
  return message.oid();
}

export function readColumn(message: Message): ResultColumn {
  return {
    name: message.prose(),
    table: message.oid(),
    position: message.int16(),
    type: message.oid(),
    typeSize: message.int16(),
    typeModifier: message.int32(),
    format: readFormat(message),
  };
}

/** `formats`, if given, stand in for the columns' own. */
export function writeColumns(
  out: Writer,
  columns: readonly ResultColumn[],
  formats?: readonly Format[],
): void {
  out.begin(fromServer.rowDescription).int16(columns.length);
  columns.forEach((column, index) => {
    out.string(column.name).int32(column.table).int16(column.position);
    out.int32(column.type).int16(column.typeSize).int32(column.typeModifier);
    out.int16(formatCode(formats === undefined ? column.format : formatAt(formats, index)));
  });
  out.end();
}

export const emptyCompletion: Completion = { kind: 'done', command: '', rows: undefined };

/** The end of a point read, which is common enough not to be decoded. */
const oneRow: Completion = { kind: 'done', command: 'SELECT', rows: 1 };
const oneRowTag = Buffer.from('SELECT 1\0');

/** A tag is words, then for some commands a count, which INSERT puts after an unused oid. */
export function readCompletion(message: Message): Completion {
  if (message.is(oneRowTag)) return oneRow;
  const tag = message.prose();
  const rows = Number(tag.slice(tag.lastIndexOf(' ') + 1));
  return Number.isNaN(rows)
    ? { kind: 'done', command: tag, rows: undefined }
    : { kind: 'done', command: tag.slice(0, tag.indexOf(' ')), rows };
}

export function writeCompletion(out: Writer, { command, rows }: Completion): void {
  if (command === '') {
    out.signal(fromServer.emptyQueryResponse);
    return;
  }
  const words = command === 'INSERT' ? 'INSERT 0' : command;
  out.begin(fromServer.commandComplete);
  out.string(rows === undefined ? command : `${words} ${rows}`).end();
}

/** Whether the command has dropped every prepared statement of its session. */
export function dropsStatements({ command }: Completion): boolean {
  return command === 'DEALLOCATE ALL' || command === 'DISCARD ALL';
}

/** Reads the body of CopyInResponse or CopyOutResponse. */
export function readBulkShape(message: Message): BulkShape {
  return { format: message.byte() === 0 ? 'text' : 'binary', columnCount: message.int16() };
}

export function writeBulkShape(out: Writer, type: number, shape: BulkShape): void {
  const code = formatCode(shape.format);
  out.begin(type).byte(code).int16(shape.columnCount);
  for (let column = 0; column < shape.columnCount; column++) out.int16(code);
  out.end();
}
