import { CsvError, parse, type Options } from 'csv-parse';
import { feed } from '../feed.ts';
import { badFile, maxRecordSize, type File } from '../file.ts';

export interface CsvRecord {
  readonly cells: readonly string[];
  /** Where it starts, from 1. */
  readonly line: number;
}

/** No file's text has it. */
const padding = '\0\0\0\0';

const unclosed = 'it opens a quote that is never closed';

export function parserOptions(separator: string): Options {
  return {
    delimiter: separator,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    // For `5" nails`, and for Calcite's `BUDGET:"decimal(18,2)"`.
    relax_quotes: true,
    max_record_size: maxRecordSize,
  };
}

export function isBlank(cells: readonly string[]): boolean {
  // DOS ends a file with Ctrl-Z.
  return cells.every((cell) => cell.trim() === '' || cell === '\x1a');
}

/** Numbers records by their lines, of which a quoted cell may have several. */
export function lineCounter(): { next: number; count(cells: readonly string[]): CsvRecord } {
  return {
    next: 1,
    count(cells) {
      const line = this.next++;
      for (const cell of cells)
        if (cell.includes('\n') || cell.includes('\r'))
          this.next += cell.split(/\r\n|\n|\r/).length - 1;
      return { cells, line };
    },
  };
}

export async function* recordsOf(
  file: File,
  texts: AsyncIterable<string>,
  options: Options,
): AsyncGenerator<CsvRecord[]> {
  const lines = lineCounter();
  let recent: string[] = [];
  async function* remembered(): AsyncGenerator<string> {
    for await (const text of texts) {
      recent.push(text);
      yield text;
    }
  }
  /** A quote that is left open runs on to the next one in the file, and swallows the rows between. */
  const swallows = (cell: string): boolean =>
    cell.startsWith('"') &&
    /[\r\n]/.test(cell) &&
    !recent.join('').includes(`"${cell.replaceAll('"', '""')}"`);
  function numbered(cells: readonly string[]): CsvRecord {
    if (cells.some(swallows)) throw badFile(file, `line ${lines.next}`, unclosed);
    return lines.count(cells);
  }
  try {
    for await (const batch of feed<string[]>(parse(options), remembered())) {
      yield batch.filter(([first]) => first !== padding).map(numbered);
      recent = recent.slice(-3);
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const long = `it is longer than ${maxRecordSize / 2 ** 20} MB, or opens a quote that is never closed`;
    throw badFile(
      file,
      `line ${lines.next}`,
      error.code === 'CSV_MAX_RECORD_SIZE' ? long : unclosed,
    );
  }
}

/** A parser holds a line back until it has seen what follows, so each of a followed file's is padded. */
export async function* promptly(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let quotes = 0;
  for await (const text of texts) {
    quotes += text.split('"').length - 1;
    yield quotes % 2 === 0 && text.endsWith('\n') ? `${text}${padding}\n` : text;
  }
}
