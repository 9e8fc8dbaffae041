import { numberReader } from '../values/numbers.ts';
import type { CsvRecord } from './records.ts';

const symbol = '[kMGTdcmµμun]?(?:m|g|s|l|L|A|V|W|Wh|J|N|K|B|Pa|Hz|Ω|bar|mol)';
const word = '°[CF]?|deg|%|ppm|rpm|mph|h|hr|min|sec|t|lbs?|oz|in|ft|mi|pcs|days|years';
const factor = `(?:${symbol}|${word}|\\p{Sc}|${Intl.supportedValuesOf('currency').join('|')})[²³]?`;
const unit = new RegExp(`^(?:${factor}(?:/${factor})*|\\[[^\\]]+\\]|\\([^)\\d]+\\))$`, 'u');
const noUnit = /^(?:[-–]?|\[-?\]|\(-?\))$/;

const readers = (['.', ','] as const).map((mark) =>
  numberReader({ mark, groupsByPoint: true, lenient: true }),
);

/** Taken for data, a row of units would add one to every count, and turn numbers into text. */
export function unitsLineIn([first, ...rest]: readonly CsvRecord[]): number | undefined {
  const holdsNumbers = (at: number): boolean => {
    const cells = rest.flatMap(({ cells }) => cells[at]?.trim() || []);
    return cells.length > 0 && cells.every((cell) => readers.some((read) => read(cell)));
  };
  const said = [...(first?.cells ?? []).entries()].filter(([, cell]) => !noUnit.test(cell.trim()));
  return said.every(([, cell]) => unit.test(cell.trim())) && said.some(([at]) => holdsNumbers(at))
    ? first?.line
    : undefined;
}
