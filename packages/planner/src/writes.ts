import type { Assignment, Copy, Expression, Insert, Merge } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundTable, Partitioned } from '@shardloom/spi';
import { keysMissingFrom, Deferral, Refusal, sourcesOf } from '@shardloom/spi';
import { assignmentsOf, isPartitioned, type Planning } from './planning.ts';

/** Refuses a write to a distributed table that would be wrong on any route. */
export function requireSafeWrite(planning: Planning, table: BoundTable): void {
  const { root } = planning.statement;
  const { name, placement } = table.table;
  const { node } = root;
  if (!sourcesOf(root).some((source) => source.kind === 'table' && source.table === table)) {
    throw new Deferral(`a write to "${name}" inside WITH`, 'Run it as a statement of its own.');
  }
  const another = planning.statement.tables.find((other) => other.written && other !== table);
  if (node.kind === 'joinedWrite' && another && !isPartitioned(table)) {
    throw new Deferral(
      `a write to both "${name}" and "${another.table.name}"`,
      'Write to each in a statement of its own.',
    );
  }
  if (node.kind === 'merge') requireOnlyMatches(node, table);
  if ((node.kind === 'update' || node.kind === 'delete') && node.cursor) {
    throw new Refusal(`WHERE CURRENT OF on "${name}"`, 'Use the primary key.');
  }
  if (node.kind === 'insert' && node.overriding === 'user') {
    throw new Refusal(`OVERRIDING USER VALUE on "${name}"`, 'Give the values to be stored.');
  }
  // Its names for the proposed row's columns could make any of them pass for the key.
  if (
    node.kind === 'insert' &&
    node.rowAlias?.columns.some((column) => table.columns.some(({ name }) => name === column.name))
  ) {
    throw new Refusal(
      `a row alias that reuses the column names of "${name}"`,
      'Leave out its column list.',
    );
  }
  requireHarmlessTriggers(planning, table);
  if (placement.kind !== 'partitioned') return;
  requireKnownColumns(planning, table);
  if (node.kind === 'insert' || node.kind === 'copy')
    requireLocalConflicts(planning, node, table, placement);
  for (const assignment of assignmentsOf(node)) {
    requireKeysUnchanged(planning, assignment, table, placement);
  }
}

/** A shard can merge the rows that match its own, as long as they stay there. */
function requireOnlyMatches(
  { branches }: Merge,
  { table: { name, placement, columns } }: BoundTable,
): void {
  const wayRound = 'Use INSERT ... ON CONFLICT, UPDATE or DELETE.';
  const keys = placement.kind === 'partitioned' ? placement.keys : [];
  const computedKey = columns.some((it) => it.computed && keys.includes(it.name.toLowerCase()));
  for (const assignment of branches.flatMap(({ assignments }) => assignments)) {
    if (
      computedKey ||
      assignment.targets.some(({ column }) => keys.includes(column.name.toLowerCase()))
    )
      throw new Refusal(`a MERGE that sets the sharding key of "${name}"`, wayRound);
    if (findAll(assignment, 'default').length > 0)
      throw new Refusal(`a MERGE that sets a column of "${name}" to DEFAULT`, wayRound);
  }
  if (branches.some(({ action }) => action === 'insert'))
    throw new Deferral(`a MERGE that inserts into "${name}"`, wayRound);
}

function requireHarmlessTriggers({ catalog }: Planning, { table }: BoundTable): void {
  const { name, code, placement, reaches } = table;
  const refuse = (what: string): Refusal =>
    new Refusal(
      `a write to "${name}", whose trigger ${what}`,
      'Drop the trigger on each data source.',
    );
  if (reaches.stray !== undefined) throw refuse(`uses another source's "${reaches.stray}"`);
  for (const text of code.flatMap((each) => catalog.codeBehind(each.text))) {
    const assigned = [
      ...text.matchAll(
        /(?:\bset\s+|[,;]\s*|\b(?:begin|then|else|into)\s+)new\.\W?(\w+)\W?\s*(?::?=|\bfrom\b)/gi,
      ),
    ].map(([, column = '']) => column.toLowerCase());
    const key = assigned.find(
      (column) => placement.kind === 'partitioned' && placement.keys.includes(column),
    );
    if (key !== undefined) throw refuse(`sets the sharding key "${key}"`);
  }
}

