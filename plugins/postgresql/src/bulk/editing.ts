import type { Span } from '@shardloom/spi';
import type { FieldSyntax } from './fields.ts';
import { uncertainField } from './load.ts';
import type { TextOptions } from './options.ts';

const controls: Readonly<Record<string, string>> = {
  '\b': 'b',
  '\f': 'f',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\v': 'v',
};

/** A field as the server would write it. With `alwaysQuoted`, CSV reads alike under any option. */
export function written(field: string | null, options: TextOptions, alwaysQuoted = true): string {
  const { csv, delimiter, quote, escape } = options;
  const nullText = options.nullText.toString();
  if (field === null) return nullText;
  const [separator = '', mark = '', escaper = ''] = String.fromCharCode(delimiter, quote, escape);
  if (csv) {
    const bare =
      field !== nullText && ![separator, mark, '\n', '\r'].some((each) => field.includes(each));
    if (bare && !alwaysQuoted && field !== '\\.') return field;
    const escaped = Array.from(field, (each) =>
      each === mark || each === escaper ? escaper + each : each,
    );
    return mark + escaped.join('') + mark;
  }
  const escaped = Array.from(field, (each) =>
    each in controls || each === '\\' || each === separator ? `\\${controls[each] ?? each}` : each,
  ).join('');
  // The server compares a field with the text for NULL before it reads escapes.
  if (alwaysQuoted && escaped === nullText) throw uncertainField();
  return escaped;
}

/** Where each field of a line is. */
export function fieldSpans(line: Buffer, syntax: FieldSyntax): Span[] {
  let { length } = line;
  if (line[length - 1] === 0x0a) length--;
  if (line[length - 1] === 0x0d) length--;
  const spans: Span[] = [];
  for (let start = 0; start <= length;) {
    const end = syntax.end(line, start, length);
    const stop = end < 0 ? length : end;
    spans.push({ start, stop });
    start = stop + 1;
  }
  return spans;
}

/** The bytes with each span replaced for which `replacement` gives something. */
export function withFields(
  bytes: Buffer,
  spans: readonly Span[],
  replacement: (position: number, raw: Buffer) => string | Buffer | undefined,
): Buffer {
  const pieces: Buffer[] = [];
  let copied = 0;
  spans.forEach(({ start, stop }, position) => {
    const field = replacement(position, bytes.subarray(start, stop));
    if (field === undefined) return;
    pieces.push(bytes.subarray(copied, start), Buffer.from(field));
    copied = stop;
  });
  return Buffer.concat([...pieces, bytes.subarray(copied)]);
}
