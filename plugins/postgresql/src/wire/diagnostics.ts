import type { Diagnostic } from '@shardloom/spi';
import { fromServer } from './codes.ts';
import type { Message } from './message.ts';
import type { Writer } from './writer.ts';

/** The optional fields that a `Diagnostic` has a name for, by their letter on the wire. */
const namedFields = [
  ['D', 'detail'],
  ['H', 'hint'],
  ['W', 'context'],
  ['s', 'schema'],
  ['t', 'table'],
  ['c', 'column'],
  ['n', 'constraint'],
] as const;

/** Reads an error or a notice. Its position is kept only if `sql` says what it points into. */
export function readDiagnostic(message: Message, sql: string | undefined): Diagnostic {
  const fields = new Map<string, string>();
  for (let letter = message.byte(); letter !== 0; letter = message.byte()) {
    fields.set(String.fromCharCode(letter), message.prose());
  }
  const take = (letter: string): string | undefined => {
    const value = fields.get(letter);
    fields.delete(letter);
    return value;
  };
  const diagnostic: { -readonly [Field in keyof Diagnostic]: Diagnostic[Field] } = {
    code: take('C') ?? 'XX000',
    message: take('M') ?? '',
    severity: take('V') ?? take('S') ?? 'ERROR',
  };
  // S is the severity in the server's language, which is extra only where it differs.
  if (fields.get('S') === diagnostic.severity) fields.delete('S');
  for (const [letter, name] of namedFields) {
    const value = take(letter);
    if (value !== undefined) diagnostic[name] = value;
  }
  const position = Number(take('P'));
  if (sql !== undefined && position > 0) diagnostic.offset = offsetAt(sql, position);
  if (fields.size > 0) diagnostic.extra = Object.fromEntries(fields);
  return diagnostic;
}

/** The text that a client sent, and where in it a diagnostic's offset counts from. */
export interface Source {
  readonly text: string;
  readonly offset: number;
}

/** The severity is the sender's to give, since what is fatal to a shard is not so to a client. */
export function writeError(
  out: Writer,
  severity: 'ERROR' | 'FATAL',
  diagnostic: Diagnostic,
  source?: Source,
): void {
  writeFields(out.begin(fromServer.errorResponse), severity, diagnostic, source);
}

export function writeNotice(out: Writer, notice: Diagnostic, source?: Source): void {
  writeFields(out.begin(fromServer.noticeResponse), notice.severity ?? 'NOTICE', notice, source);
}

function writeFields(out: Writer, severity: string, diagnostic: Diagnostic, source?: Source): void {
  const field = (letter: string, value: string | undefined): void => {
    if (value !== undefined) out.byte(letter.charCodeAt(0)).string(value.replaceAll('\0', '\\0'));
  };
  const { S: translated = severity, ...extra } = diagnostic.extra ?? {};
  field('S', severity === diagnostic.severity ? translated : severity);
  field('V', severity);
  field('C', diagnostic.code);
  field('M', diagnostic.message);
  for (const [letter, name] of namedFields) field(letter, diagnostic[name]);
  if (source !== undefined && diagnostic.offset !== undefined) {
    field('P', String(positionAt(source.text, source.offset + diagnostic.offset)));
  }
  for (const [letter, value] of Object.entries(extra)) field(letter, value);
  out.byte(0).end();
}

/** A position counts code points from one, and an offset UTF-16 units from zero. */
function offsetAt(text: string, position: number): number {
  let offset = 0;
  for (let at = 1; at < position && offset < text.length; at++) offset += unitsAt(text, offset);
  return offset;
}

function positionAt(text: string, offset: number): number {
  let position = 1;
  for (let at = 0; at < offset && at < text.length; at += unitsAt(text, at)) position++;
  return position;
}

function unitsAt(text: string, offset: number): number {
  return (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
}
