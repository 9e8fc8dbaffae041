import { parse } from 'csv-parse/sync';
import type { Options } from '../options.ts';
import { isBlank, lineCounter, parserOptions, type CsvRecord } from './records.ts';

export interface Layout {
  readonly separator: string;
  /** Unset for a file with nothing in it. */
  readonly header: CsvRecord | undefined;
  /** The first ones after it. */
  readonly rows: readonly CsvRecord[];
}

const recordsJudged = 200;

/** Finds the separator and the header in the start of a file. */
export function layoutOf(start: string, tabs: boolean, { separator, headerLine }: Options): Layout {
  // Excel's way to name the separator.
  const named = separator ?? /^"?sep=(.)"?[\r\n]/i.exec(start)?.[1];
  const tried = (named ? [named] : tabs ? ['\t', ',', ';', '|'] : [',', ';', '\t', '|']).map(
    (each) => {
      const lines = lineCounter();
      const records = parse(start, {
        ...parserOptions(each),
        skip_records_with_error: true,
        to: recordsJudged + (headerLine ?? 0),
      })
        .map((cells) => lines.count(cells))
        .filter(({ cells, line }) => !isBlank(cells) && line >= (headerLine ?? 1));
      const titles = headerLine === undefined ? titlesIn(records) : 0;
      const [header, ...rows] = records.slice(titles);
      const width = header ? filled(header) : 0;
      const fitting = rows.filter((row) => filled(row) <= width && row.cells.length > 1).length;
      return {
        separator: each,
        header,
        rows,
        score: width > 1 ? (fitting + 1) / (rows.length + 1) + width / 1e6 - titles / 1e3 : 0,
      };
    },
  );
  return tried.reduce((best, each) => (each.score > best.score ? each : best));
}

/** How many cells it has, but for empty ones at its end. */
export function filled({ cells }: CsvRecord): number {
  return cells.findLastIndex((cell) => cell.trim() !== '') + 1;
}

/** A title is much narrower than the table, and the line after the titles must look like a header. */
function titlesIn(records: readonly CsvRecord[]): number {
  const widths = records.map(filled).sort((a, b) => a - b);
  const usual = widths[Math.floor(widths.length * 0.75)] ?? 0;
  const isTitle = (record: CsvRecord, next: CsvRecord | undefined): boolean => {
    const apart = next !== undefined && next.line > record.line + 1;
    return (
      filled(record) < usual &&
      (filled(record) === 1 ||
        apart ||
        filled(record) <= usual / 2 ||
        /^\s*#/.test(record.cells[0] ?? ''))
    );
  };
  const count = records.findIndex((record, at) => !isTitle(record, records[at + 1]));
  const names = records[count]?.cells.filter((cell) => cell.trim() !== '') ?? [];
  if (count <= 0 || !names.some((name) => /\p{L}/u.test(name))) return 0;
  // In a file of one column, a value that happens to hold a separator is no header.
  const isLone = ({ cells }: CsvRecord): boolean => cells.length === 1;
  const rows = records.slice(count + 1);
  const oneColumn =
    records[count]?.line === count + 1 &&
    records.slice(0, count).every(isLone) &&
    rows.filter(isLone).length >= rows.length / 2;
  return oneColumn ? 0 : count;
}
