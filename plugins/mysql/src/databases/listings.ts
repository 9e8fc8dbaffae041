import type { Show, Statement } from '@shardloom/ast';
import type { Cell, Compose, EditRow, Restate, StatementContext } from '@shardloom/spi';
import { editRows, editText, renamer, required } from '@shardloom/spi';
import { quoteName } from '../dialect/quoting.ts';
import { disguiseRow } from './disguises.ts';
import { hiddenTest } from './hidden.ts';
import { isServersOwn } from './names.ts';
import { databaseColumn } from './show.ts';

/** What `answer` is lent for a statement, kept for when its rows arrive. */
const lent = new WeakMap<Statement, Parameters<Compose>[0]>();

export function lendCounters(statement: Statement): Compose | undefined {
  if (statement.kind !== 'show' || !/^(create table|table status)$/.test(statement.subject))
    return undefined;
  return (sources) => {
    lent.set(statement, sources);
    return Promise.resolve(undefined);
  };
}

/** The server's own rows, less those of physical things. That keeps every column and its type. */
export function restateShow(show: Show, context: StatementContext): Restate | undefined {
  const database = show.database?.name ?? show.object?.name.qualifiers[0];
  if (database && isServersOwn(database)) return undefined;
  if (/^(tables|databases|variables|status)$/.test(show.subject)) return undefined;
  return (result, dataSource) =>
    editRows(result, context.dialect, showRow(show, context, dataSource));
}

function showRow(show: Show, context: StatementContext, dataSource: string): EditRow {
  const { catalog, database } = context;
  const { subject } = show;
  const physical = required(catalog.server(dataSource), 'a server').database;
  const isHidden = hiddenTest(context);
  const tableColumn = subject === 'table status' ? /^Name$/ : /^Table(_name)?$/;
  const ownNames = (text: string): string =>
    text
      .replaceAll(quoteName(physical), () => quoteName(database))
      .replaceAll(`"${physical}"`, () => `"${database}"`)
      .replace(/(?<=^CREATE DATABASE (?:\/\*.*?\*\/ )?)[^\s`"]+/, (name) =>
        name === physical ? quoteName(database) : name,
      );
  const rename = /^(engine|explain|analyze|\w+log events)$/.test(subject)
    ? reportRenamer(context)
    : ownNames;

  const disguise = disguiseRow(show, context);

  return async (stored, columns) => {
    const own = disguise(stored, columns);
    if (!own) return undefined;
    const at = (name: RegExp): number => columns.findIndex((column) => name.test(column.name));
    const [databaseAt, tableAt] = [at(databaseColumn), at(tableColumn)];
    const table = own[tableAt]?.toString();
    if (databaseAt >= 0 && own[databaseAt]?.toString() !== physical) return undefined;
    if (table !== undefined && !show.object && isHidden(table)) return undefined;

    const cells = own.map((cell, index) =>
      index === databaseAt ? Buffer.from(database) : editText(cell, rename),
    );
    const next = table === undefined ? undefined : await sharedCount(show, table, context);
    if (next === undefined) return cells;
    if (subject === 'create table')
      return cells.with(
        1,
        editText(cells[1] ?? null, (text) => withCount(text, next)),
      );
    const countAt = at(/^Auto_increment$/);
    return cells.with(
      countAt,
      columns[countAt]?.format === 'binary' ? asBinary(next) : Buffer.from(`${next}`),
    );
  };
}

/** A server may hold several of the sources, and its reports quote names as they do strings. */
function reportRenamer({ catalog, database }: StatementContext): (text: string) => string {
  const physical = catalog.dataSources.map((name) => catalog.server(name)?.database);
  return renamer({
    ...catalog.names(catalog.home),
    database: (name) => (physical.includes(name) ? database : name),
  });
}

/** A shell's own counter never moves, and a shard's has seen only its own rows. */
async function sharedCount(
  show: Show,
  name: string,
  { catalog }: StatementContext,
): Promise<bigint | undefined> {
  const sources = lent.get(show);
  const table = sources && catalog.table(catalog.defaultSchema, name, []);
  if (!table || table.placement.kind === 'whole') return undefined;
  return table.columns.some(({ counter }) => counter) ? sources.nextOf(table) : undefined;
}

function withCount(definition: string, next: bigint): string {
  return definition.replace(
    /^(\).*? ENGINE=\w+)( AUTO_INCREMENT=\d+)?/m,
    next > 1n ? `$1 AUTO_INCREMENT=${next}` : '$1',
  );
}

function asBinary(number: bigint): Cell {
  const cell = Buffer.alloc(8);
  cell.writeBigUInt64LE(BigInt.asUintN(64, number));
  return cell;
}

export function isMaintenance(statement: Statement): boolean {
  return statement.kind === 'opaque'
    ? /^(analyze|check|checksum|optimize|repair)$/.test(statement.words[0] ?? '')
    : statement.kind === 'tableCommand' &&
        /^(analyze|check|optimize|repair)$/.test(statement.command);
}

/** ANALYZE and its kin report on each physical table, and one database would say each thing once. */
export function restateMaintenance(context: StatementContext): Restate {
  return (result) => {
    const rename = reportRenamer(context);
    const said = new Set<string>();
    return editRows(result, context.dialect, (own) => {
      const cells = own.map((cell) => editText(cell, rename));
      const line = JSON.stringify(cells);
      if (said.has(line)) return undefined;
      said.add(line);
      return cells;
    });
  };
}
