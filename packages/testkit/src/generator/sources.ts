import { link } from './predicates.ts';
import { tables, views, type Column, type Relation } from './schema.ts';
import { enclosing, qualified, type Making, type Scope, type Value } from './scope.ts';

/** Some or all of a FROM clause. */
export interface Source {
  readonly sql: string;
  /** Every column, by its qualified name. */
  readonly values: readonly Value[];
  /** What `*` stands for. */
  readonly starred: readonly Column[];
  readonly rows: number;
  /** Tells its rows apart, where anything does. */
  readonly identity: readonly string[] | undefined;
  readonly joined?: boolean;
}

/** Larger products are joined on an equality, to keep each query quick. */
const largestProduct = 300;
const favourites = [...tables.slice(0, 2), ...tables.slice(0, 3), ...tables];

export function from(making: Making, scope: Scope): Source {
  const first = source(making, scope, 2);
  const second = making.dice.maybe('comma', 8, () =>
    making.tablesLeft > 0 && first.rows < 30 ? leaf(making, scope) : undefined,
  );
  return second ? product(first, second, `${first.sql}, ${second.sql}`) : first;
}

/** Its columns, each marked if its name alone would do. */
export function valuesOf({ values }: Source): Value[] {
  return values.map((it) => ({
    ...it,
    unique: values.filter(({ name }) => name === it.name).length === 1,
  }));
}

function source(making: Making, scope: Scope, depth: number): Source {
  return making.dice.oneOf(
    'source',
    [5, () => leaf(making, scope)],
    [depth > 0 && making.tablesLeft > 1 && 2 * depth, () => join(making, scope, depth)],
  );
}

function leaf(making: Making, scope: Scope): Source {
  const { dice, flavour } = making;
  function named(relations: readonly Relation[]): Source {
    making.tablesLeft--;
    const relation = dice.pick(relations);
    return aliased(making, relation);
  }
  // MariaDB's derived tables cannot see outer queries.
  const around = flavour === 'mariadb' ? { ...scope, outer: [] } : scope;
  return dice.oneOf(
    'table',
    [16, () => named(favourites)],
    [1, () => named(views)],
    [scope.commonTables.length > 0 && 16, () => named(scope.commonTables)],
    [making.tablesLeft > 0 && 4, () => derived(making, around, '')],
  );
}

function derived(making: Making, scope: Scope, keyword: string): Source {
  const { sql, columns, rows } = making.query(scope, { place: 'table' });
  return aliased(making, { name: `${keyword}(${sql})`, columns, rows });
}

function aliased(making: Making, { name, columns, rows, keyed }: Relation): Source {
  const alias = making.alias();
  return {
    sql: `${name} ${making.dice.pick(['', 'AS '])}${alias}`,
    values: columns.map((it) => ({ ...it, sql: `${alias}.${it.name}` })),
    starred: columns,
    rows,
    identity: keyed ? [`${alias}.id`] : undefined,
  };
}

function product(left: Source, right: Source, sql: string): Source {
  return {
    sql,
    values: [...left.values, ...right.values],
    starred: [...left.starred, ...right.starred],
    rows: Math.max(left.rows, 1) * Math.max(right.rows, 1),
    identity: left.identity && right.identity && [...left.identity, ...right.identity],
    joined: true,
  };
}

function join(making: Making, scope: Scope, depth: number): Source {
  const { dice, flavour } = making;
  making.tablesLeft--;
  const left = source(making, scope, depth - 1);
  making.tablesLeft++;
  const lateral = flavour !== 'mariadb' && dice.chance(8);
  const right = lateral
    ? derived(making, enclosing({ ...scope, own: left.values }), 'LATERAL ')
    : source(making, scope, depth - 1);
  const kinds = ['JOIN', 'LEFT JOIN', 'JOIN', 'LEFT JOIN'];
  if (!lateral) kinds.push('RIGHT JOIN', flavour === 'postgresql' ? 'FULL JOIN' : 'RIGHT JOIN');
  const kind = dice.pick(kinds);
  const both = product(left, right, '');
  const written = (keyword: string, condition = ''): string =>
    `${left.sql} ${keyword} ${right.joined ? `(${right.sql})` : right.sql}${condition}`;
  const matched = { ...both, rows: Math.max(left.rows, right.rows, both.rows / 6) };
  const condition = (): string => making.predicate({ ...scope, own: qualified(both.values) }, 1);

  function on(): Source {
    const equal = link(making, left.values, right.values) ?? '1 = 1';
    const more = dice.some(
      'on',
      2,
      22,
      () => (dice.chance(20) && link(making, left.values, right.values)) || condition(),
    );
    return { ...matched, sql: written(kind, ` ON ${[equal, ...more].join(' AND ')}`) };
  }
  const count = ({ starred }: Source, name: string): number =>
    starred.filter((it) => it.name === name).length;
  const shared = left.starred.filter(
    ({ name, type }) =>
      type !== 'spelling' &&
      count(left, name) === 1 &&
      count(right, name) === 1 &&
      right.starred.some((it) => it.name === name && it.type === type),
  );
  function using(): Source {
    const column = dice.pick([...shared, ...shared.filter(({ name }) => name === 'k')]);
    const starred = [column, ...both.starred.filter(({ name }) => name !== column.name)];
    return { ...matched, starred, sql: written(kind, ` USING (${column.name})`) };
  }
  const small = both.rows <= largestProduct;
  return dice.oneOf(
    'condition',
    [12, on],
    [shared.length > 0 && 3, using],
    [
      small && 1,
      () => ({ ...both, sql: written('CROSS JOIN', flavour === 'postgresql' ? '' : ' ON 1 = 1') }),
    ],
    [
      small && kind !== 'FULL JOIN' && 2,
      () => ({ ...both, sql: written(kind, ` ON ${condition()}`) }),
    ],
  );
}

/** The columns that USING has merged, which only their bare names mean. */
export function mergedOf({ starred, values }: Source): Value[] {
  const count = (columns: readonly { name?: string | undefined }[], name: string): number =>
    columns.filter((it) => it.name === name).length;
  return starred
    .filter(({ name }) => count(starred, name) === 1 && count(values, name) > 1)
    .map(({ name, type }) => ({ sql: name, type }));
}
