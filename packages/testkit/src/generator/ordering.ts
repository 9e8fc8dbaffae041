import type { Column } from './schema.ts';
import { clause, type Making, type Wanted } from './scope.ts';

export function direction({ dice, flavour }: Making): string {
  const nulls = flavour === 'postgresql' ? [' NULLS FIRST', ' DESC NULLS LAST'] : [];
  return dice.pick(['', '', ' DESC', ' DESC', ...nulls]);
}

/** Every order ends with all that is shown, so that ties cannot be told apart. */
export function orderBy(
  making: Making,
  leading: readonly string[],
  columns: readonly Column[],
  named: boolean,
): string {
  const { dice } = making;
  return dice.part('order', () => {
    const terms = columns.map(
      ({ name }, at) => (named && dice.chance(40) ? name : String(at + 1)) + direction(making),
    );
    return clause('ORDER BY', ...leading, ...(dice.chance(40) ? terms.toReversed() : terms));
  });
}

/** The chance in a hundred that a query is sorted. */
export function sortChance({ flavour }: Making, { place }: Wanted): number {
  const tested = flavour === 'postgresql' ? 10 : 0;
  return { top: 50, table: 18, scalar: 100, list: tested, exists: tested, operand: 10 }[place];
}

export function limit(making: Making, { place }: Wanted): string {
  const { dice, flavour } = making;
  const count = (sides: number): string => {
    const text = String(dice.roll(sides));
    return making.parameter(text, text);
  };
  const offset = (): string =>
    clause(
      'OFFSET',
      dice.maybe('offset', 35, () => count(4)),
    );
  if (place === 'scalar') return ` LIMIT 1${offset()}`;
  return dice.oneOf(
    'limit',
    [place === 'top' && 4, () => ''],
    [6, () => ` LIMIT ${count(8)}${offset()}`],
    [
      1,
      () => (flavour === 'postgresql' ? ` OFFSET ${count(3)}` : ` LIMIT ${count(3)}, ${count(8)}`),
    ],
  );
}
