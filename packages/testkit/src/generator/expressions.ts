import type { Type } from './schema.ts';
import {
  clause,
  columnOf,
  constant,
  enclosing,
  type Making,
  type Scope,
  type Value,
} from './scope.ts';

export function expression(making: Making, scope: Scope, type: Type, depth = 2): string {
  const { dice } = making;
  const inner = (of = type): string => expression(making, scope, of, depth - 1);
  const column = (values: readonly Value[]): string =>
    columnOf(making, values, type)?.sql ?? constant(making, type);
  const deep = depth > 0 && type !== 'spelling';
  const { ungrouped } = scope;
  return dice.oneOf(
    `${type} value`,
    [ungrouped ? 8 : 24, () => column(scope.own)],
    [
      ungrouped !== undefined && type !== 'spelling' && 24,
      () => aggregate(making, ungrouped ?? [], type),
    ],
    [scope.outer.length > 0 && 2, () => column(scope.outer)],
    [
      deep && 2,
      () => `coalesce(${inner()}, ${dice.chance(50) ? inner() : constant(making, type)})`,
    ],
    [deep && 1, () => `nullif(${inner()}, ${constant(making, type)})`],
    [
      deep && 1,
      () =>
        `CASE WHEN ${making.predicate(scope, 0)} THEN ${inner()}${clause('ELSE', dice.maybe('else', 70, inner))} END`,
    ],
    [deep && 4, () => computed(making, type, inner)],
    [deep && !scope.simple && making.tablesLeft > 0 && 2, () => scalar(making, scope, type)],
  );
}

export function scalar(making: Making, scope: Scope, type: Type): string {
  return `(${making.query(enclosing(scope), { place: 'scalar', types: [type] }).sql})`;
}

function computed({ dice }: Making, type: Type, inner: (type?: Type) => string): string {
  const forms: Record<Type, (() => string)[]> = {
    int: [
      () => `(${inner()} ${dice.pick(['+', '-', '*'])} ${dice.chance(50) ? inner() : 1})`,
      () => `(${inner()} % ${2 + dice.roll(2)})`,
      () => `abs(${inner()})`,
      () => `char_length(${inner('word')})`,
    ],
    decimal: [() => `(${inner()} + ${inner('int')})`, () => `round(${inner()} / 3, 2)`],
    word: [() => `concat(${inner()}, '-')`, () => `left(${inner()}, 1)`],
    date: [() => `greatest(${inner()}, ${inner()})`],
    spelling: [inner],
  };
  return dice.pick(forms[type])();
}

/** An expression that is sure to use one of these columns, or else the constant. */
export function over(making: Making, values: readonly Value[], type: Type): string {
  const { dice } = making;
  const column = columnOf(making, values, type);
  if (!column) return constant(making, type);
  const scope = { own: values, outer: [], commonTables: [], simple: true };
  return dice.oneOf(
    'argument',
    [10, () => column.sql],
    [type === 'int' && 2, () => `(${column.sql} ${dice.pick(['% 2', '+ 1', '* 0'])})`],
    [type === 'word' && 1, () => `left(${column.sql}, 1)`],
    [
      type !== 'spelling' && 2,
      () => `coalesce(${column.sql}, ${expression(making, scope, type, 1)})`,
    ],
    [
      type !== 'spelling' && 1,
      () => `CASE WHEN ${making.predicate(scope, 0)} THEN ${column.sql} END`,
    ],
  );
}

export function aggregate(making: Making, rows: readonly Value[], type: Type): string {
  const { dice, flavour } = making;
  const isPostgres = flavour === 'postgresql';
  const scope = { own: rows, outer: [], commonTables: [], simple: true };
  const filter = (): string =>
    (isPostgres &&
      dice.maybe('filter', 10, () => ` FILTER (WHERE ${making.predicate(scope, 0)})`)) ||
    '';
  function call(name: string, of: Type): string {
    const distinct = dice.chance(25);
    const sql = `${name}(${distinct ? 'DISTINCT ' : ''}${over(making, rows, of)})${filter()}`;
    const overNothing = name === 'count' ? '0' : 'NULL';
    return distinct && making.carefully ? `IF(count(*) = 0, ${overNothing}, ${sql})` : sql;
  }
  function joined(): string {
    const word = over(making, rows, 'word');
    return isPostgres
      ? `string_agg(${word}, ',' ORDER BY ${word})`
      : `left(group_concat(${word} ORDER BY ${word}), 40)`;
  }
  return dice.oneOf(
    `${type} aggregate`,
    [type === 'int' && 4, () => `count(*)${filter()}`],
    [4, () => call(dice.pick(['min', 'max']), type)],
    [type === 'int' && 4, () => call('count', dice.pick(rows).type)],
    [(type === 'int' || type === 'decimal') && 4, () => call('sum', type)],
    [type === 'decimal' && 3, () => `round(${call('avg', dice.pick(['int', 'decimal']))}, 2)`],
    [type === 'word' && rows.some((it) => it.type === 'word') && 1, joined],
  );
}

/** `identity` tells all the rows apart, where anything does. */
export function windowCall(
  making: Making,
  scope: Scope,
  type: Type,
  identity: readonly string[] | undefined,
): string {
  const { dice } = making;
  const { own, ungrouped } = scope;
  const term = (): string =>
    ungrouped && (own.length === 0 || dice.chance(40)) ? 'count(*)' : dice.pick(own).sql;
  const partition = clause('PARTITION BY', ...dice.some('partition', 2, 40, term));
  const order = dice.some('window order', 2, 50, () => term() + dice.pick(['', ' DESC']));
  const value = (): string => expression(making, { ...scope, outer: [], simple: true }, type, 0);
  const peers = `OVER (${partition}${clause('ORDER BY', ...order)})`;
  const total = (frame = ''): string =>
    `OVER (${partition}${clause('ORDER BY', ...order, ...(identity ?? []))}${frame})`;
  return dice.oneOf(
    'window',
    [3, () => `${dice.pick(['min', 'max'])}(${value()}) ${peers}`],
    [type === 'int' && 3, () => `${dice.pick(['count', 'sum'])}(${value()}) ${peers}`],
    [
      type === 'int' && order.length > 0 && 3,
      () => `${dice.pick(['rank', 'dense_rank'])}() ${peers}`,
    ],
    [type === 'int' && identity !== undefined && 3, () => `row_number() ${total()}`],
    [
      identity !== undefined && 2,
      () => `${dice.pick(['lag', 'lead', 'first_value'])}(${value()}) ${total()}`,
    ],
    [
      identity !== undefined && 1,
      () => `max(${value()}) ${total(' ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING')}`,
    ],
  );
}
