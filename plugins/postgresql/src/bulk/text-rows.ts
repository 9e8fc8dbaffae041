import type { LoadRow, Parameter } from '@shardloom/spi';
import type { Line } from './lines.ts';

/** Makes its buffers only when asked, since thousands of rows wait for their shard, and the collector would copy them all. */
export class TextRow implements LoadRow {
  constructor(
    readonly source: Line,
    private readonly fieldsOf: (line: Line) => Parameter[],
  ) {}

  get line(): number {
    return this.source.number;
  }

  get bytes(): Buffer {
    return this.source.data.subarray(this.source.start, this.source.end);
  }

  get fields(): Parameter[] {
    return this.fieldsOf(this.source);
  }
}

export function withBytes({ line, fields }: LoadRow, bytes: Buffer): LoadRow {
  return { line, fields, bytes };
}

type Bytes = Pick<Line, 'data' | 'start' | 'end'>;

function whole(data: Buffer): Bytes {
  return { data, start: 0, end: data.length };
}

/** Up to this length a loop costs less than the view that `copy` makes. */
const shortRow = 128;

export function joinRows(header: Buffer | undefined, rows: readonly LoadRow[]): Buffer {
  const spans = rows.map((row) => (row instanceof TextRow ? row.source : whole(row.bytes)));
  if (header) spans.unshift(whole(header));
  const all = Buffer.allocUnsafe(spans.reduce((sum, { start, end }) => sum + end - start, 0));
  let length = 0;
  for (const { data, start, end } of spans) {
    if (end - start > shortRow) length += data.copy(all, length, start, end);
    else for (let at = start; at < end; at++) all[length++] = data[at] as number;
  }
  return all;
}
