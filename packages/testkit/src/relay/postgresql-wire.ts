import type { Frame, Wire } from './wire.ts';

interface Awaited {
  /** A Query or a Sync ends with ReadyForQuery, and an Execute with its own completion. */
  readonly untilReady: boolean;
  readonly sql?: string | undefined;
}

const tlsRequest = 80877103;
const completions = new Set(['C', 'E', 'I', 's']);

/** A request is a Query or an Execute, and its answer is the frame that ends it. */
export function postgresqlWire(): Wire {
  let started = false;
  let askedForTls = false;
  const statements = new Map<string, string>();
  const portals = new Map<string, string | undefined>();
  const awaited: Awaited[] = [];

  function onRequest(type: string, body: Buffer): string | undefined {
    const [first = '', second = ''] = 'PBEQ'.includes(type) ? body.toString().split('\0', 2) : [];
    if (type === 'P') statements.set(first, second);
    if (type === 'B') portals.set(first, statements.get(second));
    if (!'QES'.includes(type)) return undefined;
    const sql = type === 'Q' ? first : type === 'E' ? portals.get(first) : undefined;
    awaited.push({ untilReady: type !== 'E', sql });
    return sql;
  }

  function onAnswer(type: string): string | undefined {
    // What an error made the server skip goes with it.
    if (type === 'Z') return awaited.splice(0, awaited.findIndex(endsWithReady) + 1).at(-1)?.sql;
    const completes = completions.has(type) && awaited[0]?.untilReady === false;
    return completes ? awaited.shift()?.sql : undefined;
  }

  return {
    request(bytes) {
      if (started) return typedFrame(bytes, onRequest);
      if (bytes.length < 8 || bytes.length < bytes.readInt32BE(0)) return undefined;
      askedForTls = bytes.readInt32BE(4) === tlsRequest;
      started = !askedForTls;
      return { length: bytes.readInt32BE(0) };
    },
    answer(bytes) {
      if (!askedForTls || bytes.length === 0) return typedFrame(bytes, onAnswer);
      askedForTls = false;
      return { length: 1 };
    },
  };
}

function endsWithReady({ untilReady }: Awaited): boolean {
  return untilReady;
}

function typedFrame(
  bytes: Buffer,
  sqlOf: (type: string, body: Buffer) => string | undefined,
): Frame | undefined {
  if (bytes.length < 5) return undefined;
  const length = 1 + bytes.readInt32BE(1);
  if (bytes.length < length) return undefined;
  return { length, sql: sqlOf(bytes.toString('latin1', 0, 1), bytes.subarray(5, length)) };
}
