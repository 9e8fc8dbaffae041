import type { Assignment, Expression, Insert } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundTable, Partitioned } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import type { UsedDefault } from './defaults.ts';
import { assignmentsOf, callName, isPartitioned, routineOf, type Planning } from './planning.ts';

/** Refuses what would be wrong on any route, even one with a single unit. */
export function requireSafe(planning: Planning, defaults: readonly UsedDefault[]): void {
  const { statement } = planning;
  requireNoBypass(planning);
  for (const table of statement.tables) {
    if (table.written && table.table.placement.kind !== 'whole') requireSafeWrite(planning, table);
  }

  const partitioned = statement.tables.find(isPartitioned);
  const spreadOut = partitioned ?? statement.tables.find(isWrittenCopy);
  if (!spreadOut) return;
  const { name } = spreadOut.table;

  const physical = statement.undeclared.find(
    (column) => planning.dialect.semantics.systemColumn(column) === 'location',
  );
  if (physical !== undefined) {
    throw new Refusal(`the system column ${physical} with "${name}"`, 'Use the primary key.');
  }
  const objectId = findAll(statement.ast, 'type').find(
    (type) => planning.dialect.semantics.declaredType(type) === 'objectId',
  );
  if (objectId) {
    throw new Refusal(
      `a cast to ${objectId.name} with "${name}": each data source has its own ids`,
      'Look the id up first.',
    );
  }
  if (findAll(statement.ast, 'table').some(({ sample }) => sample)) {
    throw new Refusal(`TABLESAMPLE with "${name}"`, 'Filter with WHERE random() < fraction.');
  }
  if (statement.ast.kind === 'copy' && statement.ast.endpoint === 'server') {
    throw new Refusal(`COPY between "${name}" and a file on the server`, 'Use STDIN or STDOUT.');
  }
  const local = statement.calls.find((call) => routineOf(planning, call)?.behaviour === 'local');
  if (local) {
    throw new Refusal(
      `${callName(local)} together with "${name}": each data source would give its own answer`,
      'Call it in a statement of its own, and pass the result as a value.',
    );
  }
  for (const { column, calls } of statement.target?.table.placement.kind === 'whole'
    ? []
    : defaults) {
    if (calls.some((call) => routineOf(planning, call)?.behaviour === 'local')) {
      throw new Refusal(
        `the default of "${column.name}" in "${name}": each data source would draw its own values`,
        'Give the column a value, for instance from a SELECT nextval(...) of its own.',
      );
    }
  }
}

function isWrittenCopy({ written, table }: BoundTable): boolean {
  return written && table.placement.kind === 'replicated';
}

/** Code on the server sees a shell, or one copy, where the client means the whole table. */
function requireNoBypass({ statement, catalog }: Planning): void {
  const refuse = (user: string, table: string): Refusal =>
    new Refusal(
      `${user}: on the server it reaches the distributed table "${table}"`,
      `Use "${table}" directly.`,
    );
  for (const { table, written } of statement.tables) {
    const reached = written ? table.reaches.write : table.reaches.read;
    if (reached !== undefined) throw refuse(`this use of "${table.name}"`, reached);
  }
  for (const call of statement.calls) {
    const code = catalog.routine(call.name.name.name)?.code;
    const reached = code === undefined ? undefined : catalog.reachedBy(code, 'write');
    if (reached !== undefined) throw refuse(callName(call), reached);
  }
}

function requireSafeWrite(planning: Planning, table: BoundTable): void {
  const { root, target } = planning.statement;
  const { name, placement } = table.table;
  const { node } = root;
  if (table !== target) {
    throw new Refusal(`a write to "${name}" inside WITH`, 'Run it as a statement of its own.');
  }
  if (node.kind === 'merge') {
    throw new Refusal(`MERGE into "${name}"`, 'Use INSERT ... ON CONFLICT, UPDATE or DELETE.');
  }
  if ((node.kind === 'update' || node.kind === 'delete') && node.cursor) {
    throw new Refusal(`WHERE CURRENT OF on "${name}"`, 'Use the primary key.');
  }
  if (node.kind === 'insert' && node.overriding === 'user') {
    throw new Refusal(`OVERRIDING USER VALUE on "${name}"`, 'Give the values to be stored.');
  }
  if (placement.kind !== 'partitioned') return;
  if (node.kind === 'insert') requireLocalConflicts(node, table, placement);
  for (const assignment of assignmentsOf(node)) {
    requireKeysUnchanged(planning, assignment, table, placement);
  }
}

/** A row only meets the rows of its own shard, so the conflict must imply the same shard. */
function requireLocalConflicts(
  { onConflict }: Insert,
  { table }: BoundTable,
  { keys }: Partitioned,
): void {
  if (!onConflict) return;
  const named = onConflict.keys.flatMap((key) => (key.kind === 'column' ? [key.name.name] : []));
  const { constraint } = onConflict;
  const arbiters = onConflict.keys.length
    ? [named]
    : table.parts
        .filter(({ name }) => !constraint || name === constraint.name)
        .flatMap(({ unique }) => (unique ? [unique.columns] : []));
  const hasKeys = (columns: readonly string[]): boolean =>
    keys.every((key) => columns.some((column) => column.toLowerCase() === key));
  if (!arbiters.every(hasKeys)) {
    throw new Refusal(
      `ON CONFLICT on a key of "${table.name}" that lacks the sharding key`,
      `Name a unique key that includes ${keys.join(' and ')}.`,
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
  const isItself = (expression: Expression, name: string): boolean =>
    expression.kind === 'column' &&
    expression.name.name === name &&
    (statement.insert !== undefined || statement.column(expression)?.base?.table === table);
  // A key that is computed from other columns may change with any of them.
  const computedKey = table.table.columns.some(
    ({ name, computed }) => computed && keys.includes(name.toLowerCase()),
  );
  for (const { column, path } of targets) {
    if (!computedKey && !keys.includes(column.name.toLowerCase())) continue;
    if (!multiple && !path && isItself(value, column.name)) continue;
    throw new Refusal(
      `an update of "${column.name}", in the sharding key of "${table.table.name}"`,
      'Delete the row and insert it again, in one transaction.',
    );
  }
}
