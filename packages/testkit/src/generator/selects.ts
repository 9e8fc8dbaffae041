import { aggregate, expression, over, windowCall } from './expressions.ts';
import { direction, limit, orderBy, sortChance } from './ordering.ts';
import { link } from './predicates.ts';
import type { Column, Type } from './schema.ts';
import { clause, columnOf, qualified, shownTypes } from './scope.ts';
import type { Making, Query, Scope, Value, Wanted } from './scope.ts';
import { from, mergedOf, valuesOf, type Source } from './sources.ts';

/** A SELECT as far as its WHERE. */
interface Rows {
  readonly source: Source;
  readonly scope: Scope;
  readonly sql: string;
}

export function select(making: Making, around: Scope, wanted: Wanted): Query {
  const { dice } = making;
  const source = from(making, around);
  const scope = { ...around, own: valuesOf(source) };
  const conditions = [
    dice.maybe('correlation', 65, () => link(making, scope.own, scope.outer)),
    ...dice.some('where', 2, 35, () => making.predicate(scope)),
    dice.maybe('merged', 30, () => {
      const own = mergedOf(source);
      return own.length > 0 ? making.predicate({ ...scope, own, simple: true }, 0) : undefined;
    }),
  ].filter((it) => it !== undefined);
  const rows = {
    source,
    scope,
    sql: `FROM ${source.sql}${clause('WHERE', conditions.join(' AND ') || undefined)}`,
  };
  // MySQL fails with a duplicate key when it groups a derived table again for another outer row.
  const mayGroup =
    making.flavour !== 'mysql' || wanted.place !== 'table' || around.outer.length === 0;
  const mayStar = !wanted.types && (wanted.place !== 'table' || hasUniqueNames(source.starred));
  return dice.oneOf(
    'select',
    [10, () => plain(making, rows, wanted)],
    [wanted.place === 'scalar' ? 16 : 3, () => grouped(making, rows, wanted, 0)],
    [mayGroup && 6, () => grouped(making, rows, wanted, 2)],
    [mayStar && 3, () => starred(making, rows, wanted)],
  );
}

/** Under IN or ANY, where a set's operand may be, MySQL takes no window and MariaDB gets it wrong. */
function mayWindow({ flavour }: Making, { place }: Wanted): boolean {
  return !['list', 'operand'].includes(place) || flavour === 'postgresql';
}

/** MariaDB misapplies a scalar subquery's OFFSET to a DISTINCT constant. */
function mayDistinct({ flavour }: Making, { place }: Wanted): boolean {
  return place !== 'scalar' || flavour !== 'mariadb';
}

/** MariaDB loses the name of an item that is an outer query's grouping column. */
function mayName({ flavour }: Making, { outer }: Scope): boolean {
  return outer.length === 0 || flavour !== 'mariadb';
}

function hasUniqueNames(columns: readonly Column[]): boolean {
  return new Set(columns.map(({ name }) => name)).size === columns.length;
}

function typesOf({ dice }: Making, { types }: Wanted, values: readonly Value[]): readonly Type[] {
  const present = shownTypes.filter(
    (type) => type === 'int' || values.some((it) => it.type === type),
  );
  const type = (): Type => dice.pick(present);
  return types ?? [dice.part('first type', type), ...dice.some('type', 3, 45, type)];
}

/** Names that tables have too, so that an alias often hides a column. */
function named({ dice }: Making, items: readonly Value[]): { list: string; columns: Column[] } {
  const columns: Column[] = [];
  const written = items.map(({ sql, type }, at) =>
    dice.part('name', () => {
      const own = /^(?:\w+\.)?([a-z]+\d?)$/.exec(sql)?.[1];
      const wish =
        own && !dice.chance(30) ? own : dice.pick([`c${at}`, type === 'int' ? 'k' : 'w', 'n']);
      let name = wish;
      while (columns.some((it) => it.name === name)) name += 'x';
      columns.push({ name, type });
      return name === own ? sql : `${sql} AS ${name}`;
    }),
  );
  return { list: written.join(', '), columns };
}

function plain(making: Making, { source, scope, sql }: Rows, wanted: Wanted): Query {
  const { dice, flavour } = making;
  const own = qualified(scope.own);
  const merged = mergedOf(source);
  const items = typesOf(making, wanted, own).map((type) => ({
    type,
    sql: dice.oneOf(
      'item',
      [12, () => expression(making, scope, type)],
      [
        mayWindow(making, wanted) && 1,
        () => windowCall(making, { ...scope, own }, type, source.identity),
      ],
      [merged.some((it) => it.type === type) && 4, () => columnOf(making, merged, type)?.sql ?? ''],
    ),
  }));
  const { list, columns } = named(making, items);
  const term = (): string => over(making, own, dice.pick(own).type);
  const ordered = (leading: () => string[]): string =>
    dice.maybe(
      'sorted',
      sortChance(making, wanted),
      () => orderBy(making, leading(), columns, mayName(making, scope)) + limit(making, wanted),
    ) ?? '';
  function distinctOn(): string {
    const key = term();
    const page = wanted.place === 'scalar' || dice.chance(30) ? limit(making, wanted) : '';
    return `SELECT DISTINCT ON (${key}) ${list} ${sql}${orderBy(making, [key], columns, true)}${page}`;
  }
  const text = dice.oneOf(
    'repeats',
    [
      12,
      () =>
        `SELECT ${list} ${sql}${ordered(() => dice.some('term', 2, 30, () => term() + direction(making)))}`,
    ],
    [mayDistinct(making, wanted) && 3, () => `SELECT DISTINCT ${list} ${sql}${ordered(() => [])}`],
    [flavour === 'postgresql' && 1, distinctOn],
  );
  return { sql: text, columns, rows: source.rows };
}

