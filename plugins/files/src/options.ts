import type { Mistake } from '@shardloom/spi';

const flavors = ['scannable', 'filterable', 'translatable'] as const;
const dateOrders = ['dmy', 'mdy'] as const;
const decimalMarks = ['.', ','] as const;

/** How a file is read. What is unset is worked out from the file, or is an error if it is ambiguous. */
export interface Options {
  readonly flavor: (typeof flavors)[number];
  readonly encoding: string;
  readonly separator: string | undefined;
  readonly headerLine: number | undefined;
  readonly dateOrder: (typeof dateOrders)[number] | undefined;
  readonly decimalMark: (typeof decimalMarks)[number] | undefined;
  /** A word that stands for NULL. */
  readonly nullText: string | undefined;
  /** What becomes of a row that looks like a spreadsheet's totals. */
  readonly totals: 'keep' | 'skip' | undefined;
  /** The same for a row of units under the header. */
  readonly units: 'keep' | 'skip' | undefined;
  /** Whether a column with no type in its header gets one from its values, or is text. */
  readonly infers: boolean;
}

const names = [
  'flavor',
  'encoding',
  'separator',
  'header-line',
  'date-order',
  'decimal-mark',
  'null',
  'totals',
  'units',
  'infer-types',
];

export function readOptions(props: Readonly<Record<string, string>>, mistake: Mistake): Options {
  const stray = Object.keys(props).find((name) => !names.includes(name));
  if (stray !== undefined)
    throw mistake([stray], 'files have no such option', { word: stray, known: names });
  function oneOf<Choice extends string>(
    name: string,
    choices: readonly Choice[],
  ): Choice | undefined {
    const choice = choices.find((each) => each === props[name]?.toLowerCase());
    if (choice !== undefined || props[name] === undefined) return choice;
    throw mistake([name], `expected one of ${choices.map((each) => `"${each}"`).join(', ')}`);
  }
  const separator = props.separator?.replace(/^(\\t|tab)$/, '\t');
  if (separator !== undefined && !/^[^"\r\n]$/.test(separator))
    throw mistake(['separator'], 'expected one character, or "tab"');
  const line = props['header-line'];
  if (line !== undefined && !/^[1-9]\d{0,3}$/.test(line))
    throw mistake(['header-line'], 'expected a number from 1 to 9999');

  return {
    flavor: oneOf('flavor', flavors) ?? 'translatable',
    encoding: encodingOf(props.encoding ?? 'utf-8', mistake),
    separator,
    headerLine: line === undefined ? undefined : Number(line),
    dateOrder: oneOf('date-order', dateOrders),
    decimalMark: oneOf('decimal-mark', decimalMarks),
    nullText: props.null,
    totals: oneOf('totals', ['keep', 'skip']),
    units: oneOf('units', ['keep', 'skip']),
    infers: oneOf('infer-types', ['true', 'false']) !== 'false',
  };
}

function encodingOf(label: string, mistake: Mistake): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw mistake(['encoding'], 'expected an encoding such as utf-8, utf-16le or windows-1252');
  }
}
