import type { Span } from '@shardloom/ast';
import type { StatementText } from '@shardloom/spi';

/** What rows have in common that differ only in their literals. */
export interface RowShape {
  /** Its part of the fingerprint's key. */
  readonly key: string;
  readonly slots: number;
  /** The first row that has it. */
  readonly example: Span;
}

export interface PlainRow extends Span {
  readonly shape: RowShape;
  readonly firstSlot: number;
}

/** Each shape needs a plan, and NULLs in many columns can make as many shapes as rows. */
const mostShapes = 64;
/** A literal's marker in a key is a NUL and a letter. */
const markerLength = 2;
const gap = '[ \\t\\r\\n]*';
const value = `${gap}(?:-?\0.|null|true|false)${gap}`;
const rowKey = new RegExp(`\\((?:${value},){0,255}${value}\\)`, 'iy');
const separator = new RegExp(`${gap},${gap}`, 'y');

/**
 * Finds, by the fingerprint alone, a list such as `(1, 'a'), (2, NULL)` around a statement's first literal.
 * Only a parser can tell whether these are the rows of an INSERT.
 */
export function plainRowsOf({ fingerprint: { key, slots } }: StatementText): PlainRow[] {
  const shapes = new Map<string, RowShape>();
  const rows: PlainRow[] = [];
  let at = key.lastIndexOf('(', key.indexOf('\0'));
  /** From a place in the key to the same place in the text. */
  let shift = 0;
  let slot = 0;
  while (at >= 0 && shapes.size <= mostShapes) {
    let shape = rows.at(-1)?.shape;
    const own = shape && key.startsWith(shape.key, at) ? shape.key : matchAt(rowKey, key, at);
    if (own === undefined) return [];
    if (own !== shape?.key) shape = shapes.get(own);
    const [start, firstSlot] = [at + shift, slot];
    const count = shape?.slots ?? own.split('\0').length - 1;
    for (; slot < firstSlot + count; slot++)
      shift += (slots[2 * slot + 1] ?? 0) - (slots[2 * slot] ?? 0) - markerLength;
    at += own.length;
    const stop = at + shift;
    if (!shape) shapes.set(own, (shape = { key: own, slots: count, example: { start, stop } }));
    rows.push({ start, stop, shape, firstSlot });
    separator.lastIndex = at;
    if (!separator.test(key)) return rows;
    at = separator.lastIndex;
  }
  return [];
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}
