import type { Delete, Expression, JoinedWrite, Node, Target, Update } from '@shardloom/ast';
import { childrenOf, findAll } from '@shardloom/ast';
import type { BoundTable, Condition, TableColumn } from '@shardloom/spi';
import { assignmentsOf, columnOf, Refusal, routineOf } from '@shardloom/spi';
import { isRepeatable, nameOf, type Survey } from '../survey.ts';
import { editing, replace } from '../text.ts';
import { shardingKeyOf, uniqueKeyOf } from './identity.ts';

export type Changing = Update | Delete | JoinedWrite;

/** What an UPDATE or DELETE does to one of its tables. */
export interface Change {
  readonly bound: BoundTable;
  /** The columns that tell its rows apart, and say where they are. */
  readonly identity: readonly TableColumn[];
  /** They only say where rows are, so the write's own conditions have to find them again. */
  readonly keyless: boolean;
  /** Empty for a DELETE. */
  readonly settings: readonly Setting[];
  /** Those of them that may send a row to another shard. */
  readonly keys: readonly Setting[];
}

export interface Setting {
  readonly column: TableColumn;
  readonly value: Expression;
  /** The row's own node can work it out, and every copy would get the same. */
  readonly local: boolean;
  /** The value as a query over the old row would write it. Unset if none can. */
  readonly selected: string | undefined;
}

export function isChanging(node: Node): node is Changing {
  return node.kind === 'update' || node.kind === 'delete' || node.kind === 'joinedWrite';
}

/** Throws a `Refusal`, before anything has run, if the write cannot be made row by row. */
export function changesOf(survey: Survey, node: Changing): Change[] {
  const written = survey.statement.tables.filter((it) => it.written);
  requireSeparable(survey, node, written);
  return written.map((bound) => {
    const settings = settingsOf(survey, node, bound);
    const keys = settings.filter(({ column, value }) =>
      changesKey(survey, bound, column.name, value),
    );
    const stale = settings.find(
      ({ local, selected }) => selected === undefined && (!local || keys.length > 0),
    );
    if (stale) {
      throw new Refusal(
        `an update across shards whose value for "${stale.column.name}" uses a column that it has just set`,
        'Repeat the expression, or set that column last.',
      );
    }

    const { table } = bound;
    const hasPrimary = table.parts.some(({ primary, unique }) => primary && unique?.total);
    if (!hasPrimary && findsAgain(survey, node, { bound, settings, keys }))
      return { bound, identity: shardingKeyOf(table), keyless: true, settings, keys };
    const identity = uniqueKeyOf(table);
    if (identity) return { bound, identity, keyless: false, settings, keys };
    throw new Refusal(
      `a write that has to find the rows of "${table.name}" again, which has no primary key`,
      'Give it one, or leave out joins, subqueries and random values.',
    );
  });
}

/** Whether the write's own conditions, run again, would find just the rows that it has locked. */
function findsAgain(
  survey: Survey,
  node: Changing,
  { bound, settings, keys }: Pick<Change, 'bound' | 'settings' | 'keys'>,
): boolean {
  const { placement, columns } = bound.table;
  if (survey.held || placement.kind !== 'partitioned' || placement.hinted) return false;
  if (node.kind === 'joinedWrite' || node.from.length > 0) return false;
  const parts = childrenOf(node).filter(
    (it) => it.kind !== 'selectItem' || it.expression.kind !== 'star',
  );
  if (!parts.every((it) => isLocal(survey, it, bound))) return false;
  if (!settings.every(({ local }) => local) || !isRepeatable(survey, node)) return false;
  if (findAll(node, 'column').some((it) => !survey.statement.column(it))) return false;
  const isPlain = ({ value, selected }: Setting): boolean =>
    value.kind !== 'default' && selected === survey.write(value);
  if (keys.length > 0) return !node.limit && keys.every(isPlain);
  // Each value of the sharding key has to lead to one shard.
  const routes = columns.every(
    ({ name, type }) => type.family !== undefined || !placement.keys.includes(name.toLowerCase()),
  );
  return node.limit !== undefined && routes && !(node.orderBy?.length && node.returning.length);
}

function requireSeparable(survey: Survey, node: Changing, written: readonly BoundTable[]): void {
  const refuse = (what: string, wayRound: string): Refusal =>
    new Refusal(`${what} in a write that has to select its rows first`, wayRound);
  const byKeys = 'Select the keys first, then write by them.';
  if (node.ignore) throw refuse('IGNORE', 'Leave it out.');
  if (node.limit && node.from.length > 1) throw refuse('LIMIT over several tables', byKeys);
  if (node.limit && node.from.some(({ kind }) => kind !== 'table'))
    throw refuse('LIMIT over a join', byKeys);
  if (written.some(({ node: { period } }) => period)) throw refuse('FOR PORTION OF', byKeys);
  if (new Set(written.map(({ table }) => table.name)).size < written.length)
    throw refuse('one table under two names', 'Write to each in a statement of its own.');

  if (survey.staging.writing.demandsKeys && !node.limit && !written.every(isNarrowedByKey))
    throw refuse('safe update mode', 'Add LIMIT or a condition on the primary key.');

  const assigns =
    findAll(node, 'binary').some(({ operator }) => operator === ':=') ||
    survey.statement.calls.some(({ name, args }) => name.name.name === 'last_insert_id' && args[0]);
  if (assigns) throw refuse('an assignment to a variable', 'Select the value, then SET it.');

  const [target] = written;
  if (node.kind === 'joinedWrite' || !target) return;
  const isOwn = ({ expression }: Update['returning'][number]): boolean =>
    expression.kind === 'star' && expression.qualifiers.length === 0
      ? node.from.length === 0
      : readsOnly(survey, expression, target);
  if (!node.returning.every(isOwn))
    throw refuse('RETURNING of another table', 'Return only columns of the table that is written.');
}

