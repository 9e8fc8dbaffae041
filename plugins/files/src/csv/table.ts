import { Readable } from 'node:stream';
import type { SourceTable } from '@shardloom/spi';
import { redefined, required } from '@shardloom/spi';
import { badFile, textOf, unwatched, type File } from '../file.ts';
import { tableOf } from '../flavors.ts';
import { Guess, type CellReader } from '../values/guess.ts';
import { headingsOf, type Heading } from './header.ts';
import { layoutOf } from './layout.ts';
import { nativeQueries } from './native.ts';
import type { CsvRecord } from './records.ts';
import { rowsOf, type Csv } from './rows.ts';
import { unitsLineIn } from './units.ts';

/** Types are inferred from this many cells at first, and from all of them once one does not fit. */
const sampledCells = 100_000;
const startSize = 2 ** 16;

type Replace = (table: Promise<SourceTable>) => Promise<SourceTable>;

export async function csvTable(file: File, tabs: boolean, replace: Replace): Promise<SourceTable> {
  let start = '';
  for await (const text of textOf(file, unwatched)) if ((start += text).length > startSize) break;
  const { separator, header, rows } = layoutOf(start, tabs, file.options);
  if (
    !header &&
    start.trim().replace(/[\s,;]/g, '') !== '' &&
    file.options.headerLine === undefined
  )
    throw badFile(file, 'line 1', 'it opens a quote that is never closed');
  if (!header) return emptyTable;
  const headings = headingsOf(file, header, separator);
  const unitsLine = file.options.units === 'keep' ? undefined : unitsLineIn(rows);
  if (unitsLine !== undefined && file.options.units !== 'skip')
    throw badFile(
      file,
      `line ${unitsLine}`,
      'it looks like a row of units. Set the option units to skip or keep',
    );
  const csv = { file, separator, header, unitsLine, width: headings.length };
  return sampled(csv, headings, sampledCells, replace);
}

/** As in Calcite, since a table needs a column. */
export const emptyTable = tableOf<never>({
  columns: [{ name: 'EmptyFileHasNoColumns', type: { name: 'boolean' } }],
  read: () => Readable.from([]),
  cell: () => null,
});

async function sampled(
  csv: Csv,
  headings: readonly Heading[],
  limit: number,
  replace: Replace,
): Promise<SourceTable> {
  const { file, separator, width } = csv;
  const { nullText } = file.options;
  const guesses = headings.map(({ declared }) => new Guess(declared, file.options, separator));
  const sample: CsvRecord[] = [];
  const found = { count: 0, odd: false, complete: true };
  for await (const batch of rowsOf(csv, unwatched, false, () => (found.odd = true))) {
    // A doubt may be settled further on, so the reading goes on while there is one.
    found.complete = found.count * width < limit || guesses.some(({ doubt }) => doubt);
    if (!found.complete) break;
    found.count += batch.length;
    if (sample.length * width < sampledCells) sample.push(...batch);
    for (const { cells, line } of batch) {
      guesses.forEach((guess, at) => {
        const cell = cells[at]?.trim();
        if (cell && cell !== nullText) guess.add(cell, line);
      });
    }
  }
  const placeOf = (line: number, at: number): string =>
    `line ${line}, column "${headings[at]?.name ?? ''}"`;
  guesses.forEach(({ doubt }, at) => {
    if (doubt)
      throw badFile(
        file,
        placeOf(doubt.line, at),
        `"${doubt.cell}" is ambiguous. Set the option ${doubt.option}`,
        '22007',
      );
  });

  const readers = guesses.map((guess) => guess.reader(found.complete));
  function cell({ cells, line }: CsvRecord, at: number): string | null {
    const { type, read }: CellReader = required(readers[at], 'a column');
    const written = cells[at] ?? '';
    const trimmed = written.trim();
    if (trimmed === nullText) return null;
    if (type.name === 'text') return written;
    const value = trimmed === '' ? null : read(trimmed);
    if (value !== undefined) return value;
    const problem = `"${trimmed.slice(0, 80)}" does not fit the type ${type.name}`;
    if (headings[at]?.declared)
      throw badFile(
        file,
        placeOf(line, at),
        `${problem}. If it stands for NULL, set the option null. If it can be read in two ways, set date-order or decimal-mark`,
        '22P02',
      );
    replace(sampled(csv, headings, Infinity, replace)).catch(() => undefined);
    throw badFile(
      file,
      placeOf(line, at),
      `${problem} of the lines before it. Run the query again, with the types of the whole file. From the command line, declare the type or set infer-types to false`,
      redefined,
    );
  }

  const columns = headings.map(({ name }, at) => ({
    name,
    type: required(readers[at], 'a column').type,
  }));
  const rows = sample.map((record) => columns.map((_, at) => cell(record, at)));
  const table = tableOf({
    columns,
    cell,
    read: (reading, follows) => rowsOf(csv, reading, follows),
  });
  // DuckDB has nothing to gain on a file that has just been read whole.
  const whole = found.complete && found.count === sample.length;
  const narrow = headings.some(({ declared }) => declared?.bits !== undefined);
  const queries =
    whole || found.odd || narrow ? undefined : nativeQueries(csv, columns, sample, rows);
  return {
    ...table,
    translate: (engine, used) => (engine === 'duckdb' && queries ? queries(used) : []),
  };
}
