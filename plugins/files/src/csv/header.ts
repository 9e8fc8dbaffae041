import { badFile, type File } from '../file.ts';
import type { Declared } from '../values/guess.ts';
import { filled } from './layout.ts';
import type { CsvRecord } from './records.ts';

export interface Heading {
  readonly name: string;
  readonly declared: Declared | undefined;
}

/** Calcite's names. */
const declarable: Readonly<Record<string, Declared>> = {
  string: { type: { name: 'text' } },
  char: { type: { name: 'text' } },
  boolean: { type: { name: 'boolean' } },
  byte: { type: { name: 'int' }, bits: 8 },
  short: { type: { name: 'int' }, bits: 16 },
  int: { type: { name: 'int' } },
  integer: { type: { name: 'int' } },
  long: { type: { name: 'bigint' } },
  float: { type: { name: 'double' } },
  double: { type: { name: 'double' } },
  date: { type: { name: 'date' } },
  time: { type: { name: 'time' } },
  timestamp: { type: { name: 'timestamp' } },
};

export function headingsOf(file: File, header: CsvRecord, separator: string): Heading[] {
  const place = `line ${header.line}`;
  // The comma of `decimal(18,2)` may have been taken for a separator.
  const cells: string[] = [];
  for (const cell of header.cells.slice(0, filled(header))) {
    const open = /:\s*"?decimal\(\s*\d+\s*$/i.test(cells.at(-1) ?? '');
    cells.push(open ? `${cells.pop() ?? ''}${separator}${cell}` : cell);
  }

  const headings = cells.map((cell, at): Heading => {
    const [, name, word = ''] =
      /^(.*?):\s*"?(\w+|decimal\([\d\s,;|]+\))"?$/is.exec(cell.trim()) ?? [];
    const [precision, scale = 0] = /^decimal\(/i.test(word)
      ? (word.match(/\d+/g) ?? []).map(Number)
      : [];
    if (precision !== undefined && (precision < 1 || precision > 38 || scale > precision))
      throw badFile(file, place, `${word} needs a precision from 1 to 38, and no greater scale`);
    const known = Object.hasOwn(declarable, word.toLowerCase())
      ? declarable[word.toLowerCase()]
      : undefined;
    const declared: Declared | undefined =
      precision === undefined ? known : { type: { name: 'decimal', precision, scale } };
    return {
      name: (declared && name !== undefined ? name : cell).trim() || `column${at + 1}`,
      declared,
    };
  });

  const seen = new Set<string>();
  for (const { name } of headings) {
    if (seen.has(name.toLowerCase()))
      throw badFile(
        file,
        place,
        `two columns are called "${name}". Rename one, or set the option header-line if this is not the header`,
      );
    seen.add(name.toLowerCase());
  }
  return headings;
}
