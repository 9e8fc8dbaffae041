import type { SqlError } from '@shardloom/spi';
import { Backlog, checkRowSize } from './backlog.ts';
import { badData, contextOf } from './load.ts';
import type { TextOptions } from './options.ts';

const lineFeed = 0x0a;
const carriageReturn = 0x0d;
const period = 0x2e;
export const backslash = 0x5c;

/** A line of `data`, whose content stops at `stop` and whose ending, if it has one, at `end`. */
export interface Line {
  readonly data: Buffer;
  readonly start: number;
  readonly stop: number;
  readonly end: number;
  readonly number: number;
}

/** Finds where the rows of text and CSV data end, and numbers them, as the server does. */
export class LineScanner {
  private readonly backlog = new Backlog();
  /** Marks the bytes that need a closer look. */
  private readonly notable = new Uint8Array(256);
  /** The first line decides how all must end. */
  private ending: 'LF' | 'CR' | 'CRLF' | undefined;
  /** How far into the backlog the scan has come. */
  private scanned = 0;
  private number = 1;
  private quoted = false;
  private finished = false;

  constructor(
    private readonly table: string,
    private readonly options: TextOptions,
  ) {
    const quoting = options.csv ? [options.quote, options.escape] : [];
    for (const byte of [lineFeed, carriageReturn, backslash, ...quoting]) this.notable[byte] = 1;
  }

  /** `last` says that no more data follows the chunk. */
  scan(chunk: Buffer, last: boolean, onLine: (line: Line) => void): void {
    if (this.finished) return;
    const data = this.backlog.append(chunk);
    const { notable } = this;
    const { csv } = this.options;
    // A byte's meaning may depend on the three that follow it.
    const limit = last ? data.length : data.length - 3;
    let start = 0;
    let at = this.scanned;

    const emit = (stop: number, end: number): void => {
      checkRowSize(end - start);
      onLine({ data, start, stop, end, number: this.number++ });
      start = end;
    };

    while ((at = nextOf(notable, data, at)) < data.length) {
      const byte = data[at];
      if (at >= limit && this.needsMore(data, at)) break;
      if (byte === backslash && (!csv || at === start) && this.isEndMarker(data, at)) {
        this.finished = true;
        if (at > start) emit(at, at);
        return;
      }
      if (!this.quoted && (byte === lineFeed || byte === carriageReturn)) {
        const end = at + this.endingAt(data, at);
        emit(at, end);
        at = end;
      } else at += csv ? this.stepInCsv(data, at) : 2;
    }
    if (last && start < data.length) emit(data.length, data.length);
    this.scanned = at - start;
    this.backlog.consume(start);
  }

  /** Near the end of the data so far: whether the byte cannot be judged until more comes. */
  private needsMore(data: Buffer, at: number): boolean {
    const next = data[at + 1];
    if (data[at] === lineFeed) return false;
    if (data[at] === carriageReturn) return next === undefined && this.ending !== 'CR';
    return next === undefined || (data[at] === backslash && next === period);
  }

  /** Follows the quoting, and gives the number of bytes to move on by. */
  private stepInCsv(data: Buffer, at: number): number {
    const { quote, escape } = this.options;
    const [byte, next] = [data[at], data[at + 1]];
    if (this.quoted && byte === escape && (next === escape || next === quote)) return 2;
    if (byte === quote) this.quoted = !this.quoted;
    // The server counts the lines inside a field, taking them to end in CR until it knows better.
    else if (byte === (this.ending === 'LF' ? lineFeed : carriageReturn)) this.number++;
    return 1;
  }

  /** The length of the line ending here, which must be of the same kind as all before it. */
  private endingAt(data: Buffer, at: number): number {
    const paired = data[at + 1] === lineFeed && this.ending !== 'CR';
    const afterReturn = paired ? 'CRLF' : 'CR';
    const found = data[at] === lineFeed ? 'LF' : afterReturn;
    this.ending ??= found;
    if (found === this.ending) return found === 'CRLF' ? 2 : 1;

    const [name, escaped] = found === 'LF' ? ['newline', '\\n'] : ['carriage return', '\\r'];
    throw this.options.csv
      ? this.error(`unquoted ${name} found in data`, `Use quoted CSV field to represent ${name}.`)
      : this.error(`literal ${name} found in data`, `Use "${escaped}" to represent ${name}.`);
  }

  /** `\.` and a line ending stop the data. In CSV, `\.` and anything else is just data. */
  private isEndMarker(data: Buffer, at: number): boolean {
    if (data[at + 1] !== period) return false;
    const { ending } = this;
    const mismatch = 'end-of-copy marker does not match previous newline style';
    const reject = (message: string): false => {
      if (this.options.csv) return false;
      throw this.error(message);
    };

    let next = data[at + 2];
    if (ending === 'CRLF') {
      if (next === lineFeed) return reject(mismatch);
      next = next === carriageReturn ? data[at + 3] : undefined;
    }
    if (next !== lineFeed && next !== carriageReturn) return reject('end-of-copy marker corrupt');
    if (ending && (ending === 'CR') !== (next === carriageReturn)) throw this.error(mismatch);
    return true;
  }

  private error(message: string, hint?: string): SqlError {
    return badData(message, contextOf(this.table, this.number), hint);
  }
}

/** By itself, so that the loop that sees every byte stays tight. */
function nextOf(notable: Uint8Array, data: Buffer, from: number): number {
  let at = from;
  for (const { length } = data; at < length && notable[data[at] as number] === 0;) at++;
  return at;
}