/** A server may have other names for the key, such as MySQL's `_rowid`. */
function requireKnownColumns({ statement }: Planning, { table }: BoundTable): void {
  const assigned = assignmentsOf(statement.root.node).flatMap(({ targets }) =>
    targets.map(({ column }) => column.name),
  );
  const known = new Set(
    statement.tables.flatMap(({ written, table }) =>
      written ? table.columns.map(({ name }) => name) : [],
    ),
  );
  const stranger = [...assigned, ...(statement.insert?.columns ?? [])].find(
    (name) => !known.has(name) && !name.startsWith('@'),
  );
  if (stranger === undefined) return;
  throw new Refusal(
    `a write to "${stranger}", which is no column of "${table.name}"`,
    'Spell it as the table does.',
  );
}

/** A row only meets the rows of its own shard, so the conflict must imply the same shard. */
function requireLocalConflicts(
  { fresh = [] }: Planning,
  write: Insert | Copy,
  { table }: BoundTable,
  placement: Partitioned,
): void {
  const { keys } = placement;
  const onConflict = write.kind === 'insert' ? write.onConflict : undefined;
  if (!onConflict && !write.duplicates) return;
  const { keys: given = [], constraint } = onConflict ?? {};
  const named = given.flatMap((key) => (key.kind === 'column' ? [key.name.name] : []));
  const candidates = given.length
    ? [named]
    : table.parts
        .filter(({ name }) => !constraint || name === constraint.name)
        .flatMap(({ unique }) => (unique ? [unique.columns] : []));
  const arbiters = candidates.filter((columns) => !columns.some((name) => fresh.includes(name)));
  const loose = table.columns.find(
    ({ name, type }) => keys.includes(name.toLowerCase()) && type.family === undefined,
  );
  if (loose && arbiters.length > 0) {
    throw new Refusal(
      `a write that handles conflicts on "${loose.name}", whose equal values may be on different shards`,
      'Give the sharding key a binary collation.',
    );
  }
  if (arbiters.some((columns) => keysMissingFrom(placement, columns).length > 0)) {
    throw new Refusal(
      `${write.duplicates?.toUpperCase() ?? 'an upsert'} on a key of "${table.name}" that lacks the sharding key`,
      `Each unique key that it can meet must include ${[...new Set(keys)].join(' and ')}.`,
    );
  }
}

function requireKeysUnchanged(
  { statement }: Planning,
  { targets, multiple, value }: Assignment,
  table: BoundTable,
  { keys }: Partitioned,
): void {
  // In an upsert the proposed row has the same keys, since they are part of the conflict.
  const upsert = statement.root.node.kind === 'insert';
  const isItself = (expression: Expression | undefined, name: string): boolean => {
    if (
      upsert &&
      expression?.kind === 'call' &&
      /^(values|last_insert_id)$/.test(expression.name.name.name)
    ) {
      return isItself(expression.args[0], name);
    }
    if (expression?.kind !== 'column' || expression.name.name !== name) return false;
    return upsert || statement.column(expression)?.base?.table === table;
  };
  // A key that is computed from other columns may change with any of them.
  const computedKey = table.table.columns.some(
    ({ name, computed }) => computed && keys.includes(name.toLowerCase()),
  );
  for (const { column, path } of targets) {
    if (!computedKey && !keys.includes(column.name.toLowerCase())) continue;
    if (!multiple && !path && isItself(value, column.name)) continue;
    const Objection = upsert || computedKey ? Refusal : Deferral;
    throw new Objection(
      `an update of "${column.name}", in the sharding key of "${table.table.name}"`,
      'Delete the row and insert it again, in one transaction.',
    );
  }
}
