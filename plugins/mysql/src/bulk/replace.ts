import { isAscii } from 'node:buffer';
import { Refusal, required } from '@shardloom/spi';
import type { Layout } from './options.ts';
import type { RawRow } from './scanner.ts';

/** After the escape character, these stand for something else. */
const escapeLetters = Buffer.from('0bnrtZN');

export function replaced(
  { bytes, spans, number, fieldCount }: RawRow,
  fields: ReadonlyMap<number, readonly (string | null)[]>,
  layout: Layout,
  width: number,
): Buffer {
  // What is to be replaced may then be in another field's place.
  if (fieldCount !== width) {
    throw new Refusal(
      `a load into a protected table whose row ${number} has too ${fieldCount < width ? 'few' : 'many'} fields`,
      'Give every row just the fields that the statement lists.',
    );
  }
  const pieces: Buffer[] = [];
  let copied = 0;
  for (const [position, texts] of [...fields].sort(([a], [b]) => a - b)) {
    const { start, stop } = required(spans[position], 'a field');
    const separated = texts.flatMap((text) => [layout.fieldEnd, written(text, layout)]).slice(1);
    pieces.push(bytes.subarray(copied, start), ...separated);
    copied = stop;
  }
  return Buffer.concat([...pieces, bytes.subarray(copied)]);
}

function written(text: string | null, layout: Layout): Buffer {
  const { fieldEnd, lineEnd, quote, escape, charset } = layout;
  const escapes = escape !== undefined && escape !== quote;
  if (text === null) return escapes ? Buffer.from([escape, 0x4e]) : Buffer.from('NULL');
  const bytes = Buffer.from(text);
  const doubled = [quote, escape];
  const marks = quote === undefined ? [escape, fieldEnd[0], lineEnd[0]] : doubled;
  const blocked = (byte: number): boolean =>
    marks.includes(byte) && quote === undefined && (!escapes || escapeLetters.includes(byte));
  if (bytes.some(blocked) || !(isAscii(bytes) || charset.utf8)) {
    throw new Refusal(
      'a load whose separators or character set cannot spell what it has to store',
      `Use utf8mb4, and ENCLOSED BY '"'.`,
    );
  }
  const body = [...bytes].flatMap((byte) => {
    if (!marks.includes(byte)) return byte;
    return [doubled.includes(byte) ? byte : required(escape, 'an escape'), byte];
  });
  return Buffer.from(quote === undefined ? body : [quote, ...body, quote]);
}
