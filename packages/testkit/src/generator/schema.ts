import type { MysqlFlavour } from '../mysql-binaries.ts';
import { Dice } from './dice.ts';

export type Flavour = 'postgresql' | MysqlFlavour;

/**
 * Equal values of each type have one text, except for a `spelling`, where collations equate some.
 * So a spelling is compared, sorted and grouped by, but nothing chooses one to show.
 */
export type Type = 'int' | 'decimal' | 'word' | 'date' | 'spelling';

export interface Column {
  readonly name: string;
  readonly type: Type;
}

export interface Relation {
  readonly name: string;
  readonly columns: readonly Column[];
  /** About how many it has. */
  readonly rows: number;
  /** Its `id` tells its rows apart. */
  readonly keyed?: boolean;
}

export const samples: Readonly<Record<Type, readonly string[]>> = {
  int: ['1', '2', '3', '1', '2', '0', '5', '7', '-1', '4'],
  decimal: ['1.00', '2.50', '-3.33', '0.00', '7.00', '999.99'],
  word: ['amy', 'Bob', 'émile', 'Zed', '', "it's", '𝒳oe', '7'],
  date: ['2024-01-31', '2024-02-29', '2023-12-01', '1999-02-28'],
  spelling: ['bob', 'Bob ', 'BOB', 'é', 'E', 'ß', 'ss', ' ', ''],
};

export function literal(type: Type, text: string): string {
  if (type === 'int' || type === 'decimal') return text;
  const quoted = `'${text.replaceAll("'", "''")}'`;
  return type === 'date' ? `CAST(${quoted} AS date)` : quoted;
}

const types = {
  id: 'int',
  k: 'int',
  n: 'int',
  d: 'decimal',
  w: 'word',
  t: 'date',
  s: 'spelling',
} as const;
type Name = keyof typeof types;
const columns = (...names: Name[]): Column[] => names.map((name) => ({ name, type: types[name] }));
const all = columns('id', 'k', 'n', 'd', 'w', 't', 's');
const table = (name: string, rows: number, own = all): Relation => ({
  name,
  columns: own,
  rows,
  keyed: true,
});

export const tables: readonly Relation[] = [
  table('t_left', 14),
  table('t_right', 11, columns('id', 'k', 'n', 'w', 'd', 's')),
  table('t_keyed', 60),
  table('t_sparse', 2, columns('k', 'id', 'n')),
  table('t_empty', 0, columns('id', 'k', 'w')),
  table('t_worded', 9, columns('id', 'w', 'k', 'n')),
  table('t_copied', 5, columns('id', 'k', 'w', 's')),
  table('t_plain', 6, columns('id', 'k', 'n', 'd', 't')),
];

/** The column to shard each table by. `t_left` and `t_right` may be bound, and `t_copied` broadcast. */
export const generatedKeys = {
  t_left: 'k',
  t_right: 'k',
  t_keyed: 'id',
  t_sparse: 'k',
  t_empty: 'k',
  t_worded: 'w',
} as const;

export const views: readonly (Relation & {
  readonly query: string;
  readonly inTheClear?: string;
})[] = [
  {
    name: 'v_joined',
    columns: columns('id', 'k', 'n', 'w'),
    rows: 20,
    query: 'SELECT l.id, l.k, r.n, r.w FROM t_left l LEFT JOIN t_right r ON r.k = l.n',
    inTheClear:
      "SELECT l.id, l.k, r.n, concat('amy', '') AS w FROM t_plain l LEFT JOIN t_sparse r ON r.k = l.n",
  },
  {
    name: 'v_totals',
    columns: columns('k', 'n', 'd'),
    rows: 8,
    query: 'SELECT k, count(*) AS n, sum(d) AS d FROM t_keyed GROUP BY k',
  },
];

/** Words that rows have and no query has, so that finding one shows where rows' values have been. */
export const secretWords = ['zq-1', 'zq-two'];

/** The tables with the column `w`, which may be encrypted. */
export const wordedTables = tables.flatMap(({ name, columns }) =>
  columns.some((column) => column.name === 'w') ? name : [],
);

/**
 * Makes and fills the tables that generated queries read: ties, NULLs, mixed case, empty shards.
 * If `w` is to be `encrypted` it compares by bytes, holds `secretWords` too, and is in no view.
 */
export function generatedFixture(flavour: Flavour, seed: number, encrypted = false): string[] {
  const dice = Dice.seeded(`rows ${seed}`);
  const declared = {
    int: 'int',
    decimal: 'decimal(7, 2)',
    word: 'varchar(8)',
    date: 'date',
    spelling: 'varchar(8)',
  };
  function declare({ name: owner }: Relation, { name, type }: Column): string {
    if (name === 'id')
      return `id int ${owner === 't_keyed' || owner === 't_plain' ? 'PRIMARY KEY' : 'NOT NULL'}`;
    if (name === 'k' && owner === 't_right') return 'k bigint';
    if (name === 'w' && encrypted && flavour !== 'postgresql')
      return `w ${declared.word} COLLATE utf8mb4_${flavour === 'mysql' ? '0900' : 'nopad'}_bin`;
    const bytewise = name === 'w' && owner === 't_worded' && flavour !== 'postgresql';
    return `${name} ${declared[type]}${bytewise ? ' COLLATE utf8mb4_bin' : ''}`;
  }
  const choices = (type: Type): readonly string[] =>
    encrypted && type === 'word' ? [...samples.word, ...secretWords] : samples[type];
  const value = ({ type }: Column): string =>
    dice.chance(15) ? 'NULL' : literal(type === 'date' ? 'word' : type, dice.pick(choices(type)));
  return [
    ...tables.flatMap((it) => {
      const rows = Array.from({ length: it.rows }, (_, at) =>
        it.columns.map((column) => (column.name === 'id' ? at + 1 : value(column))).join(', '),
      );
      return [
        `CREATE TABLE ${it.name} (${it.columns.map((column) => declare(it, column)).join(', ')})`,
        ...(rows.length > 0 ? [`INSERT INTO ${it.name} VALUES (${rows.join('), (')})`] : []),
      ];
    }),
    ...views.map(
      ({ name, query, inTheClear }) =>
        `CREATE VIEW ${name} AS ${(encrypted ? inTheClear : undefined) ?? query}`,
    ),
  ];
}
