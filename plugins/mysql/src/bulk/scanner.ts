import { isUtf8 } from 'node:buffer';
import { Refusal, type Span } from '@shardloom/spi';
import { Bytes } from './bytes.ts';
import { unsplittable } from './options.ts';
import type { Layout } from './options.ts';

/** A row's bytes, and those of its wanted fields that it has, without their quotes and escapes. */
export interface RawRow {
  readonly bytes: Buffer;
  /** From 1. The server does not count ignored lines. */
  readonly number: number;
  readonly fields: readonly (Buffer | null | undefined)[];
  /** Where the wanted fields are in `bytes`, with their quotes. */
  readonly spans: readonly (Span | undefined)[];
  /** Fields past those that the statement lists count as one. */
  readonly fieldCount: number;
}

/** What one field of each row is for. */
export interface Target {
  readonly wanted: boolean;
  /** MariaDB reads a field of any other type byte by byte, and MySQL by characters. */
  readonly holdsText: boolean;
}

const longestRow = 256 * 2 ** 20;
const nullWord = Buffer.from('NULL');
const nullLetter = 0x4e;
const controls = { n: '\n', t: '\t', r: '\r', b: '\b', 0: '\0', Z: '\x1a' };
const unescaped = new Map(
  Object.entries(controls).map(([letter, value]) => [letter.charCodeAt(0), value.charCodeAt(0)]),
);

/**
 * Finds rows and fields where the server does. Each step either moves on or, if it would have to
 * look past the data that has come, changes nothing and is tried again with the next chunk.
 */
export class Scanner {
  readonly #data = new Bytes();
  readonly #value = new Bytes();
  /** By byte: it can be nothing but part of a value. */
  readonly #plain = new Uint8Array(256).fill(1);
  /** The bytes that quote, escape or start a terminator. */
  readonly #marks: readonly number[];
  readonly #rows: RawRow[] = [];
  #fields: (Buffer | null)[] = [];
  #spans: Span[] = [];
  #fieldStart = 0;
  #phase: 'skipping' | 'line start' | 'field start' | 'field';
  #at = 0;
  #ended = false;
  #toIgnore: number;
  #rowCount = 0;
  #field = 0;
  #keeps = false;
  #quoted = false;
  #sawNull = false;

