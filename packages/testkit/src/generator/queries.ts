import type { Dice } from './dice.ts';
import { limit, orderBy, sortChance } from './ordering.ts';
import { predicate } from './predicates.ts';
import { tables, type Flavour, type Relation } from './schema.ts';
import { shownTypes, type Making, type Query, type Scope, type Wanted } from './scope.ts';
import { select } from './selects.ts';

export interface GeneratedQuery {
  readonly sql: string;
  /** Set if it is to be prepared. */
  readonly params: readonly (string | number)[] | undefined;
}

const mostTables = 5;

/**
 * A query over the generated fixture that has only one right answer. Both MySQL servers misjudge some set
 * operations in subqueries, and DISTINCT aggregates over no rows. So `carefully` says the same with each of
 * the former in a derived table, and with the value of the latter spelled out.
 */
export function generateQuery(dice: Dice, flavour: Flavour, carefully = false): GeneratedQuery {
  const prepared = dice.chance(30);
  const values: (string | number)[] = [];
  let aliases = 0;
  const making: Making = {
    dice,
    flavour,
    carefully,
    tablesLeft: mostTables,
    alias: () => `a${++aliases}`,
    parameter: (sql, value) => (dice.chance(60) && prepared ? `$${values.push(value) - 1}` : sql),
    query: (scope, wanted) => query(making, scope, wanted),
    predicate: (scope, depth) => predicate(making, scope, depth),
  };
  const { sql } = making.query({ own: [], outer: [], commonTables: [] }, { place: 'top' });
  // Clauses are not made in the order in which they are written.
  const params: (string | number)[] = [];
  const numbered = sql.replace(/\$(\d+)/g, (_, at: string) => {
    params.push(values[Number(at)] ?? '');
    return flavour === 'postgresql' ? `$${params.length}` : '?';
  });
  return { sql: numbered, params: prepared ? params : undefined };
}

function query(making: Making, scope: Scope, wanted: Wanted): Query {
  const roomy = making.tablesLeft > 1;
  const outermost = wanted.place === 'top';
  return making.dice.oneOf(
    'query',
    [24, () => select(making, scope, wanted)],
    [roomy && 2, () => setOperation(making, scope, wanted)],
    [
      roomy && wanted.place !== 'operand' && (outermost ? 3 : 1),
      () => withClause(making, scope, wanted),
    ],
  );
}

function setOperation(making: Making, scope: Scope, wanted: Wanted): Query {
  const { dice } = making;
  const types = wanted.types ?? [
    dice.pick(shownTypes),
    ...dice.some('type', 1, 50, () => dice.pick(shownTypes)),
  ];
  const operator = dice.pick([
    'UNION ALL',
    'UNION',
    'UNION ALL',
    'UNION',
    'INTERSECT',
    'EXCEPT',
    'INTERSECT ALL',
    'EXCEPT ALL',
  ]);
  // MySQL carries these operations' counts over from one outer row to the next.
  const seen = making.flavour === 'mysql' && !operator.startsWith('UNION') ? [] : scope.outer;
  function side(): Query {
    const made = select(making, { ...scope, outer: seen }, { place: 'operand', types });
    return /LIMIT|OFFSET|ORDER/.test(made.sql) ? { ...made, sql: `(${made.sql})` } : made;
  }
  const [left, right] = [side(), side()];
  const tail = dice.maybe(
    'sorted',
    sortChance(making, wanted),
    () => orderBy(making, [], left.columns, true) + limit(making, wanted),
  );
  const sql = `${left.sql} ${operator} ${right.sql}${tail ?? ''}`;
  const encloses = making.carefully && (wanted.place === 'list' || wanted.place === 'scalar');
  return {
    ...left,
    sql: encloses ? `SELECT * FROM (${sql}) AS whole` : sql,
    rows: left.rows + right.rows,
  };
}

function withClause(making: Making, scope: Scope, wanted: Wanted): Query {
  const { dice } = making;
  const name = making.alias().replace('a', 'w');
  function ordinary(): Relation & { declaration: string } {
    const { sql, columns, rows } = making.query({ ...scope, outer: [] }, { place: 'table' });
    return { name, columns, rows, declaration: `${name} AS (${sql})` };
  }
  function recursive(): Relation & { declaration: string } {
    const numbered = tables.filter(
      ({ columns, rows }) => rows < 20 && columns.some((it) => it.name === 'n'),
    );
    const [first, next] = [dice.pick(numbered).name, dice.pick(numbered).name];
    const start = `SELECT n, 0 FROM ${first} WHERE id < ${2 + dice.roll(4)}`;
    const step = `SELECT e.n, r.k + 1 FROM ${name} r JOIN ${next} e ON e.${dice.pick(['k', 'id'])} = r.n WHERE r.k < 2`;
    const columns = ['n', 'k'].map((it) => ({ name: it, type: 'int' as const }));
    const declaration = `RECURSIVE ${name} (n, k) AS (${start} ${dice.pick(['UNION ALL', 'UNION'])} ${step})`;
    return { name, columns, rows: 20, declaration };
  }
  const common = dice.oneOf('common table', [5, ordinary], [1, recursive]);
  const body = select(making, { ...scope, commonTables: [...scope.commonTables, common] }, wanted);
  return { ...body, sql: `WITH ${common.declaration} ${body.sql}` };
}
