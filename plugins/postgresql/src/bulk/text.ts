import type { Diagnostic, LoadRow, LoadSplitter, Parameter, SqlError } from '@shardloom/spi';
import { fieldSyntax, same, type FieldSyntax } from './fields.ts';
import { fieldSpans, withFields, written } from './editing.ts';
import { LineScanner, type Line } from './lines.ts';
import { badData, contextOf, renumber, type Load } from './load.ts';
import type { TextOptions } from './options.ts';
import { joinRows, TextRow, withBytes } from './text-rows.ts';

type ReadValue = (raw: Buffer) => Buffer | null;

const shownBytes = 100;

/** Splits the text and CSV formats. Rows keep their own line endings, so a piece reads alike. */
export class TextSplitter implements LoadSplitter {
  private readonly lines: LineScanner;
  private readonly syntax: FieldSyntax;
  /** By position, up to the last field that is wanted. */
  private readonly readers: readonly (ReadValue | undefined)[];
  private header: Buffer | undefined;

  constructor(
    private readonly load: Load,
    private readonly options: TextOptions,
  ) {
    this.lines = new LineScanner(load.table, options);
    this.syntax = fieldSyntax(options);
    this.readers = load.columns
      .slice(0, Math.max(-1, ...load.wanted) + 1)
      .map((column, position) =>
        column && load.wanted.includes(position) ? this.readerOf(column.name) : undefined,
      );
  }

  push(chunk: Buffer): LoadRow[] {
    return this.split(chunk, false);
  }

  end(): LoadRow[] {
    return this.split(Buffer.alloc(0), true);
  }

  frame(rows: readonly LoadRow[]): Buffer {
    return joinRows(this.header, rows);
  }

  extend(row: LoadRow, fields: readonly (string | null)[]): LoadRow {
    const ahead = fields.map((field) => written(field, this.options) + this.separator);
    return withBytes(row, Buffer.concat([Buffer.from(ahead.join('')), row.bytes]));
  }

  replace(row: LoadRow, fields: ReadonlyMap<number, readonly (string | null)[]>): LoadRow {
    const { bytes, line } = row;
    const { columns, table } = this.load;
    const spans = fieldSpans(bytes, this.syntax);
    // With a field too few or too many, what is to be replaced may be in another's place.
    if (spans.length > columns.length)
      throw badData('extra data after last expected column', contextOf(table, line));
    const missing = columns[spans.length];
    if (missing) throw badData(`missing data for column "${missing.name}"`, contextOf(table, line));
    const replaced = withFields(bytes, spans, (position) =>
      fields
        .get(position)
        ?.map((field) => written(field, this.options))
        .join(this.separator),
    );
    return withBytes(row, replaced);
  }

  private get separator(): string {
    return String.fromCharCode(this.options.delimiter);
  }

  relocate(diagnostic: Diagnostic, rows: readonly LoadRow[]): Diagnostic {
    // How many lines a row counts for depends on its place, so the piece is counted afresh.
    const numbers: number[] = [];
    new LineScanner(this.load.table, this.options).scan(this.frame(rows), true, ({ number }) =>
      numbers.push(number),
    );
    return renumber(diagnostic, (line) => {
      const index = numbers.findIndex((number) => number >= line);
      return rows[this.header ? index - 1 : index]?.line;
    });
  }

  private split(chunk: Buffer, last: boolean): LoadRow[] {
    const rows: LoadRow[] = [];
    this.lines.scan(chunk, last, (line) => {
      if (this.options.header && !this.header) {
        this.header = Buffer.from(line.data.subarray(line.start, line.end));
        return;
      }
      let start = line.start;
      for (let position = 0; position < this.readers.length; position++)
        start = this.endOfField(line, position, start) + 1;
      rows.push(new TextRow(line, this.fieldsOf));
    });
    return rows;
  }

  private readonly fieldsOf = (line: Line): Parameter[] => {
    const fields = new Array<Parameter>(this.readers.length);
    let { start } = line;
    for (let position = 0; position < fields.length; position++) {
      const end = this.endOfField(line, position, start);
      const read = this.readers[position];
      if (read)
        fields[position] = { type: 0, format: 'text', bytes: read(line.data.subarray(start, end)) };
      start = end + 1;
    }
    return fields;
  };

  private endOfField(line: Line, position: number, start: number): number {
    if (start > line.stop)
      throw this.error(
        `missing data for column "${this.load.columns[position]?.name ?? ''}"`,
        line,
      );
    const end = this.syntax.end(line.data, start, line.stop);
    if (end < 0) throw this.error('unterminated CSV quoted field', line);
    return end;
  }

  private readerOf(column: string): ReadValue {
    const { nullText, forceNull, forceNotNull } = this.options;
    const listed = (names: readonly string[]): boolean =>
      names.includes(column) || names.includes('*');
    const [neverNull, nullEvenIfQuoted] = [listed(forceNotNull), listed(forceNull)];
    return (raw) => {
      const value = this.syntax.decode(raw);
      if (!value) return neverNull ? nullText : null;
      return nullEvenIfQuoted && same(value, nullText) ? null : value;
    };
  }

  private error(message: string, { data, start, stop, number }: Line): SqlError {
    const content = data.subarray(start, stop);
    const shown =
      content.toString('utf8', 0, shownBytes) + (content.length > shownBytes ? '...' : '');
    return badData(message, `${contextOf(this.load.table, number)}: "${shown}"`);
  }
}
