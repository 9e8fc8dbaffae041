import type { TextRow } from './backend.ts';
import type { Dialect } from './dialect.ts';
import type { Completion, ResultColumn, ResultStream, RowCodec } from './results.ts';
import type { Decimal } from './values.ts';

/** Runs a result to its end, for a statement whose rows are of no interest. */
export async function drain(stream: ResultStream): Promise<Completion> {
  for (;;) {
    const event = await stream.read();
    if (event.kind === 'done') return event;
  }
}

/** Like `Promise.all`, but a failure is reported only once nothing is still running. */
export async function allFinished(work: readonly Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work)) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
}

/** Runs a short result to its end, and gives its cells as text. */
export async function readAll(
  stream: ResultStream,
  { rows: codecOf }: Pick<Dialect, 'rows'>,
): Promise<{ rows: TextRow[]; completion: Completion }> {
  const rows: TextRow[] = [];
  let codec = codecOf([]);
  let readers: ((cell: Buffer) => string)[] = [];
  for (;;) {
    const event = await stream.read();
    if (event.kind === 'done') return { rows, completion: event };
    if (event.kind === 'columns') {
      codec = codecOf(event.columns);
      readers = event.columns.map((column) => textReader(codec, column));
    }
    for (const row of event.kind === 'rows' ? codec.rows(event) : [])
      rows.push(codec.cells(row).map((cell, at) => cell && (readers[at]?.(cell) ?? null)));
  }
}

/** A protocol may send a prepared statement's numbers in binary, whatever was asked. */
function textReader(codec: RowCodec, column: ResultColumn): (cell: Buffer) => string {
  const exact = column.format === 'binary' ? codec.type(column, new Map()).exact : undefined;
  return exact ? (cell) => decimalText(exact.decode(cell)) : (cell) => cell.toString();
}

function decimalText(value: Decimal): string {
  if (typeof value === 'string') return value;
  const { digits, scale } = value;
  const text = String(digits < 0n ? -digits : digits).padStart(scale + 1, '0');
  const point = text.length - scale;
  return `${digits < 0n ? '-' : ''}${text.slice(0, point)}${scale > 0 ? '.' : ''}${text.slice(point)}`;
}