function isNarrowedByKey(bound: BoundTable): boolean {
  const leading = bound.table.parts.map(({ unique }) => unique?.columns[0]);
  const narrows = (condition: Condition): boolean => {
    if (condition.kind === 'and') return condition.parts.some(narrows);
    return 'column' in condition && leading.includes(condition.column.name);
  };
  return narrows(bound.condition());
}

function settingsOf(survey: Survey, node: Changing, bound: BoundTable): Setting[] {
  const settings: Setting[] = [];
  for (const { targets, multiple, value: whole } of assignmentsOf(node)) {
    for (const [at, target] of targets.entries()) {
      const { column: named, path } = target;
      const column = bound.table.columns.find(({ name }) => name === named.name);
      if (!column || !mayBeOf(target, bound)) continue;
      const isRow = whole.kind === 'row' && whole.elements.length === targets.length;
      const value = multiple ? (isRow ? whole.elements[at] : undefined) : whole;
      if (!value || path) {
        throw new Refusal(
          `this assignment to "${column.name}" in a write that has to select its rows first`,
          'Give each column a whole value of its own.',
        );
      }
      // Whether a default's call would differ by node is not looked into.
      const drawn =
        value.kind === 'default' && !column.alwaysDrawn && column.default?.includes('(');
      const selected = drawn ? column.default : overOldRow(survey, node, bound, value, settings);
      settings.push({ column, value, local: !drawn && isLocal(survey, value, bound), selected });
    }
  }
  return settings;
}

/** Where an assignment sees those before it, their expressions take the place of their columns. */
function overOldRow(
  survey: Survey,
  node: Changing,
  bound: BoundTable,
  value: Expression,
  earlier: readonly Setting[],
): string | undefined {
  if (!survey.staging.writing.assignsInTurn) return survey.write(value);
  const assigned = assignmentsOf(node).flatMap(({ targets }) => targets);
  const edits = [];
  for (const reference of findAll(value, 'column')) {
    const base = survey.statement.column(reference)?.base;
    if (!base?.table.written) continue;
    // The server chooses which table it writes first.
    if (base.table !== bound && assigned.some(({ column }) => column.name === base.column.name))
      return undefined;
    if (base.column.computed && earlier.length > 0) return undefined;
    const set = earlier.findLast(({ column }) => isColumn(survey, reference, bound, column.name));
    if (!set) continue;
    // Any other value might be changed by being stored.
    const whole = set.column.type.family === 'integer' && isWhole(survey, set.value);
    if (!whole || set.selected === undefined) return undefined;
    edits.push(replace(reference, `(${set.selected})`));
  }
  return editing(survey.write, edits)(value);
}

/** Whether a value sees an earlier assignment depends on the server's plan for the join. */
export function requireNoChains(survey: Survey, node: Changing): void {
  if (node.kind !== 'joinedWrite' || !survey.staging.writing.assignsInTurn) return;
  const earlier: Target[] = [];
  for (const { targets, value } of assignmentsOf(node)) {
    for (const reference of findAll(value, 'column')) {
      const base = survey.statement.column(reference)?.base;
      if (!base?.table.written) continue;
      if (!earlier.some((it) => it.column.name === base.column.name && mayBeOf(it, base.table)))
        continue;
      throw new Refusal(
        `an update of a join across shards that uses "${base.column.name}" after setting it`,
        'Repeat the expression, or set that column last.',
      );
    }
    earlier.push(...targets);
  }
}

function mayBeOf({ qualifiers }: Target, bound: BoundTable): boolean {
  const owner = qualifiers?.at(-1)?.name.toLowerCase();
  return owner === undefined || owner === nameOf(bound).toLowerCase();
}

function isWhole(survey: Survey, value: Expression): boolean {
  if (value.kind === 'binary')
    return (
      /^[-+*%]$/.test(value.operator) &&
      [value.left, value.right].every((it) => isWhole(survey, it))
    );
  if (value.kind === 'column')
    return survey.statement.column(value)?.base?.column.type.family === 'integer';
  return value.kind === 'literal' && /^\d+$/.test(survey.write(value));
}

export function changesKey(
  survey: Survey,
  bound: BoundTable,
  name: string,
  value: Expression,
): boolean {
  const { placement } = bound.table;
  const isKey = placement.kind === 'partitioned' && placement.keys.includes(name.toLowerCase());
  return isKey && !isColumn(survey, value, bound, name);
}

function isColumn(survey: Survey, value: Expression, bound: BoundTable, name: string): boolean {
  const base = columnOf(survey, value)?.base;
  return base?.table === bound && base.column.name === name;
}

function readsOnly({ statement }: Survey, node: Node, bound: BoundTable): boolean {
  const called = nameOf(bound);
  return (
    findAll(node, 'query').length === 0 &&
    findAll(node, 'star').every(({ qualifiers }) => qualifiers.at(-1)?.name === called) &&
    findAll(node, 'column').every((it) => {
      const column = statement.column(it);
      return column ? column.base?.table === bound : it.name.name === called;
    })
  );
}

/** Whether a node that has just this table's row can work it out. */
export function isLocal(survey: Survey, node: Node, bound: BoundTable): boolean {
  const copied = bound.table.placement.kind === 'replicated';
  const fit = copied ? ['pure', 'clock'] : ['pure', 'clock', 'random'];
  return (
    readsOnly(survey, node, bound) &&
    findAll(node, 'call').every((it) =>
      fit.includes(routineOf(survey, it)?.behaviour ?? 'local'),
    ) &&
    !(copied && findAll(node, 'variable').some(({ scope }) => scope !== 'user'))
  );
}