function starred(making: Making, { source, scope, sql }: Rows, wanted: Wanted): Query {
  const { dice } = making;
  const [owner] = dice.pick(source.values).sql.split('.');
  const owned = source.values.filter((it) => it.sql.startsWith(`${owner}.`));
  const [star, columns] = dice.chance(40)
    ? [`${owner}.*`, owned.map(({ name = '', type }) => ({ name, type }))]
    : ['*', source.starred];
  const leading = (): string[] =>
    dice.some('term', 1, 40, () => dice.pick(scope.own).sql + direction(making));
  // A table's `id` comes with its spelling, and so settles ties between those.
  const tail = dice.maybe(
    'sorted',
    sortChance(making, wanted),
    () => orderBy(making, leading(), columns, false) + limit(making, wanted),
  );
  return { sql: `SELECT ${star} ${sql}${tail ?? ''}`, columns, rows: source.rows };
}

function grouped(
  making: Making,
  { source, scope, sql }: Rows,
  wanted: Wanted,
  most: number,
): Query {
  const { dice, flavour } = making;
  const rows = qualified(scope.own);
  const key = (): Value => {
    const { type } = dice.pick(rows);
    return { type, sql: over(making, rows, type) };
  };
  const keys =
    most > 0 ? [dice.part('first key', key), ...dice.some('key', most - 1, 35, key)] : [];
  // MySQL knows only of columns that they are the same throughout a group.
  const own = rows.filter(
    (it) => it.type !== 'spelling' && keys.some((other) => other.sql === it.sql),
  );
  const rollup =
    keys.length > 0 && dice.chance(12) && (flavour === 'postgresql' || own.length === keys.length);
  const groups: Scope = {
    ...scope,
    own,
    ungrouped: rows,
    simple: rollup && flavour !== 'postgresql',
  };
  const items = typesOf(making, wanted, rows).map((type, at) => ({
    type,
    sql: dice.oneOf(
      'grouped item',
      [
        keys.some((it) => it.type === type) && (at === 0 ? 24 : 4),
        () => columnOf(making, keys, type)?.sql ?? '',
      ],
      [12, () => expression(making, groups, type)],
      [
        keys.length > 0 && !rollup && mayWindow(making, wanted) && 1,
        () => windowCall(making, groups, type, undefined),
      ],
      [
        wanted.place === 'top' && type === 'decimal' && 4,
        () => `avg(${over(making, rows, dice.pick(['int', 'decimal']))})`,
      ],
    ),
  }));
  // Without keys, only an aggregate makes it a group.
  if (keys.length === 0 && items[0]) items[0].sql = aggregated(making, rows, items[0]);
  const { list, columns } = named(making, items);
  const terms = keys.map(({ sql: text }) => {
    const at = items.findIndex((it) => it.sql === text);
    const alias = columns[at]?.name;
    if (alias === undefined || rollup) return text;
    return dice.pick([
      text,
      String(at + 1),
      rows.some(({ name }) => name === alias) ? text : alias,
    ]);
  });
  const sets =
    flavour === 'postgresql'
      ? `${dice.pick(['ROLLUP', 'CUBE', 'GROUPING SETS'])} (${terms.join(', ')})`
      : `${terms.join(', ')} WITH ROLLUP`;
  const groupBy = clause('GROUP BY', ...(rollup ? [sets] : terms));
  // Beside a window, MariaDB misjudges a subquery in HAVING.
  const simple = groups.simple === true || (flavour === 'mariadb' && list.includes(' OVER '));
  const having = clause(
    'HAVING',
    dice.maybe('having', 30, () => making.predicate({ ...groups, simple }, 1)),
  );
  const hasAverage = items.some((it) => it.sql.startsWith('avg'));
  const distinct = !rollup && !hasAverage && mayDistinct(making, wanted) && dice.chance(8);
  const leading = (): string[] =>
    distinct ? [] : dice.some('term', 1, 30, () => `count(*)${direction(making)}`);
  const single = wanted.place === 'scalar' && keys.length === 0;
  const tail = dice.maybe(
    'sorted',
    single ? 0 : sortChance(making, wanted),
    () => orderBy(making, leading(), columns, mayName(making, scope)) + limit(making, wanted),
  );
  const body = `SELECT ${distinct ? 'DISTINCT ' : ''}${list} ${sql}${groupBy}${having}`;
  // MariaDB cannot sort a ROLLUP.
  const sortable =
    rollup && tail && flavour === 'mariadb' ? `SELECT * FROM (${body}) ${making.alias()}` : body;
  return {
    sql: sortable + (tail ?? ''),
    columns,
    rows: keys.length > 0 ? Math.min(source.rows, 20) : 1,
  };
}

function aggregated(making: Making, rows: readonly Value[], { sql, type }: Value): string {
  return /^\(*(count|sum|min|max|avg)\(/.test(sql) ? sql : aggregate(making, rows, type);
}
