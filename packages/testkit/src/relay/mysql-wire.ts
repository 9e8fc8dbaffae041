import type { Frame, Wire } from './wire.ts';

const command = { query: 0x03, prepare: 0x16, execute: 0x17 };
/** Quit, long data, and closing a statement. */
const unanswered = new Set([0x01, 0x18, 0x19]);

/** A request is a query or an execution, and its answer is the first packet sent back. */
export function mysqlWire(): Wire {
  const statements = new Map<number, string>();
  const awaited: { readonly sql?: string | undefined; readonly prepares?: string }[] = [];

  return {
    request: openingPackets(0, (body) => {
      const code = body[0];
      if (code === undefined || unanswered.has(code)) return undefined;
      // Some clients put an empty list of query attributes before the text.
      const text = (): string => body.toString('utf8', body[1] === 0 ? 3 : 1);
      if (code === command.query) awaited.push({ sql: text() });
      else if (code === command.prepare) awaited.push({ prepares: text() });
      else if (code === command.execute)
        awaited.push({ sql: statements.get(body.readUInt32LE(1)) });
      else awaited.push({});
      return awaited.at(-1)?.sql;
    }),
    answer: openingPackets(1, (body) => {
      const { sql, prepares } = awaited.shift() ?? {};
      if (prepares !== undefined && body[0] === 0) statements.set(body.readUInt32LE(1), prepares);
      return sql;
    }),
  };
}

/** Shows `sqlOf` each packet with the sequence number that opens a side's part of an exchange. */
function openingPackets(
  opening: number,
  sqlOf: (body: Buffer) => string | undefined,
): (bytes: Buffer) => Frame | undefined {
  let previous = -1;
  let wrapped = false;
  return (bytes) => {
    if (bytes.length < 4) return undefined;
    const length = 4 + bytes.readUIntLE(0, 3);
    if (bytes.length < length) return undefined;
    const sequence = bytes.readUInt8(3);
    // In a long exchange the numbers come round again.
    wrapped = (previous === 255 || wrapped) && sequence === (previous + 1) % 256;
    previous = sequence;
    const opens = sequence === opening && !wrapped;
    return { length, sql: opens ? sqlOf(bytes.subarray(4, length)) : undefined };
  };
}
