import { setTimeout as sleep } from 'node:timers/promises';
import { SqlError } from '@shardloom/spi';
import type { Diagnostic, Parameter, RowBatch, TextRow, TextRows } from '@shardloom/spi';
import { charsetOfCollation, decodeText, encodeExactly, isUtf8Charset } from '../wire/charsets.ts';
import { command, reply } from '../wire/codes.ts';
import { readColumn } from '../wire/columns.ts';
import { endOfMessage, Packet, unframe } from '../wire/packet.ts';
import { readError, readOk } from '../wire/replies.ts';
import { readPrepared, takesLongData, writeExecute, writeLongData } from '../wire/statements.ts';
import type { Prepared } from '../wire/statements.ts';
import { Answer } from './answer.ts';
import { readable } from './assumed.ts';
import type { Assumed } from './assumed.ts';
import type { ColumnCache } from './column-cache.ts';
import type { Link } from './link.ts';
import type { StatementCache } from './statement-cache.ts';

// Single commands, for whoever has the link's turn. If the link is lost their promises stay
// pending: the link itself settles the turn.

/** A connection as one request sees it. */
export interface Context {
  readonly link: Link;
  readonly statements: StatementCache;
  readonly columns: ColumnCache;
  readonly assumed: Assumed;
  /** The server hangs up on a command of this size. */
  readonly maxPacket: number;
}

export interface PreparedStatement extends Prepared {
  readonly parameters: readonly Packet[];
  readonly columns: readonly Packet[];
}

const tooManyStatements = '1461';
/** Other connections' statements are closed on their own sockets, which takes a moment. */
const retryDelaysMs = [0, 5, 50, 250];

export function fitsPacket({ maxPacket }: Context, sql: string): boolean {
  return 3 * sql.length + 1 < maxPacket || Buffer.byteLength(sql) + 1 < maxPacket;
}

export function writeStatement(context: Context, code: number, sql: string): void {
  const { link, assumed, maxPacket } = context;
  if (isUtf8Charset(assumed.client) && 3 * sql.length + 1 < maxPacket) {
    link.out.command(code).text(sql).end();
    return;
  }
  const bytes = encodeExactly(sql, assumed.client);
  if (bytes.length + 1 >= maxPacket) throw tooLarge();
  link.out.command(code).bytes(bytes).end();
}

/** Parameters that would not fit one command together go ahead of it, in pieces. */
export function writeExecution(
  context: Context,
  id: number,
  parameters: readonly Parameter[],
): void {
  const { link, maxPacket } = context;
  if (executionSize(parameters) < maxPacket) {
    writeExecute(link.out, { id, cursor: false }, parameters);
    return;
  }
  const isLong = ({ type, bytes }: Parameter): boolean => takesLongData(type) && !!bytes?.length;
  const left = parameters.map((each) => (isLong(each) ? { ...each, bytes: null } : each));
  const oversized = parameters.some(({ bytes }) => (bytes?.length ?? 0) > maxPacket);
  if (oversized || executionSize(left) >= maxPacket) throw tooLarge();

  const sentAhead = new Set<number>();
  const step = pieceSize(context);
  parameters.forEach((parameter, index) => {
    const { bytes } = parameter;
    if (bytes === null || !isLong(parameter)) return;
    sentAhead.add(index);
    for (let at = 0; at < bytes.length; at += step) {
      writeLongData(link.out, { id, index, bytes: bytes.subarray(at, at + step) });
    }
  });
  writeExecute(link.out, { id, cursor: false }, parameters, sentAhead);
}

/** How much of a file or a long parameter goes in one packet. */
export function pieceSize({ maxPacket }: Context): number {
  return Math.min(2 ** 20, maxPacket / 2);
}

/** At most: a parameter's type, length and bit take no more than twelve bytes. */
function executionSize(parameters: readonly Parameter[]): number {
  let size = 12;
  for (const { bytes } of parameters) size += 12 + (bytes?.length ?? 0);
  return size;
}

