import type { Span } from '@shardloom/ast';

/** Replaces a span of the statement, or with an empty span inserts. */
export interface Edit extends Span {
  /** `write` gives any other part of the statement, with the other edits made. */
  readonly text: string | ((write: Writer) => string);
  /** The part that an insertion opens or closes, where others may do so at the same place. */
  readonly of?: Span;
}

export type Writer = (span: Span) => string;

export function replace({ start, stop }: Span, text: Edit['text']): Edit {
  return { start, stop, text };
}

export function insert(at: number, text: Edit['text']): Edit {
  return { start: at, stop: at, text };
}

export function append(part: Span, text: string): Edit {
  return { ...insert(part.stop, text), of: part };
}

export function wrap(part: Span, before: string, after: string): Edit[] {
  return [{ ...insert(part.start, ` ${before}`), of: part }, append(part, `${after} `)];
}

/** Inner parts close first and open last. */
function nesting({ start, of }: Edit): number {
  if (!of) return 0;
  const length = of.stop - of.start;
  return start === of.stop ? length : Number.MAX_SAFE_INTEGER - length;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.stop <= outer.stop;
}

/** Edits inside another are dropped with the text that it replaces. What no edit covers comes from `base`. */
export function editing(base: Writer, edits: readonly Edit[]): Writer {
  const isInsertion = ({ start, stop }: Span): number => Number(start === stop);
  const sorted = edits.toSorted(
    (a, b) =>
      a.start - b.start ||
      isInsertion(b) - isInsertion(a) ||
      b.stop - a.stop ||
      nesting(a) - nesting(b),
  );
  return function write(span) {
    let text = '';
    let position = span.start;
    for (let at = firstFrom(sorted, span.start); ; at++) {
      const edit = sorted[at];
      if (!edit || edit.start > span.stop) break;
      // An insertion at either end belongs to the text around the span.
      const atEnd = isInsertion(edit) && (edit.start === span.start || edit.start === span.stop);
      if (edit.start < position || edit.stop > span.stop || atEnd) continue;
      text += base({ start: position, stop: edit.start });
      text += typeof edit.text === 'string' ? edit.text : edit.text(write);
      position = edit.stop;
    }
    return text + base({ start: position, stop: span.stop });
  };
}

function firstFrom(sorted: readonly Span[], position: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle]?.start ?? Infinity) < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A node's span leaves out its own parentheses, and this puts them back. */
export function withParentheses(sql: string, span: Span): Span {
  let [before, after] = [span.start - 1, span.stop];
  while (/\s/.test(sql[before] ?? '')) before--;
  while (/\s/.test(sql[after] ?? '')) after++;
  if (sql[before] !== '(' || sql[after] !== ')') return span;
  return withParentheses(sql, { start: before, stop: after + 1 });
}

/** ` WHERE a AND b`, or nothing if there are no parts. */
export function clause(keyword: string, parts: readonly string[], separator = ', '): string {
  return parts.length > 0 ? ` ${keyword} ${parts.join(separator)}` : '';
}

/** Holds in every dialect and mode. */
export const alwaysTrue = '1 = 1';
