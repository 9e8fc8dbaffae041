import type { TableCommand, TableRef } from '@shardloom/ast';
import type { CommandStep, LogicalTable, RenderContext, Token } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import {
  changed,
  entryFor,
  lookUp,
  relisting,
  rename,
  restartCounter,
  stepOn,
  targetsOf,
} from './command.ts';
import type { Command, Target } from './command.ts';
import { withMarkers } from './markers.ts';

interface Entry {
  /** Unset for a table that the statement reaches without naming it. */
  readonly reference: TableRef | undefined;
  readonly table: LogicalTable;
  readonly target: Target;
}

type Verb = TableCommand['command'];

/** Foreign keys tie the tables of these together, and a second LOCK may release the first. */
const jointVerbs: readonly Verb[] = ['drop', 'truncate', 'lock'];
const reportingVerbs: readonly Verb[] = ['analyze', 'check', 'optimize', 'repair'];

export function tableCommand(command: Command, statement: TableCommand): CommandStep[] {
  const { tables: references, command: verb, cascade } = statement;
  if (references.length === 0)
    return command.catalog.dataSources.map((dataSource) => stepOn(dataSource));

  const named = references.map((reference) => ({
    reference,
    table: lookUp(command, reference.name),
  }));
  const entries: Entry[] = named.flatMap(({ reference, table }) => {
    if (reference.alias && table.placement.kind === 'partitioned') {
      throw new Refusal(
        `a lock on "${table.name}" under an alias, which its shards cannot share`,
        'Use the table by its name.',
      );
    }
    if (verb === 'drop' || verb === 'truncate') restartCounter(command, table);
    return targetsOf(command, table).map((target) => ({ reference, table, target }));
  });
  const tables = named.map(({ table }) => table);
  const cascaded = verb === 'truncate' && cascade ? reachedByCascade(command, tables) : [];

  const steps = batches(command, verb, [...entries, ...cascaded]).flatMap((batch, at) => {
    const [first] = batch;
    if (!first) return [];
    const render = (context: RenderContext): string =>
      batch.map((entry) => textOf(command, context, entry)).join(', ');
    const tokens = [...relisting(references, render), ...indexTokens(command, statement, first)];
    const isUnseen = at > 0 && reportingVerbs.includes(verb);
    const affected = batch.map(({ table, target }) => changed(table, target));
    const change =
      verb === 'drop' || verb === 'truncate' ? { kind: verb, tables: affected } : undefined;
    return {
      ...stepOn(first.target.dataSource, tokens, change),
      verify: isUnseen ? command.dialect.schema.verifyReport : undefined,
    };
  });
  const freed = verb === 'drop' ? tables : [];
  return withMarkers(
    command,
    steps,
    freed.map((table) => ({ ...table, becomes: 'free' })),
  );
}

/** The entries that go together in one statement. */
function batches({ catalog, dialect }: Command, verb: Verb, entries: readonly Entry[]): Entry[][] {
  const alone =
    verb === 'reindex' ||
    verb === 'cluster' ||
    (verb === 'truncate' && !dialect.syntax.truncatesLists);
  if (alone) return entries.map((entry) => [entry]);

  // The statement as typed goes first where it can, to give any error or report in logical names.
  const atHome = entries.filter(
    ({ reference, table, target }) =>
      reference && target.dataSource === catalog.home && target.table === table.name,
  );
  const isSeparable =
    !jointVerbs.includes(verb) || (verb !== 'lock' && atHome.every(({ target }) => target.shell));
  const ahead = new Set(isSeparable ? atHome : []);
  const rest = entries.filter((entry) => !ahead.has(entry));
  const bySource = catalog.dataSources.map((dataSource) =>
    rest.filter(({ target }) => target.dataSource === dataSource),
  );
  return [[...ahead], ...bySource].filter((batch) => batch.length > 0);
}

/** A foreign key that only a shell has would cascade to that shell alone. */
function reachedByCascade(command: Command, named: readonly LogicalTable[]): Entry[] {
  const tables = new Set(named);
  // A set's iterator also visits what is added on the way.
  for (const table of tables)
    for (const child of command.catalog.referrers(table)) tables.add(child);
  return [...tables]
    .filter((table) => !named.includes(table))
    .flatMap((table) =>
      targetsOf(command, table)
        .slice(1)
        .map((target) => ({ reference: undefined, table, target })),
    );
}

function textOf(
  command: Command,
  context: RenderContext,
  { reference, table, target }: Entry,
): string {
  if (reference) return entryFor(command, context, reference, reference.name, target);
  const { catalog, searchPath, dialect } = command;
  const isOnPath = table.schema === catalog.defaultSchema && searchPath[0] === table.schema;
  const path = isOnPath ? [target.table] : [table.schema, target.table];
  return path.map((name) => dialect.syntax.identifier(name, true)).join('.');
}

function indexTokens(command: Command, { index }: TableCommand, { table, target }: Entry): Token[] {
  return index
    ? rename(command, index, command.catalog.partName(table, index.name, target) ?? index.name)
    : [];
}
