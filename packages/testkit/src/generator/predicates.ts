import { expression, scalar } from './expressions.ts';
import type { Type } from './schema.ts';
import { columnOf, enclosing, operand, type Making, type Scope, type Value } from './scope.ts';

const comparisons = ['=', '=', '=', '<>', '<', '<=', '>', '>='];

export function predicate(making: Making, scope: Scope, depth = 2): string {
  const { dice, flavour } = making;
  const inner = (): string => predicate(making, scope, depth - 1);
  const nests = !scope.simple && making.tablesLeft > 0;
  const not = (): string => dice.pick(['', '', 'NOT ']);
  const compare = (): string => dice.pick(comparisons);
  const same = flavour === 'postgresql' ? 'IS NOT DISTINCT FROM' : '<=>';

  /** Applies a test to some value, mostly a bare column. */
  function test(rest: (type: Type) => string, spellings = true): () => string {
    return () => {
      const candidates = scope.own.filter(({ type }) => spellings || type !== 'spelling');
      const type = columnOf(making, candidates)?.type ?? 'int';
      return `${expression(making, scope, type, 1)} ${rest(type)}`;
    };
  }
  const value = (type: Type): string => operand(making, scope, type);
  const list = (...types: Type[]): string =>
    making.query(enclosing(scope), { place: 'list', types }).sql;
  const pair = (): string =>
    `(${expression(making, scope, 'int', 0)}, ${expression(making, scope, 'int', 0)})`;

  return dice.oneOf(
    'predicate',
    [8, test((type) => `${compare()} ${value(type)}`)],
    [4, test(() => `IS ${not()}NULL`)],
    [4, test((type) => `${compare()} ${expression(making, scope, type, 1)}`)],
    [
      3,
      test(
        (type) =>
          `${not()}IN (${[value(type), ...dice.some('member', 3, 60, () => value(type))].join(', ')})`,
      ),
    ],
    [2, test((type) => `${not()}BETWEEN ${value(type)} AND ${value(type)}`)],
    [
      1,
      test(
        (type) => `${same} ${dice.chance(50) ? value(type) : expression(making, scope, type, 0)}`,
      ),
    ],
    [
      1,
      () =>
        `${expression(making, scope, 'word', 1)} ${not()}LIKE '${dice.pick(['%m%', 'b%', '_'])}'`,
    ],
    [depth > 0 && 6, () => `(${inner()} AND ${inner()})`],
    [depth > 0 && 4, () => `(${inner()} OR ${inner()})`],
    [depth > 0 && 2, () => `(NOT (${inner()}))`],
    [depth > 0 && 1, () => `(${inner()}) IS ${not()}${dice.pick(['TRUE', 'FALSE'])}`],
    [
      nests && 3,
      () => `${not()}EXISTS (${making.query(enclosing(scope), { place: 'exists' }).sql})`,
    ],
    [nests && 3, test((type) => `${not()}IN (${list(type)})`, false)],
    [nests && 1, () => `${pair()} ${not()}IN (${list('int', 'int')})`],
    [
      nests && 2,
      test((type) => `${compare()} ${dice.pick(['ANY', 'ALL'])} (${list(type)})`, false),
    ],
    [nests && 2, test((type) => `${compare()} ${scalar(making, scope, type)}`, false)],
  );
}

/** Equates a column of each side, if they have two of one type. */
export function link(
  making: Making,
  left: readonly Value[],
  right: readonly Value[],
): string | undefined {
  const { dice } = making;
  return dice.part('link', () => {
    const keys = (values: readonly Value[]): Value[] => values.filter(({ name }) => name === 'k');
    const onKeys = !dice.chance(55) && keys(left).length > 0 && keys(right).length > 0;
    const matched = left.filter(({ type }) => right.some((it) => it.type === type));
    const a = columnOf(making, onKeys ? keys(left) : matched);
    const b = a && columnOf(making, onKeys ? keys(right) : right, a.type);
    return a && b && (dice.chance(50) ? `${b.sql} = ${a.sql}` : `${a.sql} = ${b.sql}`);
  });
}