  constructor(
    private readonly layout: Layout,
    private readonly targets: readonly Target[],
  ) {
    const { quote, escape, fieldEnd, lineEnd, charset, ignoredLines } = layout;
    this.#marks = [quote, escape, fieldEnd[0], lineEnd[0]].filter((byte) => byte !== undefined);
    for (const byte of this.#marks) this.#plain[byte] = 0;
    if (charset.trails !== undefined) this.#plain.fill(0, 0x80);
    this.#toIgnore = ignoredLines;
    this.#phase = 'line start';
    if (ignoredLines > 0) this.#startSkipping();
  }

  push(chunk: Buffer): RawRow[] {
    const data = this.#data;
    this.#at -= data.append(chunk);
    while (this.#at < data.stop && this.#step());
    if (data.stop - data.start > longestRow) {
      throw new Refusal('a load with a row of over 256 MB', 'Check its terminators and quotes.');
    }
    return this.#rows.splice(0);
  }

  end(): RawRow[] {
    this.#ended = true;
    while (this.#at < this.#data.stop) this.#step();
    if (this.#phase === 'field') this.#endField(false, this.#at);
    if (this.#field > 0) this.#endRow();
    return this.#rows.splice(0);
  }

  #step(): boolean {
    switch (this.#phase) {
      case 'field':
        return this.#inField();
      case 'field start':
        this.#startField();
        return true;
      case 'line start':
        return this.#seekLineStart();
      case 'skipping':
        return this.#skip();
    }
  }

  #seekLineStart(): boolean {
    const { lineStart } = this.layout;
    const found = lineStart.length === 0 || this.#has(lineStart, this.#at);
    if (found === undefined) return false;
    this.#at += found ? lineStart.length : 1;
    if (found) this.#phase = 'field start';
    return true;
  }

  #startField(): void {
    this.#phase = 'field';
    this.#keeps = this.targets[this.#field]?.wanted === true;
    this.#sawNull = false;
    this.#fieldStart = this.#at - this.#data.start;
    this.#quoted = this.#byte(this.#at) === this.layout.quote;
    // The opening quote is part of the value unless the field turns out to be closed.
    if (this.#quoted) this.#copy(1);
  }

  #inField(): boolean {
    const { buffer, stop } = this.#data;
    const plain = this.#plain;
    let at = this.#at;
    while (at < stop && plain[buffer[at] ?? 0] === 1) at++;
    this.#copy(at - this.#at);
    if (at === stop) return true;

    const { quote, escape } = this.layout;
    const byte = buffer[at];
    const closes = this.#quoted && byte === quote;
    if (byte === escape || closes) {
      const next = this.#byte(at + 1);
      if (next === undefined && !this.#ended) return false;
      if (byte === escape && next === undefined) return this.#copy(1);
      // A quote that is also the escape character escapes only itself.
      if (next !== undefined && (next === byte || (byte === escape && escape !== quote))) {
        this.#checkEscaped(next);
        this.#sawNull ||= byte === escape && next === nullLetter;
        if (this.#keeps) this.#value.push(byte === escape ? (unescaped.get(next) ?? next) : next);
        this.#at += 2;
        return true;
      }
    }
    return this.#quoted && !closes ? this.#copyCharacter() : this.#tryTerminators(closes);
  }

  #tryTerminators(afterQuote: boolean): boolean {
    const { lineEnd, fieldEnd } = this.layout;
    const at = afterQuote ? this.#at + 1 : this.#at;
    const endsLine = at === this.#data.stop || this.#has(lineEnd, at);
    const endsField = endsLine !== false ? endsLine : this.#has(fieldEnd, at);
    if (endsField === undefined) return false;
    if (!endsField) return this.#copyCharacter();

    this.#at = Math.min(at + (endsLine ? lineEnd : fieldEnd).length, this.#data.stop);
    this.#endField(afterQuote, at);
    if (!endsLine && this.#field < this.targets.length) this.#phase = 'field start';
    else if (endsLine || lineEnd.length === 0) this.#endRow();
    else {
      this.#field++;
      this.#startSkipping();
    }
    return true;
  }

  #startSkipping(): void {
    const { lineEnd, charset } = this.layout;
    const first = lineEnd[0] ?? 0;
    // In what they skip, servers miss a terminator that is not ASCII, or find one inside a character.
    if (first >= (charset.trails === undefined ? 0x80 : 0x40)) {
      throw unsplittable('text to skip, and a line terminator that can be part of a character');
    }
    this.#phase = 'skipping';
  }

  /** Ignored lines and surplus fields have escapes, but no quotes. */
  #skip(): boolean {
    const { lineEnd, escape } = this.layout;
    if (this.#byte(this.#at) === escape) {
      const next = this.#byte(this.#at + 1);
      if (next === undefined) return this.#ended && this.#copy(1);
      this.#checkEscaped(next);
      return this.#copy(2);
    }
    const found = this.#has(lineEnd, this.#at);
    if (found !== true) return found === false && this.#copyCharacter();
    this.#at += lineEnd.length;
    if (this.#toIgnore === 0) {
      this.#endRow();
    } else {
      this.#takeLine();
      if (--this.#toIgnore === 0) this.#phase = 'line start';
    }
    return true;
  }

  #endField(closed: boolean, end: number): void {
    if (this.#keeps) {
      this.#spans[this.#field] = { start: this.#fieldStart, stop: end - this.#data.start };
      const value = this.#value.take().subarray(closed ? 1 : 0);
      const spellsNull = !closed && this.layout.quote !== undefined && value.equals(nullWord);
      const isNull = spellsNull || (this.#sawNull && value.length === 1);
      this.#fields[this.#field] = isNull ? null : value;
    }
    this.#keeps = false;
    this.#field++;
  }

  #endRow(): void {
    this.#rows.push({
      bytes: this.#takeLine(),
      number: ++this.#rowCount,
      fields: this.#fields,
      spans: this.#spans,
      fieldCount: this.#field,
    });
    this.#fields = [];
    this.#spans = [];
    this.#field = 0;
    this.#phase = 'line start';
  }

  #takeLine(): Buffer {
    const bytes = this.#data.take(this.#at);
    if (this.layout.charset.utf8 && !isUtf8(bytes)) throw this.#malformed();
    return bytes;
  }

  #copyCharacter(): boolean {
    const trails = this.layout.charset.trails?.[this.#byte(this.#at) ?? 0];
    if (trails === undefined) return this.#copy(1);
    const next = this.#byte(this.#at + 1);
    if (next === undefined && !this.#ended) return false;
    if (next === undefined || trails[next] !== 1) throw this.#malformed();
    const agreed = this.#phase === 'skipping' || this.targets[this.#field]?.holdsText === true;
    if (!agreed && this.#marks.includes(next)) throw this.#malformed();
    return this.#copy(2);
  }

  /** Moves on, adding what it passes to the value if that is wanted. */
  #copy(length: number): true {
    const start = this.#at;
    this.#at += length;
    if (this.#keeps && length > 0) this.#value.append(this.#data.buffer.subarray(start, this.#at));
    return true;
  }

  #byte(at: number): number | undefined {
    return at < this.#data.stop ? this.#data.buffer[at] : undefined;
  }

  /** Unset if only more data can tell. */
  #has(separator: Buffer, at: number): boolean | undefined {
    for (let index = 0; index < separator.length; index++) {
      const byte = this.#byte(at + index);
      if (byte === undefined) return this.#ended ? false : undefined;
      if (byte !== separator[index]) return false;
    }
    return separator.length > 0;
  }

  /** An escape takes one byte, and so would leave the rest of a character to stand alone. */
  #checkEscaped(byte: number): void {
    const { utf8, trails } = this.layout.charset;
    if (utf8 ? byte >= 0x80 : trails?.[byte] !== undefined) throw this.#malformed();
  }

  /** Half a character can swallow a terminator, in ways that differ between servers. */
  #malformed(): Refusal {
    const place = this.#toIgnore > 0 ? 'an ignored line' : `row ${this.#rowCount + 1}`;
    return new Refusal(
      `a load in which ${place} is not valid ${this.layout.charset.name ?? 'UTF-8'}`,
      "Name the file's CHARACTER SET, which for raw bytes is binary.",
    );
  }
}
