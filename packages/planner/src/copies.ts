import type { Limit } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundTable, Condition } from '@shardloom/spi';
import { assignmentsOf, blocksOf, Refusal, sourcesOf } from '@shardloom/spi';
import { canAddColumns, clockIsSetting, isClock } from './clock.ts';
import type { UsedDefault } from './defaults.ts';
import { callName, routineOf, type Planning } from './planning.ts';

/** Proves that a write leaves every copy of a replicated table with the same rows. */
export function requireDeterministic(
  planning: Planning,
  target: BoundTable,
  defaults: readonly UsedDefault[],
): void {
  const { statement, dialect } = planning;
  const refuse = (what: string, wayRound = 'Select the values first, then write them.'): Refusal =>
    new Refusal(
      `${what} in a write to "${target.table.name}", whose copies could differ`,
      wayRound,
    );

  // Each source would read at a moment of its own, and may be before or after another's commit.
  const read = statement.tables.find((table) => table !== target);
  if (read) throw refuse(`a read of "${read.table.name}"`);
  for (const call of statement.calls) {
    const routine = routineOf(planning, call);
    const byOrder =
      call.over ?? (routine?.aggregate && !dialect.semantics.orderInsensitive(routine.name));
    const steady = routine?.behaviour === 'pure' || routine?.behaviour === 'clock';
    if (!steady || byOrder || routine.name === 'default') throw refuse(callName(call));
  }
  for (const { column, calls, omitted } of defaults) {
    const fixable = !omitted || canAddColumns(planning) || clockIsSetting(planning);
    const varies = calls.some(
      (call) =>
        routineOf(planning, call)?.behaviour !== 'pure' && !(fixable && isClock(planning, call)),
    );
    if (varies) throw refuse(`the default of "${column.name}"`, 'Give the column a value.');
  }
  for (const block of blocksOf(statement.root)) {
    if (block.query?.limit && !keepsAll(block.query.limit)) throw refuse('LIMIT or OFFSET');
    if (block.distinctOn.length > 0) throw refuse('DISTINCT ON');
  }
  const serverVariable = findAll(statement.ast, 'variable').find(({ scope }) => scope !== 'user');
  if (serverVariable) throw refuse(`@@${serverVariable.name}`);
  if (findAll(statement.ast, 'subquery').some(({ form }) => form === 'array')) {
    throw refuse('ARRAY(query)');
  }

  const { node } = statement.root;
  const returning = 'returning' in node ? node.returning : [];
  for (const { name, start } of findAll(node, 'column')) {
    const stored = start < (returning[0]?.start ?? Infinity);
    if (stored && dialect.semantics.systemColumn(name.name))
      throw refuse(`the system column ${name.name}`);
  }
  for (const { text } of target.table.code) {
    const varies = (planning.catalog.routine(text)?.behaviour ?? 'pure') !== 'pure';
    if (varies && !target.table.columns.some((column) => column.default?.includes(text))) {
      throw refuse(`the trigger or rule that calls ${text}()`, 'Drop it on each data source.');
    }
  }
  for (const { text } of target.table.code) {
    const varying = text
      .toLowerCase()
      .match(/\w+(?=\s*\()/g)
      ?.find(
        (name) =>
          /random|local/.test(planning.catalog.routine(name)?.behaviour ?? '') ||
          dialect.semantics.asksOfClient?.(name),
      );
    if (varying)
      throw refuse(`the trigger that calls ${varying}()`, 'Drop it on each data source.');
  }
  // Which rows are skipped depends on their order, and on each source's own foreign keys.
  if ('ignore' in node && node.ignore) throw refuse('IGNORE', 'Leave it out.');
  // Of two rows with one key, the first to arrive wins, and a query's order is not fixed.
  if (node.kind === 'insert' && (node.onConflict ?? node.duplicates) && !statement.insert?.rows) {
    throw refuse('INSERT ... SELECT that handles conflicts');
  }
  // With several matches for a row, an UPDATE takes its values from any one of them.
  const joined = sourcesOf(statement.root).length > 1;
  const used = assignmentsOf(node).flatMap(({ value }) => findAll(value, 'column'));
  if (joined && used.some((column) => statement.column(column)?.base?.table !== target))
    throw refuse(
      'an UPDATE from a join',
      'Give the table a primary key, or use a subquery in SET.',
    );
  // A row that one commit brings to a copy late, and one that another brings early, would count alike.
  if (!statement.insert && !planning.held && !findsOneRow(target))
    throw refuse('a condition that several rows may meet', 'Write each row by its primary key.');
}

/** A dialect may need such a LIMIT around staged rows. */
function keepsAll({ count, offset }: Limit): boolean {
  return !offset && count !== 'one' && count?.kind === 'literal' && Number(count.value) >= 2 ** 63;
}

function findsOneRow(target: BoundTable): boolean {
  const fixed = (condition: Condition): string[] => {
    if (condition.kind === 'and') return condition.parts.flatMap(fixed);
    return condition.kind === 'in' && condition.values.length === 1 ? [condition.column.name] : [];
  };
  const names = fixed(target.condition());
  return target.table.parts.some(
    ({ unique }) => unique?.total && unique.columns.every((name) => names.includes(name)),
  );
}
