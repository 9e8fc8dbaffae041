import type { Cell, RowBatch } from '@shardloom/spi';

// A DataRow is 'D', an int32 length that counts itself, an int16 count, then the cells. Each cell
// is an int32 length, or -1 for NULL, and its bytes.
const tag = 0x44;
const firstCell = 7;

/** It looks only at the lengths, so it cuts up the CopyData messages of an export as well. */
export function rows({ bytes }: RowBatch): Buffer[] {
  const found: Buffer[] = [];
  for (let at = 0; at < bytes.length;) {
    const end = at + 1 + bytes.readUInt32BE(at + 1);
    found.push(bytes.subarray(at, end));
    at = end;
  }
  return found;
}

export function cell(message: Buffer, index: number): Cell {
  return cellAt(message, offsetOf(message, index));
}

export function cells(message: Buffer): Cell[] {
  const found: Cell[] = [];
  for (let at = firstCell; at < message.length; at = after(message, at))
    found.push(cellAt(message, at));
  return found;
}

export function row(values: readonly Cell[]): Buffer {
  const message = Buffer.allocUnsafe(
    values.reduce((size, value) => size + 4 + (value?.length ?? 0), firstCell),
  );
  writeHeader(message, 0, message.length, values.length);
  let at = firstCell;
  for (const value of values) {
    at = message.writeInt32BE(value ? value.length : -1, at);
    if (value) at += value.copy(message, at);
  }
  return message;
}

export function batch(messages: readonly Buffer[], width?: number): RowBatch {
  const count = messages.length;
  if (width === undefined) return { kind: 'rows', bytes: Buffer.concat(messages), count };
  const bytes = Buffer.allocUnsafe(messages.reduce((size, message) => size + message.length, 0));
  let at = 0;
  for (const message of messages) {
    // Copying it whole is cheaper than making a view; the next row overwrites the cells cut off.
    bytes.set(message, at);
    const size = offsetOf(message, width);
    writeHeader(bytes, at, size, width);
    at += size;
  }
  return { kind: 'rows', bytes: bytes.subarray(0, at), count };
}

function writeHeader(target: Buffer, at: number, size: number, count: number): void {
  target[at] = tag;
  target.writeInt32BE(size - 1, at + 1);
  target.writeUInt16BE(count, at + 5);
}

function offsetOf(message: Buffer, index: number): number {
  let at = firstCell;
  for (let skipped = 0; skipped < index; skipped++) at = after(message, at);
  return at;
}

function after(message: Buffer, at: number): number {
  return at + 4 + Math.max(0, message.readInt32BE(at));
}

function cellAt(message: Buffer, at: number): Cell {
  const length = message.readInt32BE(at);
  return length < 0 ? null : message.subarray(at + 4, at + 4 + length);
}
