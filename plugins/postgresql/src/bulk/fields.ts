import { backslash } from './lines.ts';
import type { TextOptions } from './options.ts';

/** The syntax of fields in one format. `length` is where the line's content stops. */
export interface FieldSyntax {
  /** Where the field that starts at `start` stops, or -1 if it leaves a quote open. */
  end(line: Buffer, start: number, length: number): number;
  /** The value that a field's bytes stand for. */
  decode(raw: Buffer): Buffer | null;
}

export function fieldSyntax(options: TextOptions): FieldSyntax {
  return options.csv ? csvFields(options) : textFields(options);
}

const controls = new Map([
  ['b', '\b'],
  ['f', '\f'],
  ['n', '\n'],
  ['r', '\r'],
  ['t', '\t'],
  ['v', '\v'],
]);

function textFields({ delimiter, nullText }: TextOptions): FieldSyntax {
  return {
    end(line, start, length) {
      let at = start;
      while (at < length && line[at] !== delimiter) at += line[at] === backslash ? 2 : 1;
      return Math.min(at, length);
    },
    decode(raw) {
      if (!has(raw, backslash)) return same(raw, nullText) ? null : raw;
      const written = withoutLoneBackslash(raw);
      if (same(written, nullText)) return null;
      const text = written
        .toString('latin1')
        .replace(/\\([0-7]{1,3}|x[\da-fA-F]{1,2}|.)/gs, unescaped);
      return Buffer.from(text, 'latin1');
    },
  };
}

/** A backslash that is the last byte of the data escapes nothing, and is dropped. */
function withoutLoneBackslash(raw: Buffer): Buffer {
  let run = 0;
  while (raw[raw.length - 1 - run] === backslash) run++;
  return raw.subarray(0, raw.length - (run % 2));
}

function unescaped(_: string, code: string): string {
  if (/^[0-7]/.test(code)) return String.fromCharCode(parseInt(code, 8) & 0xff);
  if (code.length > 1) return String.fromCharCode(parseInt(code.slice(1), 16));
  return controls.get(code) ?? code;
}

function csvFields({ delimiter, quote, escape, nullText }: TextOptions): FieldSyntax {
  const escapes = (bytes: Buffer, at: number): boolean =>
    bytes[at] === escape && (bytes[at + 1] === escape || bytes[at + 1] === quote);

  return {
    end(line, start, length) {
      let quoted = false;
      for (let at = start; at < length; at++) {
        if (!quoted && line[at] === delimiter) return at;
        if (quoted && escapes(line, at)) at++;
        else if (line[at] === quote) quoted = !quoted;
      }
      return quoted ? -1 : length;
    },
    decode(raw) {
      if (!has(raw, quote)) return same(raw, nullText) ? null : raw;
      const value = Buffer.allocUnsafe(raw.length);
      let size = 0;
      let quoted = false;
      for (let at = 0; at < raw.length; at++) {
        if (quoted && escapes(raw, at)) value[size++] = raw.readUInt8(++at);
        else if (raw[at] === quote) quoted = !quoted;
        else value[size++] = raw.readUInt8(at);
      }
      return value.subarray(0, size);
    },
  };
}

/** Checking the lengths first spares most fields a call into native code. */
export function same(a: Buffer, b: Buffer): boolean {
  return a.length === b.length && a.equals(b);
}

/** A buffer's own `includes` is a call into native code too. */
function has(bytes: Buffer, byte: number): boolean {
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === byte) return true;
  return false;
}
