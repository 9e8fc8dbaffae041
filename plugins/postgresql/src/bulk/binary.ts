import type {
  ColumnType,
  Diagnostic,
  LoadRow,
  LoadSplitter,
  Parameter,
  SqlError,
} from '@shardloom/spi';
import { Backlog, checkRowSize } from './backlog.ts';
import { badData, contextOf, renumber, uncertainField, type Load } from './load.ts';

const signature = Buffer.from('PGCOPY\n\xff\r\n\0', 'latin1');
const flagsAt = signature.length;
const extensionLengthAt = flagsAt + 4;
/** No flags and no extension. */
const header = Buffer.concat([signature, Buffer.alloc(8)]);
const trailer = Buffer.from([0xff, 0xff]);

/** Splits the binary format, where a row is an int16 count and that many sized fields. */
export class BinarySplitter implements LoadSplitter {
  private readonly backlog = new Backlog();
  /** The type of each wanted field, by position. */
  private readonly types: readonly (number | undefined)[];
  private stage: 'header' | 'rows' | 'ended' = 'header';
  private line = 1;
  /** The size that the backlog must reach before another look is worth taking. */
  private needed = 0;

  constructor(private readonly load: Load) {
    this.types = load.columns.map((column, position) =>
      load.wanted.includes(position) ? column?.type.id : undefined,
    );
  }

  push(chunk: Buffer): LoadRow[] {
    const data = this.backlog.append(chunk);
    const rows: LoadRow[] = [];
    if (data.length < this.needed) return rows;
    this.needed = 0;
    let at = this.stage === 'header' ? this.readHeader(data) : 0;
    while (this.stage === 'rows' && at + 2 <= data.length) {
      if (data.readInt16BE(at) === -1) {
        this.stage = 'ended';
        at += trailer.length;
        break;
      }
      const row = this.readRow(data, at);
      if (!row) break;
      rows.push(row);
      at += row.bytes.length;
    }
    if (this.stage === 'ended' && at < data.length)
      throw this.error('received copy data after EOF marker');
    this.backlog.consume(at);
    return rows;
  }

  /** The server does not insist on a trailer, nor on both of its bytes. */
  end(): LoadRow[] {
    const { length } = this.backlog.append(Buffer.alloc(0));
    if (this.stage === 'header') throw badData(incompleteHeader(length));
    if (length >= 2) throw this.error('unexpected EOF in COPY data');
    return [];
  }

  frame(rows: readonly LoadRow[]): Buffer {
    return Buffer.concat([header, ...rows.map(({ bytes }) => bytes), trailer]);
  }

  extend(row: LoadRow, fields: readonly (string | null)[], types: readonly ColumnType[]): LoadRow {
    const count = Buffer.alloc(2);
    count.writeInt16BE(this.types.length + fields.length);
    const ahead = fields.map((field, index) => sized(field, types[index]?.name ?? ''));
    return { ...row, bytes: Buffer.concat([count, ...ahead, row.bytes.subarray(2)]) };
  }

  replace(row: LoadRow, fields: ReadonlyMap<number, readonly (string | null)[]>): LoadRow {
    const pieces: Buffer[] = [];
    for (let at = 2, position = 0; at < row.bytes.length; position++) {
      const own = row.bytes.subarray(at, (at += 4 + Math.max(0, row.bytes.readInt32BE(at))));
      pieces.push(...(fields.get(position)?.map((field) => sized(field, 'text')) ?? [own]));
    }
    const count = Buffer.alloc(2);
    count.writeInt16BE(pieces.length);
    return { ...row, bytes: Buffer.concat([count, ...pieces]) };
  }

  relocate(diagnostic: Diagnostic, rows: readonly LoadRow[]): Diagnostic {
    return renumber(diagnostic, (line) => rows[line - 1]?.line);
  }

  /** Gives the header's size once it is all there, and until then zero. */
  private readHeader(data: Buffer): number {
    if (data.length >= flagsAt && !signature.equals(data.subarray(0, flagsAt))) {
      throw badData('COPY file signature not recognized');
    }
    if (data.length < header.length) return 0;
    const critical = data.readUInt16BE(flagsAt);
    if (critical & 1) throw badData('invalid COPY file header (WITH OIDS)');
    if (critical) throw badData('unrecognized critical flags in COPY file header');
    const size = header.length + data.readInt32BE(extensionLengthAt);
    if (size < header.length) throw badData('invalid COPY file header (missing length)');
    if (!this.has(data.length, size)) return 0;
    this.stage = 'rows';
    return size;
  }

  private readRow(data: Buffer, start: number): LoadRow | undefined {
    const { types } = this;
    const count = data.readInt16BE(start);
    if (count !== types.length)
      throw this.error(`row field count is ${count}, expected ${types.length}`);
    const available = data.length - start;
    const fields: Parameter[] = [];
    let at = start + 2;
    for (let position = 0; position < count; position++) {
      if (!this.has(available, at + 4 - start)) return undefined;
      const length = data.readInt32BE(at);
      if (length < -1) throw this.error('invalid field size');
      const end = at + 4 + Math.max(0, length);
      if (!this.has(available, end - start)) return undefined;
      const type = types[position];
      if (type !== undefined) {
        fields[position] = {
          type,
          format: 'binary',
          bytes: length < 0 ? null : data.subarray(at + 4, end),
        };
      }
      at = end;
    }
    return { bytes: data.subarray(start, at), line: this.line++, fields };
  }

  private has(available: number, needed: number): boolean {
    checkRowSize(needed);
    if (available < needed) this.needed = needed;
    return available >= needed;
  }

  private error(message: string): SqlError {
    return badData(message, contextOf(this.load.table, this.line));
  }
}

function sized(field: string | null, type: string): Buffer {
  const value = field === null ? undefined : inBinary(field, type);
  const length = Buffer.alloc(4);
  length.writeInt32BE(value?.length ?? -1);
  return value ? Buffer.concat([length, value]) : length;
}

/** The types that keys have. */
function inBinary(text: string, type: string): Buffer {
  if (/^(text|varchar|bpchar)$/.test(type)) return Buffer.from(text);
  if (type === 'uuid') return Buffer.from(text.replaceAll('-', ''), 'hex');
  const size = Number(/^int([248])$/.exec(type)?.[1]);
  if (!size || !/^-?\d+$/.test(text)) throw uncertainField();
  const value = BigInt(text);
  if (BigInt.asIntN(8 * size, value) !== value) throw uncertainField();
  const bytes = Buffer.alloc(8);
  bytes.writeBigInt64BE(value);
  return bytes.subarray(8 - size);
}

function incompleteHeader(length: number): string {
  if (length < flagsAt) return 'COPY file signature not recognized';
  if (length < extensionLengthAt) return 'invalid COPY file header (missing flags)';
  return `invalid COPY file header (${length < header.length ? 'missing' : 'wrong'} length)`;
}
