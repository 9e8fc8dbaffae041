import type { Locking } from '@shardloom/ast';
import type { BoundColumn, BoundTable, Carrier, Condition, TextRow } from '@shardloom/spi';
import type { Fact } from './facts.ts';
import type { Spell } from './filters.ts';
import { baseOf, type Survey } from './survey.ts';
import { clause, type Edit } from './text.ts';

/** A query whose rows come from the shards, and take the place of some of the statement's FROM. */
export interface Fragment {
  readonly from: string;
  readonly where: readonly string[];
  /** The clauses after WHERE. */
  readonly tail: string;
  /** Its GROUP BY and HAVING, where the units drop groups, and may leave far fewer than it reads rows. */
  readonly chosenGroups?: string | undefined;
  readonly columns: readonly FragmentColumn[];
  readonly inlets: readonly Inlet[];
  /** Set for a fragment of one table under a name of our own, which can be written inside another. */
  readonly table: BoundTable | undefined;
  /** It is sure to be short. */
  readonly few: boolean;
  readonly locks: boolean;
  /** Unset for a table that stays where it is, and is read only to tell others which keys matter. */
  readonly stage: ((rows: readonly TextRow[]) => Edit[]) | undefined;
}

export interface FragmentColumn {
  readonly sql: string;
  readonly carrier: Carrier;
  /** The table's column whose values it has. */
  readonly base?: BoundColumn | undefined;
}

/** Only the rows matter in which `sql` equals some value of another table's column. */
export interface Inlet {
  readonly sql: string;
  readonly source: BoundColumn;
  /** An index starts with its column. */
  readonly indexed: boolean;
  /** No two of its table's rows have one value. */
  readonly unique: boolean;
  literal(cell: string): string;
}

export function selectOf(
  { columns, from, where, tail }: Fragment,
  more: readonly string[],
  prefix: string,
): string {
  const items = columns.map(({ sql, carrier }, at) => `${carrier.fetch(sql)} AS ${prefix}c${at}`);
  return `SELECT ${items.join(', ') || '1'} FROM ${from}${clause('WHERE', [...where, ...more], ' AND ')}${tail}`;
}

export function carrierOf(
  { staging }: Survey,
  column: BoundColumn | undefined,
): Carrier | undefined {
  const declared = baseOf(column)?.base?.column;
  return declared && staging.carrier(declared);
}

export function inletsOf(survey: Survey, facts: readonly Fact[], spell: Spell): Inlet[] {
  return facts.flatMap((fact) => {
    if (fact.kind !== 'link') return [];
    const [sql, source] = [spell(fact.target), baseOf(fact.source)];
    const [keys, theirs] = [fact.target, source].map((column) => carrierOf(survey, column)?.keys);
    if (sql === undefined || !source || !keys || keys.family !== theirs?.family) return [];
    const own = baseOf(fact.target)?.base;
    const indexes = own?.table.table.parts.filter((it) => it.leading === own.column.name) ?? [];
    const unique = indexes.some((it) => it.unique?.total && it.unique.columns.length === 1);
    return {
      sql,
      source,
      indexed: indexes.length > 0,
      unique,
      literal: (cell: string) => keys.literal(cell),
    };
  });
}

/** The locking clauses for a fragment, in which the tables that they name may have other names. */
export function lockClause(survey: Survey, locks: readonly Locking[], named: boolean): string {
  const { statement, staging, write } = survey;
  const clauses = locks.map((lock) =>
    named || lock.of.length === 0
      ? write(lock)
      : `FOR ${lock.strength} ${lock.wait === 'wait' ? '' : lock.wait}`.trim().toUpperCase(),
  );
  const feedsWrite = statement.tables.some(({ written }) => written);
  const lock = clauses.join(' ') || (feedsWrite ? staging.writeInputLock : undefined);
  return lock ? ` ${lock}` : '';
}

/** Whether its conditions leave a table no more rows than they list values of a unique key. */
export function isPinpointed(table: BoundTable): boolean {
  const listed = (condition: Condition): (string | undefined)[] => {
    if (condition.kind === 'and') return condition.parts.flatMap(listed);
    return condition.kind === 'in' ? [condition.column.base?.column.name] : [];
  };
  const names = listed(table.condition());
  return table.table.parts.some(
    ({ unique }) => unique?.total === true && unique.columns.every((name) => names.includes(name)),
  );
}
