import { once } from 'node:events';
import pg from 'pg';

/** All that a server said in reply to one string of statements. */
export interface Answer {
  /** One for each statement that completed. */
  readonly results: readonly Result[];
  readonly error: { readonly code: string; readonly message: string } | undefined;
  /** As in ReadyForQuery: idle, in a transaction, in a failed one. */
  readonly transaction: string;
}

export interface Result {
  /** Unset for a statement that returns no rows. */
  readonly columns: readonly string[] | undefined;
  /** Each row as a JSON array of its values: their text, or in binary format their hex. */
  readonly rows: readonly string[];
  readonly tag: string;
}

/** Ids from here up are given out as objects are made, so they differ between databases. */
const firstUserOid = 16384;
const unparsed = { getTypeParser: () => (value: unknown) => value };

/**
 * `pg` sends the statement, but the reply is read off the socket: the driver decodes even binary
 * values as UTF-8, cuts command tags to one word, and forgets the results before an error.
 */
export async function ask(
  client: pg.Client,
  text: string,
  values: readonly unknown[] | undefined,
  binary: boolean,
): Promise<Answer> {
  const chunks: Buffer[] = [];
  // Copied, and before the driver sees it: the driver reuses chunks as its own scratch space.
  const record = (chunk: Buffer): number => chunks.push(Buffer.from(chunk));
  const socket = client.connection.stream.prependListener('data', record);
  const finished = new AbortController();
  // A failed query rejects before the server is ready again; `drain` comes after.
  const ready = once(client, 'drain', { signal: finished.signal });
  const mode = binary || values ? { queryMode: 'extended', binary } : {};
  try {
    const [error] = await Promise.all([
      client
        .query({ text, values: values && [...values], types: unparsed, ...mode })
        .then(() => undefined, statementError),
      ready,
    ]);
    return { error, ...readReply(Buffer.concat(chunks), binary ? 'hex' : 'utf8') };
  } finally {
    finished.abort();
    socket.off('data', record);
  }
}

function statementError(error: unknown): Answer['error'] {
  if (!(error instanceof pg.DatabaseError) || error.severity !== 'ERROR') throw error;
  return { code: error.code ?? '', message: error.message };
}

function readReply(bytes: Buffer, encoding: BufferEncoding): Omit<Answer, 'error'> {
  const results: Result[] = [];
  let transaction = '';
  let columns: string[] | undefined;
  let rows: string[] = [];
  for (let at = 0; at + 5 <= bytes.length;) {
    const type = bytes.toString('latin1', at, at + 1);
    const end = at + 1 + bytes.readInt32BE(at + 1);
    const body = bytes.subarray(at + 5, end);
    at = end;
    if (type === 'T') columns = readColumns(body);
    else if (type === 'D') rows.push(readRow(body, encoding));
    else if (type === 'd') rows.push(JSON.stringify([body.toString(encoding)]));
    else if (type === 'Z') transaction = body.toString();
    else if (type === 'C') {
      results.push({ columns, rows, tag: body.subarray(0, -1).toString() });
      columns = undefined;
      rows = [];
    }
  }
  return { results, transaction };
}

function readColumns(body: Buffer): string[] {
  let at = 2;
  return Array.from({ length: body.readUInt16BE(0) }, () => {
    const nameEnd = body.indexOf(0, at);
    const name = body.toString('utf8', at, nameEnd);
    // After the name: table (4), column number (2), type (4), size (2), modifier (4), format (2).
    const type = body.readUInt32BE(nameEnd + 7);
    at = nameEnd + 19;
    return `${JSON.stringify(name)} (${type < firstUserOid ? `type ${type}` : 'user-defined type'})`;
  });
}

function readRow(body: Buffer, encoding: BufferEncoding): string {
  let at = 2;
  const values = Array.from({ length: body.readUInt16BE(0) }, () => {
    const length = body.readInt32BE(at);
    const start = at + 4;
    at = start + Math.max(length, 0);
    return length < 0 ? null : body.toString(encoding, start, at);
  });
  return JSON.stringify(values);
}
