import type { Reading } from '@shardloom/spi';
import { badFile, textOf, type File } from '../file.ts';
import { filled } from './layout.ts';
import { isBlank, parserOptions, promptly, recordsOf, type CsvRecord } from './records.ts';

/** A file whose header has been found. */
export interface Csv {
  readonly file: File;
  readonly separator: string;
  readonly header: CsvRecord;
  /** A line under the header that is no row. */
  readonly unitsLine: number | undefined;
  readonly width: number;
}

export const totalsLabel = /^\s*(grand |sub)?totals?:?\s*$/i;

/** The records after the header, without blank ones. `onOdd` hears of those that only this reader takes. */
export async function* rowsOf(
  csv: Csv,
  reading: Reading,
  follows = false,
  onOdd?: () => void,
): AsyncGenerator<CsvRecord[]> {
  const { file, separator, header, unitsLine, width } = csv;
  const otherNames = header.cells.slice(1);
  // Where the header has a space after each separator, so do the rows, and it is no part of a value.
  const ltrim = width > 1 && otherNames.every((name) => name.startsWith(' '));
  const options = { ...parserOptions(separator), ltrim };
  if (ltrim || unitsLine !== undefined) onOdd?.();
  function isRow(record: CsvRecord): boolean {
    const { cells, line } = record;
    if (line <= (unitsLine ?? header.line)) return false;
    // Where files have been joined, the header may have its byte-order mark still.
    const repeats =
      width > 1 &&
      cells.every((cell, at) => cell.trim() === header.cells[at]?.trim()) &&
      cells.length >= width;
    const blank = isBlank(cells);
    if (repeats || (cells.length !== width && !(blank && cells.length === 1))) onOdd?.();
    if (blank || repeats) return false;
    if (file.options.totals !== 'keep' && looksLikeTotals(cells)) {
      onOdd?.();
      if (file.options.totals === 'skip') return false;
      throw badFile(
        file,
        `line ${line}`,
        'it looks like a row of totals. Set the option totals to skip or keep',
      );
    }
    // A spreadsheet may leave out a row's empty cells, but one cell alone is a note under the table.
    if (filled(record) <= width && (cells.length > 1 || width <= 2)) return true;
    const count = cells.length === 1 ? 'one cell' : `${filled(record)} cells`;
    throw badFile(
      file,
      `line ${line}`,
      `it has ${count}, and the header in line ${header.line} has ${width}. Check its quotes, or set the option separator or header-line`,
    );
  }
  const texts = textOf(file, reading, follows);
  for await (const batch of recordsOf(file, follows ? promptly(texts) : texts, options))
    yield batch.filter(isRow);
}

/** Taken for data, such a row would double every sum. */
function looksLikeTotals(cells: readonly string[]): boolean {
  return totalsLabel.test(cells[0] ?? '') && cells.includes('');
}
