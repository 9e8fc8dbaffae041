import { isUtf8 } from 'node:buffer';
import type { Operand, Parameter, Values } from '@shardloom/spi';

// Arrays with one dimension. Anything else gives nothing.

type Elements<Element = string> = (Element | null)[] | undefined;

export function elementsOf(operand: Operand, values: Values): Parameter[] | undefined {
  const untyped = (literal: string): Parameter[] | undefined =>
    textElements(literal)?.map((text) => ({
      type: 0,
      format: 'text',
      bytes: text === null ? null : Buffer.from(text),
    }));
  if (operand.kind === 'slot') return untyped(values.literal(operand.index).value);
  if (operand.kind !== 'parameter') return undefined;
  const { format, bytes: array } = values.parameters[operand.index] ?? {};
  if (!array) return undefined;
  if (format === 'text') return untyped(array.toString());
  return binaryCells(array)?.map((bytes) => ({
    type: array.readUInt32BE(8),
    format: 'binary',
    bytes,
  }));
}

export function textElements(literal: string): Elements {
  const text = literal.trim();
  if (/^\{\s*\}$/.test(text)) return [];
  if (!text.startsWith('{')) return undefined;
  const element =
    /[ \t\r\n]*(?:"([^"\\]*(?:\\.[^"\\]*)*)"[ \t\r\n]*|([^"\\,{} \t\r\n][^"\\,{}]*))([,}])/sy;
  const elements: (string | null)[] = [];
  element.lastIndex = 1;
  for (let found; (found = element.exec(text));) {
    const [, quoted, bare = '', after] = found;
    if (/[^\S \t\r\n]/.test(bare)) return undefined;
    const word = bare.trimEnd();
    elements.push(quoted?.replace(/\\(.)/gs, '$1') ?? (/^null$/i.test(word) ? null : word));
    if (after === '}') return element.lastIndex === text.length ? elements : undefined;
  }
  return undefined;
}

export function binaryElements(bytes: Buffer): Elements {
  const cells = binaryCells(bytes);
  if (cells?.some((cell) => cell && !isUtf8(cell))) return undefined;
  return cells?.map((cell) => cell && cell.toString());
}

/** After the number of dimensions, a flag and the type come each dimension's size and lower bound. */
function binaryCells(bytes: Buffer): Elements<Buffer> {
  if (bytes.length === 12 && bytes.readInt32BE(0) === 0) return [];
  if (bytes.length < 20 || bytes.readInt32BE(0) !== 1) return undefined;
  const elements: (Buffer | null)[] = [];
  let at = 20;
  while (at + 4 <= bytes.length) {
    const length = bytes.readInt32BE(at);
    const value = bytes.subarray(at + 4, (at += 4 + Math.max(0, length)));
    elements.push(length < 0 ? null : value);
  }
  return at === bytes.length && elements.length === bytes.readInt32BE(12) ? elements : undefined;
}
