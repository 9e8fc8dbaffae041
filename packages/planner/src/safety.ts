import { findAll } from '@shardloom/ast';
import type { BoundTable } from '@shardloom/spi';
import { Deferral, Refusal } from '@shardloom/spi';
import type { UsedDefault } from './defaults.ts';
import { callName, isPartitioned, routineOf, type Planning } from './planning.ts';
import { requireSafeWrite } from './writes.ts';

/** Refuses what would be wrong on any route, even one with a single unit. */
export function requireSafe(planning: Planning, defaults: readonly UsedDefault[]): void {
  const { statement } = planning;
  requireNoBypass(planning);
  requireEvenColumns(planning);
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
  const shard = partitioned && shardNamed(planning);
  if (shard !== undefined)
    throw new Refusal(`a use of "${shard}", which is the name of a shard`, `Use "${name}".`);
  const objectId = findAll(statement.ast, 'type').find(
    (type) => planning.dialect.semantics.declaredType(type) === 'objectId',
  );
  if (objectId) {
    throw new Deferral(
      `a cast to ${objectId.name} with "${name}": each data source has its own ids`,
      'Look the id up first.',
    );
  }
  if (findAll(statement.ast, 'table').some(({ sample }) => sample)) {
    throw new Refusal(`TABLESAMPLE with "${name}"`, 'Filter with WHERE random() < fraction.');
  }
  const { ast, root } = statement;
  if (
    (ast.kind === 'copy' && ast.endpoint === 'server') ||
    root.query?.into?.variables.length === 0
  ) {
    throw new Refusal(
      `a transfer between "${name}" and a file on the server`,
      'Have the client send or receive the rows.',
    );
  }
  requireNoHiddenFacts(planning, name);
  const local = statement.calls.find((call) => routineOf(planning, call)?.behaviour === 'local');
  if (local) {
    throw new Deferral(
      `${callName(local)} together with "${name}": each data source would give its own answer`,
      'Call it in a statement of its own, and pass the result as a value.',
    );
  }
  for (const { column, calls } of statement.target?.table.placement.kind === 'whole'
    ? []
    : defaults) {
    if (calls.some((call) => routineOf(planning, call)?.behaviour === 'local')) {
      throw new Deferral(
        `the default of "${column.name}" in "${name}": each data source would draw its own values`,
        'Give the column a value, for instance from a SELECT nextval(...) of its own.',
      );
    }
  }
}

/** No rewriting reaches into a routine, so on any one source it would tell of that source instead. */
function requireNoHiddenFacts({ statement, catalog, dialect }: Planning, table: string): void {
  for (const call of statement.calls) {
    const code = catalog.routine(call.name.name.name)?.code;
    const asked = (code === undefined ? [] : catalog.codeBehind(code))
      .flatMap((text) => text.toLowerCase().match(/\w+(?=\s*\()|\bcurrent_catalog\b/g) ?? [])
      // These tell of the routine's own statements.
      .filter((name) => !/^(row_count|found_rows)$/.test(name))
      .find((name) => dialect.semantics.asksOfClient?.(name));
    if (asked === undefined) continue;
    throw new Refusal(
      `${callName(call)} together with "${table}": inside it, ${asked} would tell of a data source`,
      `Pass ${asked} to it as an argument.`,
    );
  }
}

/** A name that one database would not find, and that a unit would take for its own table. */
function shardNamed({ statement, catalog }: Planning): string | undefined {
  const { ast, undeclared } = statement;
  const owners = [...findAll(ast, 'column'), ...findAll(ast, 'star')].flatMap(
    ({ qualifiers }) => qualifiers.at(-1)?.name ?? [],
  );
  const aliases = (['table', 'derived', 'functionTable', 'join'] as const)
    .flatMap((kind) => findAll(ast, kind))
    .map(({ alias }) => alias?.name.name);
  const names = catalog.names(catalog.home);
  return [...undeclared, ...owners].find(
    (name) => names.table(name) !== name && !aliases.includes(name),
  );
}

/** What goes by the columns' positions would put values under the wrong names. */
function requireEvenColumns({ statement: { ast, tables } }: Planning): void {
  const uneven = tables.find(({ table }) => table.uneven !== undefined)?.table;
  if (!uneven) return;
  const unlisted = [...findAll(ast, 'insert'), ...findAll(ast, 'copy')].some(
    ({ columns }) => columns.length === 0,
  );
  if (!unlisted && findAll(ast, 'star').length === 0) return;
  throw new Refusal(
    `a statement that does not list its columns on "${uneven.name}", which has other columns or another order on ${uneven.uneven ?? ''}`,
    'List the columns. The command "shardloom check" shows how the nodes differ.',
  );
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
