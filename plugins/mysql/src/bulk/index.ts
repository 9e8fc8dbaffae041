import type { Copy } from '@shardloom/ast';
import { noSettings, Refusal } from '@shardloom/spi';
import type {
  BulkDialect,
  Diagnostic,
  LoadRow,
  LoadSplitter,
  Parameter,
  Settings,
} from '@shardloom/spi';
import { fieldType } from '../wire/codes.ts';
import { storedValue } from './file-charset.ts';
import { optionOf, readLayout, type Layout } from './options.ts';
import { replaced } from './replace.ts';
import { Scanner } from './scanner.ts';
import type { RawRow } from './scanner.ts';

interface ScannedRow extends LoadRow {
  readonly raw: RawRow;
}

export const bulk: BulkDialect = {
  shape: (statement, columnCount) => ({
    format: 'text',
    columnCount,
    file: optionOf(statement, 'file') ?? '',
  }),
  splitter,
};

/**
 * The client's `settings` say how its separators are spelt, and the `server`'s which character set
 * a file has when the statement names none.
 */
export function splitter(
  statement: Copy,
  columns: Parameters<BulkDialect['splitter']>[1],
  wanted: readonly number[],
  settings: Settings = noSettings,
  server: Settings = noSettings,
): LoadSplitter {
  const layout = readLayout(statement, settings, server);
  const scanner = new Scanner(
    layout,
    columns.map((column, index) => ({
      wanted: wanted.includes(index),
      holdsText: /char|text/.test(column?.type.name ?? ''),
    })),
  );

  function valueAt({ fields, number }: RawRow, index: number): Buffer | null {
    const field = fields[index];
    const column = columns[index];
    const value = field && storedValue(field, layout.charset, column?.type);
    if (value !== undefined) return value;
    const name = column?.name ?? `field ${index + 1}`;
    throw field === undefined
      ? new Refusal(
          `a load whose row ${number} has no value for ${name}`,
          'Give every row all its fields.',
        )
      : new Refusal(
          `a load whose row ${number} has text of uncertain meaning for ${name}`,
          "Name the file's CHARACTER SET, and check that the text is valid in it.",
        );
  }

  function loadRow(row: RawRow): ScannedRow {
    const fields: Parameter[] = [];
    for (const index of wanted) {
      fields[index] = { type: fieldType.varString, format: 'text', bytes: valueAt(row, index) };
    }
    return { bytes: row.bytes, line: row.number, fields, raw: row };
  }

  return {
    push: (chunk) => scanner.push(chunk).map(loadRow),
    end: () => scanner.end().map(loadRow),
    frame(rows) {
      const { lineEnd, ignoredLines } = layout;
      // Where there is a row, the client's data had at least as many bytes to ignore as these.
      const padding = rows.length === 0 ? 0 : ignoredLines * lineEnd.length;
      return Buffer.concat([Buffer.alloc(padding, lineEnd), ...rows.map(({ bytes }) => bytes)]);
    },
    extend: (row, fields) => ({ ...row, bytes: Buffer.concat([ahead(layout, fields), row.bytes]) }),
    replace: (row, fields) => ({
      ...row,
      bytes: replaced((row as ScannedRow).raw, fields, layout, columns.length),
    }),
    relocate,
  };
}

/** Keys and times need no quoting or character set, unless the file's separators are as plain. */
function ahead(
  { fieldEnd, lineEnd, lineStart, quote, escape }: Layout,
  fields: readonly (string | null)[],
): Buffer {
  const marks = [fieldEnd[0], lineEnd[0], quote, escape];
  const isPlain = (field: string | null): field is string =>
    field !== null &&
    /^[ -~]*$/.test(field) &&
    field !== 'NULL' &&
    !Buffer.from(field).some((byte) => marks.includes(byte));
  if (lineStart.length === 0 && fields.every(isPlain))
    return Buffer.concat(fields.flatMap((field) => [Buffer.from(field), fieldEnd]));
  throw new Refusal(
    'a load to whose rows it cannot add a key or a default',
    'Leave out LINES STARTING BY, separate fields with a comma or a tab, or put the column in the data.',
  );
}

/** Only at either end of the message, since the middle may quote the data. */
function relocate(diagnostic: Diagnostic, rows: readonly LoadRow[]): Diagnostic {
  const message = diagnostic.message.replace(/(?<=^Row )\d+|(?<= at row )\d+$/, (number) =>
    String(rows[Number(number) - 1]?.line ?? number),
  );
  return { ...diagnostic, message };
}
