import { piece } from '../wire/pieces.ts';
import type { Session } from './carrier.ts';

/** Up to here a join is quick with no index. */
export const rowsForAnyPlan = 100;
/** Fits the smallest packet that is in use, even once every character is escaped. */
const pieceLength = 2 ** 17;
/** Even many tables this short do not fill a packet. */
const shortLength = 2 ** 12;

/** What JSON_TABLE reads the rows from, with whatever has to come before it in FROM. */
export interface JsonRows {
  readonly before: string;
  readonly document: string;
}

/** No string can be longer than a packet, so many rows make several. */
export function jsonRows(rows: Iterable<string>, session: Session): JsonRows {
  const documents: string[] = [];
  let [waiting, length, count]: [string[], number, number] = [[], 0, 0];
  const flush = (): void => {
    const text = escaped(`[${waiting.join()}]`, session);
    documents.push(length < shortLength ? `_utf8mb4'${text}'` : piece(text));
    [waiting, length] = [[], 0];
  };
  for (const row of rows) {
    if (length > 0 && length + row.length > pieceLength) flush();
    waiting.push(row);
    length += row.length;
    count++;
  }
  flush();

  const [only = ''] = documents;
  const before = weights(count, session);
  if (documents.length === 1) return { before, document: only };
  return {
    before: `${before}${counting(documents.length)} AS shardloom_pieces STRAIGHT_JOIN `,
    document: `ELT(shardloom_pieces.n, ${documents.join(', ')})`,
  };
}

/**
 * A server expects the same few rows of every JSON_TABLE, and so would scan where it should index.
 * Joining some that have one row multiplies its guess and changes nothing else.
 */
function weights(rows: number, { mariadb }: Session): string {
  const guess = mariadb ? 40 : 2;
  const length = rows > rowsForAnyPlan ? Math.ceil(Math.log(rows) / Math.log(guess)) - 1 : 0;
  const weight = (at: number): string => `${counting(1)} AS shardloom_weight${at} STRAIGHT_JOIN `;
  return Array.from({ length }, (_, at) => weight(at)).join('');
}

function counting(rows: number): string {
  const document = JSON.stringify(Array<number>(rows).fill(0));
  return `JSON_TABLE(_utf8mb4'${document}', _utf8mb4'$[*]' COLUMNS (n FOR ORDINALITY))`;
}

const [quote, backslash, lastAscii, letterU] = [0x27, 0x5c, 0x7e, 0x75];
const hexDigits = Buffer.from('0123456789abcdef');
/** The length of `\\u0000`. */
const longestEscape = 7;

/**
 * ASCII is the same in every character set that a client can have. Text in another script is all
 * escapes, for which a regular expression is too slow.
 */
function escaped(json: string, { modes }: Session): string {
  const doubles = !modes.includes('NO_BACKSLASH_ESCAPES');
  const bytes = Buffer.allocUnsafe(json.length * longestEscape);
  let length = 0;
  for (let at = 0; at < json.length; at++) {
    const unit = json.charCodeAt(at);
    const isPlain = unit <= lastAscii && unit !== quote;
    if (doubles && (!isPlain || unit === backslash)) bytes[length++] = backslash;
    bytes[length++] = isPlain ? unit : backslash;
    if (isPlain) continue;
    bytes[length++] = letterU;
    for (let shift = 12; shift >= 0; shift -= 4)
      bytes[length++] = hexDigits[(unit >> shift) & 15] ?? 0;
  }
  return bytes.toString('latin1', 0, length);
}