function tooLarge(): SqlError {
  // The server's own state for this is of class 08, which would say that the connection is gone.
  const message = "Got a packet bigger than 'max_allowed_packet' bytes";
  return new SqlError({ code: 'HY000', message, extra: { errno: '1153' } });
}

/** Gives the first result set. Its columns say what their text is in, whatever is assumed. */
export function ask(context: Context, sql: string): Promise<TextRows> {
  const { link, columns: cache, assumed } = context;
  return new Promise((resolve, reject) => {
    const rows: TextRow[] = [];
    let charsets: string[] = [];
    let first = true;
    const handler = {
      onColumns(definitions: readonly Packet[]): void {
        if (!first) return;
        const value = cache.read(definitions, 'text', assumed.results);
        Object.defineProperty(rows, 'columns', { value });
        charsets = definitions.map(({ payload }) =>
          readable(charsetOfCollation(readColumn(payload).collation)),
        );
      },
      onRows({ bytes }: RowBatch): void {
        for (let at = 0; first && at < bytes.length;) {
          const row = bytes.subarray(at, (at = endOfMessage(bytes, at)));
          rows.push(readTextRow(new Packet(unframe(row)), charsets));
        }
      },
      onNext: () => (first = false),
      onFileRequest: () => false,
      onEnd: () => resolve(rows),
      onError: (diagnostic: Diagnostic) => reject(new SqlError(diagnostic)),
    };
    writeStatement(context, command.query, sql);
    link.send(new Answer(link, handler, assumed.results));
  });
}

function readTextRow(row: Packet, charsets: readonly string[]): TextRow {
  return charsets.map((charset) => {
    const cell = row.cell();
    return cell && decodeText(cell, charset, false);
  });
}

/** The limit is there to outweigh the session's `sql_select_limit`. */
export async function listWarnings(context: Context): Promise<Diagnostic[]> {
  const rows = await ask(context, 'SHOW WARNINGS LIMIT 65535');
  return rows.map(([severity, errno, message]) => ({
    code: severity === 'Error' ? 'HY000' : '01000',
    message: message ?? '',
    severity: severity ?? 'Warning',
    extra: { errno: errno ?? '' },
  }));
}

/** Brings the link's status up to date, as an error does not. */
export function ping({ link, assumed }: Context, then: () => void): void {
  link.out.command(command.ping).end();
  link.send({
    receive(packet) {
      if (packet.first !== reply.ok) throw new SqlError(readError(packet, assumed.results));
      link.status = readOk(packet).status;
      then();
    },
  });
}

export async function prepare(context: Context, sql: string): Promise<PreparedStatement> {
  for (const delay of retryDelaysMs) {
    try {
      return await prepareOnce(context, sql);
    } catch (error) {
      const errno = error instanceof SqlError ? error.diagnostic.extra?.errno : undefined;
      if (errno !== tooManyStatements) throw error;
    }
    context.statements.makeRoom();
    context.link.sendCloses();
    await sleep(delay);
  }
  return prepareOnce(context, sql);
}

function prepareOnce(context: Context, sql: string): Promise<PreparedStatement> {
  const { link, assumed } = context;
  return new Promise((resolve, reject) => {
    const packets: Packet[] = [];
    let head: Prepared | undefined;
    const withEof = (count: number): number => (count === 0 ? 0 : count + 1);
    const receive = (packet: Packet): void => {
      if (packet.first === reply.error) {
        reject(new SqlError(readError(packet, assumed.results)));
        return;
      }
      if (head === undefined) head = readPrepared(packet);
      else packets.push(packet);
      const columnsAt = withEof(head.parameterCount);
      if (packets.length < columnsAt + withEof(head.columnCount)) return;
      const parameters = packets.slice(0, head.parameterCount);
      resolve({ ...head, parameters, columns: packets.slice(columnsAt, -1) });
    };
    writeStatement(context, command.prepare, sql);
    link.send({ receive });
  });
}
