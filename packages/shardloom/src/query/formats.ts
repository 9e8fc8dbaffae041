import type { SourceRow, SourceType } from '@shardloom/spi';
import { stringify } from 'csv-stringify/sync';

export interface Column {
  readonly name: string;
  readonly type: SourceType['name'];
}

/** Gives the text for each batch of one result, the first with its heading. */
export interface Printer {
  rows(rows: readonly SourceRow[]): string;
  end(): string;
}

const isNumber = ({ type }: Column): boolean => /^(int|bigint|double|decimal)$/.test(type);

function spelt(cell: string | null, { type }: Column): string | null {
  return type === 'boolean' && cell !== null ? String(cell === 't') : cell;
}

function json(columns: readonly Column[]): Printer {
  const taken = new Set<string>();
  const keys = columns.map(({ name }) => {
    let key = name;
    for (let count = 2; taken.has(key); count++) key = `${name}_${count}`;
    taken.add(key);
    return JSON.stringify(key);
  });
  // Numbers keep all their digits, which a double might not.
  function value(cell: string | null, column: Column): string {
    const bare =
      column.type === 'boolean' ||
      column.type === 'json' ||
      (isNumber(column) && /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i.test(cell ?? ''));
    return bare ? String(spelt(cell, column)) : JSON.stringify(cell);
  }
  let count = 0;
  const object = (row: SourceRow): string =>
    `${count++ === 0 ? '[' : ','}\n{${columns.map((column, at) => `${keys[at] ?? ''}:${value(row[at] ?? null, column)}`).join(',')}}`;
  return { rows: (rows) => rows.map(object).join(''), end: () => (count === 0 ? '[]\n' : '\n]\n') };
}

function csv(columns: readonly Column[]): Printer {
  // A spreadsheet would run text that starts as a formula does.
  const inert = (text: string): string =>
    /^[=+\-@\t\r]/.test(text) && !/^[-+]?[\d.]+$/.test(text) ? `'${text}` : text;
  let heading = stringify([columns.map(({ name }) => inert(name))]);
  function rows(batch: readonly SourceRow[]): string {
    const cells = batch.map((row) =>
      columns.map((column, at) => {
        const cell = spelt(row[at] ?? null, column);
        return cell !== null && column.type === 'text' ? inert(cell) : cell;
      }),
    );
    const text = heading + stringify(cells, { quoted_match: /^$/ });
    heading = '';
    return text;
  }
  return { rows, end: () => rows([]) };
}

/** The first batch decides the widths, so that a long or endless result starts at once. */
function table(columns: readonly Column[]): Printer {
  // A terminal would obey control characters.
  const shown = (text: string): string =>
    text.replace(/\p{Cc}/gu, (each) =>
      each === '\n' ? '\\n' : `\\x${each.charCodeAt(0).toString(16).padStart(2, '0')}`,
    );
  const widthOf = (text: string): number =>
    text
      .replace(/\p{M}/gu, '')
      .replace(/[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/gu, '  ').length;
  const names = columns.map(({ name }) => shown(name));
  let widths: number[] | undefined;
  let count = 0;
  function line(cells: readonly string[], aligns: boolean): string {
    const padded = columns.map((column, at) => {
      const cell = cells[at] ?? '';
      const gap = ' '.repeat(Math.max(0, (widths?.[at] ?? 0) - widthOf(cell)));
      return aligns && isNumber(column) ? gap + cell : cell + gap;
    });
    return `${` ${padded.join(' | ')}`.trimEnd()}\n`;
  }
  function rows(batch: readonly SourceRow[]): string {
    const cells = batch.map((row) =>
      columns.map((column, at) => shown(spelt(row[at] ?? null, column) ?? 'NULL')),
    );
    const starts = !widths;
    widths ??= names.map((name, at) =>
      cells.reduce((most, row) => Math.max(most, widthOf(row[at] ?? '')), widthOf(name)),
    );
    count += batch.length;
    const heading = starts
      ? `${line(names, false)}${widths.map((width) => '-'.repeat(width + 2)).join('+')}\n`
      : '';
    return heading + cells.map((row) => line(row, true)).join('');
  }
  return { rows, end: () => `${rows([])}(${count} ${count === 1 ? 'row' : 'rows'})\n` };
}

export const printers = { table, csv, json };
export type Format = keyof typeof printers;
