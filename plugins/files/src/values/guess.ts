import type { SourceType } from '@shardloom/spi';
import { isNumeric } from '@shardloom/spi';
import type { Options } from '../options.ts';
import { Extent, fitted, numberReader } from './numbers.ts';
import { readDate, readTime, readTimestamp } from './times.ts';

export interface Declared {
  readonly type: SourceType;
  /** For a whole number that is narrower than its type. */
  readonly bits?: number;
}

/** How one column's cells are read. */
export interface CellReader {
  readonly type: SourceType;
  /** Takes a cell that is not blank, and gives nothing if it does not fit. */
  readonly read: (cell: string) => string | undefined;
}

/** One way to read a column, which stands until a cell does not fit it. */
interface Candidate {
  readonly family: 'boolean' | 'number' | 'date' | 'time' | 'timestamp';
  readonly read: (cell: string) => string | undefined;
  readonly extent: Extent;
}

/** A cell that two standing ways read differently, and the option that chooses between them. */
export interface Doubt {
  readonly cell: string;
  readonly line: number;
  readonly option: string;
}

const text: CellReader = { type: { name: 'text' }, read: (cell) => cell };
const advice = { number: 'decimal-mark to "." or ","', date: 'date-order to dmy or mdy' };

/** Works out from a column's cells how they are written, and their type if none is declared. */
export class Guess {
  private standing: Candidate[];
  private seen = false;
  private firstDoubt: Doubt | undefined;

  constructor(
    private readonly declared: Declared | undefined,
    private readonly options: Options,
    private readonly separator: string,
  ) {
    const family = declared && (isNumeric(declared.type) ? 'number' : declared.type.name);
    const all = candidates(options, separator, declared !== undefined);
    this.standing = all.filter((each) => (declared ? each.family === family : options.infers));
  }

  add(cell: string, line: number): void {
    const values = this.standing.map(({ read }) => read(cell));
    const fitting = this.standing.filter((_, at) => values[at] !== undefined);
    // The cell is at fault then, and reading it will say so.
    if (this.declared && fitting.length === 0) return;
    const [first, second] = fitting;
    const [one, other] = values.filter((value) => value !== undefined);
    if (first && first.family === second?.family && one !== other)
      this.firstDoubt ??= {
        cell,
        line,
        option: advice[first.family === 'number' ? 'number' : 'date'],
      };
    this.standing.forEach(({ family, extent }, at) => {
      const value = values[at];
      if (family === 'number' && value !== undefined) extent.add(value);
    });
    this.standing = fitting;
    this.seen = true;
  }

  get doubt(): Doubt | undefined {
    const [first, second] = this.standing;
    return first && first.family === second?.family ? this.firstDoubt : undefined;
  }

  /** `complete` says that it has seen every cell. */
  reader(complete: boolean): CellReader {
    const { declared, standing, options } = this;
    const [chosen] = standing;
    if (!chosen || !(declared ?? this.seen)) return text;
    const read = unlessDoubtful(chosen, standing[1]);
    if (chosen.family !== 'number') return { type: { name: chosen.family }, read };
    // Between commas, "1,5" is as likely to be a list.
    const isList =
      this.separator === ',' &&
      !declared &&
      !options.decimalMark &&
      chosen.read('0,5') !== undefined;
    const type = declared?.type ?? chosen.extent.type(complete);
    if (!type || isList) return text;
    return {
      type,
      read(cell) {
        const number = read(cell);
        return number && fitted(number, type, declared !== undefined, declared?.bits);
      },
    };
  }
}

/** The cells so far have not told two ways apart, so a later one that they read differently does not fit. */
function unlessDoubtful(chosen: Candidate, rival: Candidate | undefined): Candidate['read'] {
  if (rival?.family !== chosen.family) return chosen.read;
  return (cell) => {
    const value = chosen.read(cell);
    const isPlain = value === cell && !cell.includes('.');
    return isPlain || (rival.read(cell) ?? value) === value ? value : undefined;
  };
}

function candidates(
  { decimalMark, dateOrder }: Options,
  separator: string,
  lenient: boolean,
): Candidate[] {
  const marks = decimalMark ? [decimalMark] : (['.', ','] as const);
  const orders = dateOrder ? [dateOrder] : (['dmy', 'mdy'] as const);
  // Semicolons are what a spreadsheet writes where the comma is the decimal mark.
  const groupsByPoint = separator === ';' || decimalMark === ',';
  const of = (family: Candidate['family'], read: Candidate['read']): Candidate => ({
    family,
    read,
    extent: new Extent(),
  });
  return [
    of('boolean', (cell) => readBoolean(cell, lenient)),
    ...marks.map((mark) => of('number', numberReader({ mark, groupsByPoint, lenient }))),
    ...orders.map((order) => of('date', (cell) => readDate(cell, order))),
    of('time', readTime),
    ...orders.map((order) => of('timestamp', (cell) => readTimestamp(cell, order))),
  ];
}

function readBoolean(cell: string, lenient: boolean): string | undefined {
  if ((lenient ? /^(true|t|yes|y|1)$/i : /^true$/i).test(cell)) return 'true';
  return (lenient ? /^(false|f|no|n|0)$/i : /^false$/i).test(cell) ? 'false' : undefined;
}
