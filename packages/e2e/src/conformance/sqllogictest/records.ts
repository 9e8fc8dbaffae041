import { createHash } from 'node:crypto';
import type { Row } from '../../engines.ts';

export interface StatementRecord {
  readonly kind: 'statement';
  readonly sql: string;
  readonly fails: boolean;
}

export interface QueryRecord {
  readonly kind: 'query';
  readonly sql: string;
  /** A letter for each column: I, R or T. */
  readonly types: string;
  readonly sort: string;
  readonly expected: readonly string[];
}

export type TestRecord = StatementRecord | QueryRecord;

/** The records of a file that apply to an engine, which the files call `postgresql` or `mysql`. */
export function readRecords(text: string, engine: string): TestRecord[] {
  const records: TestRecord[] = [];
  for (const paragraph of text.split(/\r?\n(?:\r?\n)+/)) {
    const lines = paragraph.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'));
    let applies = true;
    for (let guard; (guard = /^(skipif|onlyif) (\w+)/.exec(lines[0] ?? '')); lines.shift())
      applies &&= (guard[1] === 'onlyif') === (guard[2] === engine);
    const [kind, detail = '', sort = 'nosort'] = lines.shift()?.split(/\s+/) ?? [];
    if (!applies || kind === undefined || kind === 'hash-threshold') continue;
    if (kind === 'halt') break;
    const divider = lines.includes('----') ? lines.indexOf('----') : lines.length;
    const sql = lines.slice(0, divider).join('\n');
    if (kind === 'statement') records.push({ kind, sql, fails: detail === 'error' });
    else if (kind === 'query')
      records.push({ kind, sql, types: detail, sort, expected: lines.slice(divider + 1) });
    else throw new Error(`A record of the unknown kind "${kind}":\n${paragraph}`);
  }
  return records;
}

export function isExpected({ types, sort, expected }: QueryRecord, rows: readonly Row[]): boolean {
  const rendered = rows.map((row) => row.map((value, at) => render(value, types[at])));
  // No rendered value has a character as low as this, so rows sort as their values do.
  const lines = rendered.map((row) => row.join('\n'));
  const values =
    sort === 'rowsort' ? lines.sort().flatMap((it) => it.split('\n')) : rendered.flat();
  if (sort === 'valuesort') values.sort();
  const text = values.map((value) => `${value}\n`).join('');
  const hashed = `${values.length} values hashing to ${createHash('md5').update(text).digest('hex')}`;
  return expected[0] === hashed || expected.map((value) => `${value}\n`).join('') === text;
}

function render(value: unknown, type: string | undefined): string {
  if (value === null) return 'NULL';
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if (type === 'I') return String(Math.trunc(Number(text)) || 0);
  if (type === 'R') return Number(text).toFixed(3);
  return text === '' ? '(empty)' : text.replace(/[^ -~]/g, '@');
}
