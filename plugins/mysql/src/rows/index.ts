import type { ResultColumn, RowBatch, RowCodec } from '@shardloom/spi';
import { headerSize, maxPayload } from '../wire/codes.ts';
import { endOfMessage, frame, Packet, unframe } from '../wire/packet.ts';
import { alike, resized } from './kinship.ts';
import { binaryLayout, textLayout, type Layout } from './layouts.ts';
import { average } from './numbers.ts';
import { typeCodec } from './types.ts';
import { weightKey } from './weights.ts';

export function rowCodec(columns: readonly ResultColumn[]): RowCodec {
  const layout = columns[0]?.format === 'binary' ? binaryLayout(columns) : textLayout;

  function openAt(row: Buffer, index: number): Packet {
    const packet = open(row);
    layout.skip(packet, index);
    return packet;
  }

  return {
    rows,
    cell: (row, index) => layout.next(openAt(row, index), index),
    cells(row) {
      const packet = openAt(row, 0);
      return columns.map((_, index) => layout.next(packet, index));
    },
    row: (cells) => frame(layout.payload(cells)),
    batch: (framed, width = columns.length) => ({
      kind: 'rows',
      bytes: width < columns.length ? narrowed(framed, width, layout) : Buffer.concat(framed),
      count: framed.length,
    }),
    type: typeCodec,
    average: (sum, count, column) => average(sum, count, column.typeModifier),
    weightKey,
    alike,
    recode(batch, theirs) {
      if (layout === textLayout) return batch;
      const from = rowCodec(theirs);
      const framed = rows(batch).map((row) => {
        const cells = from.cells(row);
        return frame(
          layout.payload(columns.map((column, at) => resized(cells[at] ?? null, column))),
        );
      });
      return { ...batch, bytes: Buffer.concat(framed) };
    },
  };
}

function rows({ bytes }: RowBatch): Buffer[] {
  const found: Buffer[] = [];
  for (let at = 0; at < bytes.length;) {
    const end = endOfMessage(bytes, at);
    found.push(bytes.subarray(at, end));
    at = end;
  }
  return found;
}

function open(row: Buffer): Packet {
  const isOnePacket = row.length < headerSize + maxPayload;
  return isOnePacket ? new Packet(row, headerSize) : new Packet(unframe(row));
}

function narrowed(framed: readonly Buffer[], width: number, layout: Layout): Buffer {
  const bytes = Buffer.allocUnsafe(framed.reduce((size, row) => size + row.length, 0));
  let at = 0;
  for (const row of framed) {
    const start = at + headerSize;
    const end = layout.narrow(open(row), width, bytes, start);
    if (end - start < maxPayload) {
      bytes.writeUInt32LE(end - start, at);
      at = end;
    } else at += frame(bytes.subarray(start, end)).copy(bytes, at);
  }
  return bytes.subarray(0, at);
}
