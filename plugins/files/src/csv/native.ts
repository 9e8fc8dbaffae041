import type { SourceColumn, SourceRow, SourceType } from '@shardloom/spi';
import { quoteName, quotePath, quoteText } from '../native.ts';
import { maxRecordSize } from '../file.ts';
import type { CsvRecord } from './records.ts';
import { totalsLabel, type Csv } from './rows.ts';

// DuckDB's own conversions round 1.5 to an integer and drop the zeros of 007. So it reads text, converts
// only what is written in the plainest way, and gives up at anything else, which a scan then judges.

/** It fails as a cast, since `error()` would keep DuckDB from filtering rows before it checks their cells. */
const giveUp = (cell: string, type: string): string =>
  `CAST(concat('irregular file ', ${cell}) AS ${type})`;

/** Queries for a file whose sample DuckDB would read as the scan has, the quickest first. */
export function nativeQueries(
  csv: Csv,
  columns: readonly SourceColumn[],
  sample: readonly CsvRecord[],
  rows: readonly SourceRow[],
): ((used: readonly number[]) => string[]) | undefined {
  const { file, separator, header } = csv;
  const { encoding, nullText } = file.options;
  const isPlain = (written = '', value: string | null = null, type?: SourceType): boolean =>
    written === (value ?? '') ||
    (type?.name === 'boolean'
      ? written.toLowerCase() === value
      : /^-?\d+(\.\d+)?$/.test(written) && Number(written) === Number(value));
  const plain = sample.every(({ cells }, row) =>
    columns.every(({ type }, at) => isPlain(cells[at], rows[row]?.[at], type)),
  );
  const oneLine = !header.cells.some((cell) => /[\r\n]/.test(cell));
  const [name] = header.cells;
  const startsOddly = sample.some(
    ({ cells: [cell = ''] }) => cell === name || totalsLabel.test(cell),
  );
  if (!plain || !oneLine || startsOddly || encoding !== 'utf-8' || nullText !== undefined)
    return undefined;

  const cells = columns.map((_, at) => `c${at}`);
  // Under a format its reading of dates is strict, and much quicker than a check.
  const declared = columns.map(
    ({ type }, at) => `c${at}: '${type.name === 'date' ? 'DATE' : 'VARCHAR'}'`,
  );
  const options = [
    `auto_detect = false, header = false, skip = ${header.line}, hive_partitioning = false, dateformat = '%Y-%m-%d'`,
    `delim = ${quoteText(separator)}, quote = '"', escape = '"', max_line_size = ${maxRecordSize / 8}`,
    `compression = '${file.zipped ? 'gzip' : 'none'}', columns = {${declared.join(', ')}}`,
  ];
  const values = columns.map(({ type }, at) => `TRY_CAST(c${at} AS ${typeName(type)}) AS v${at}`);
  const read = `SELECT *, ${values.join(', ')} FROM read_csv(${quotePath(file.path)}, ${options.join(', ')})`;
  const select = `SELECT ${columns.map(({ name, type }, at) => `${checked(at, type)} AS ${quoteName(name)}`).join(', ')} FROM (${read})`;

  // A row of empty cells is no row. To test them all is slow, so one that is never empty stands for them.
  const regular = `CASE WHEN ${oddStart(csv, columns)} THEN ${giveUp('c0', 'boolean')}`;
  const exact = `${select} WHERE ${regular} ELSE trim(concat(${cells.join(', ')})) <> '' END`;
  const filled = [...columns.keys()].filter((at) =>
    sample.every(({ cells: own }) => own[at]?.trim()),
  );
  return (used) => {
    const witness = used.find((at) => filled.includes(at)) ?? filled[0];
    if (witness === undefined) return [exact];
    return [
      `${select} WHERE ${regular} WHEN c${witness} IS NULL THEN ${giveUp(`c${witness}`, 'boolean')} ELSE true END`,
      exact,
    ];
  };
}

/** Whether the first cell may be that of a repeated header or of totals. As a date, either fails by being read. */
function oddStart({ file, header }: Csv, [first]: readonly SourceColumn[]): string {
  if (first?.type.name === 'date') return "c0 < '1000-01-01'";
  const [name = ''] = header.cells;
  const repeats = `c0 = ${quoteText(name)} OR c0 = ${quoteText(`\ufeff${name}`)}`;
  const totals = `regexp_matches(c0, ${quoteText(totalsLabel.source)}, 'i')`;
  const odd =
    file.options.totals === 'keep'
      ? repeats
      : `${repeats} OR CASE WHEN contains(c0, 'otal') OR contains(c0, 'OTAL') THEN ${totals} END`;
  if (first?.type.name === 'text' || /^\d/.test(name)) return odd;
  // Those tests add a fifth to a scan, and no cell that begins with a digit can meet them.
  return `CASE WHEN c0 >= ':' OR c0 < '0' THEN ${odd} END`;
}

function typeName(type: SourceType): string {
  return type.name === 'decimal' ? `decimal(${type.precision}, ${type.scale})` : type.name;
}

function checked(at: number, type: SourceType): string {
  const [cell, value] = [`c${at}`, `v${at}`];
  if (type.name === 'text') return `coalesce(${cell}, '')`;
  const matches = (pattern: string): string =>
    `WHEN ${value} IS NOT NULL AND regexp_full_match(${cell}, '${pattern}') THEN ${value}`;
  const same = `WHEN CAST(${value} AS text) = ${cell} THEN ${value}`;
  const whole = '-?(0|[1-9][0-9]*)';
  const time = '([01][0-9]|2[0-3]):[0-9]{2}:[0-9]{2}(\\.[0-9]{1,6})?';
  const tests = {
    int: same,
    bigint: same,
    decimal: `${same} ${matches(`${whole}(\\.[0-9]{1,${type.name === 'decimal' ? Math.max(type.scale, 1) : 1}})?`)}`,
    double: matches(`${whole}(\\.[0-9]+)?([eE][-+][0-9]{1,2})?`),
    boolean: `WHEN lower(${cell}) IN ('true', 'false') THEN ${value}`,
    date: `WHEN ${cell} BETWEEN '1000-01-01' AND '9999-12-31' THEN ${cell}`,
    time: matches(time),
    timestamp: matches(`[0-9]{4}-[0-9]{2}-[0-9]{2}[ T]${time}`),
    json: same,
  };
  return `CASE ${type.name === 'decimal' && type.scale === 0 ? same : tests[type.name]} WHEN ${cell} IS NULL THEN NULL ELSE ${giveUp(cell, typeName(type))} END`;
}
