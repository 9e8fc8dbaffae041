import type { Dice } from './dice.ts';
import { literal, samples, type Column, type Flavour, type Relation, type Type } from './schema.ts';

export interface Value {
  readonly sql: string;
  readonly type: Type;
  /** Set for a column. */
  readonly name?: string | undefined;
  /** Its name alone would mean the same. */
  readonly unique?: boolean;
}

/** What an expression may use. */
export interface Scope {
  readonly own: readonly Value[];
  readonly outer: readonly Value[];
  readonly commonTables: readonly Relation[];
  /** Set after grouping, to the rows that aggregates read. */
  readonly ungrouped?: readonly Value[];
  /** No subqueries or parameters. */
  readonly simple?: boolean;
}

export interface Wanted {
  /** Any, unless given. */
  readonly types?: readonly Type[];
  readonly place: 'top' | 'table' | 'scalar' | 'list' | 'exists' | 'operand';
}

export interface Query {
  readonly sql: string;
  readonly columns: readonly Column[];
  readonly rows: number;
}

/** The state of one query in the making. */
export interface Making {
  readonly dice: Dice;
  readonly flavour: Flavour;
  readonly carefully: boolean;
  /** How many more tables it may read. */
  tablesLeft: number;
  alias(): string;
  /** A literal, or a parameter in its place. */
  parameter(sql: string, value: string | number): string;
  query(scope: Scope, wanted: Wanted): Query;
  predicate(scope: Scope, depth?: number): string;
}

export const shownTypes: readonly Type[] = [
  'int',
  'int',
  'int',
  'int',
  'word',
  'word',
  'decimal',
  'date',
];

/** The scope around a subquery. */
export function enclosing({ own, outer, commonTables }: Scope): Scope {
  return { own: [], outer: qualified([...own, ...outer]), commonTables };
}

/** For where a bare name could be taken for something else. */
export function qualified(values: readonly Value[]): Value[] {
  return values.map((it) => ({ ...it, unique: false }));
}

export function constant({ dice }: Making, type: Type): string {
  return literal(type, dice.pick(samples[type]));
}

/** A constant or parameter to compare something with. */
export function operand(making: Making, scope: Scope, type: Type): string {
  const { dice } = making;
  return dice.part('operand', () => {
    const text = dice.pick(samples[type]);
    if (dice.chance(4)) return 'NULL';
    if (type === 'int' && dice.chance(6)) return dice.pick([`'${text}'`, `${text}.0`, `${text}.5`]);
    const sql = literal(type, text);
    return scope.simple ? sql : making.parameter(sql, type === 'int' ? Number(text) : text);
  });
}

/** Unset if there is none of that type. The likely sharding key comes up most. */
export function columnOf(
  { dice }: Making,
  values: readonly Value[],
  type?: Type,
): Value | undefined {
  const fitting = values.filter((it) => type === undefined || it.type === type);
  if (fitting.length === 0) return undefined;
  return dice.part('column', () => {
    const value = dice.pick([...fitting, ...fitting.filter(({ name }) => name === 'k')]);
    return value.unique && value.name && dice.chance(30) ? { ...value, sql: value.name } : value;
  });
}

/** ` WHERE a`, or nothing if there is no such part. */
export function clause(keyword: string, ...parts: readonly (string | undefined)[]): string {
  const present = parts.filter((it) => it !== undefined);
  return present.length > 0 ? ` ${keyword} ${present.join(', ')}` : '';
}
