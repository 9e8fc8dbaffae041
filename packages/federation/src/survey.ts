import type { ColumnRef, Node, Span, Star, TableRef } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, BoundColumn, BoundStatement, BoundTable } from '@shardloom/spi';
import type { FederationHost, Planning, Staging, StatementContext } from '@shardloom/spi';
import { blocksOf, ownColumns, required, routineOf } from '@shardloom/spi';
import { contains, editing, replace, type Writer } from './text.ts';

/** A statement, with what every step of federating it wants to look up. */
export interface Survey extends Planning {
  readonly host: FederationHost;
  readonly staging: Staging;
  /** The statement's text as typed. */
  readonly write: Writer;
  readonly blocks: readonly Block[];
  /** The block whose FROM brings a column in. */
  readonly owners: ReadonlyMap<BoundColumn, Block>;
  /** Names in ORDER BY and the like that stand for an item of their own select list. */
  readonly outputNames: ReadonlySet<Node>;
  /** Those that cannot stay where they are. */
  readonly staged: ReadonlySet<BoundTable>;
  readonly tablesByNode: ReadonlyMap<TableRef, BoundTable>;
  /** Starts names of our own, since nothing in the statement starts with it. */
  readonly prefix: string;
  readonly quote: (name: string) => string;
}

export function surveyOf(
  statement: BoundStatement,
  context: StatementContext,
  host: FederationHost,
): Survey {
  const { sql, values } = host;
  const { staging, syntax } = context.dialect;
  const blocks = blocksOf(statement.root);
  const parameters = findAll(statement.ast, 'parameter');
  const lowered = sql.toLowerCase();
  let prefix = '_s';
  while (new RegExp(`\\b${prefix}[a-z]?\\d`).test(lowered)) prefix = `_${prefix}`;
  return {
    ...context,
    statement,
    host,
    staging: required(staging, 'staging')(values.settings, values.server, statement.ast),
    write: editing(
      ({ start, stop }) => sql.slice(start, stop),
      parameters.map((it) => replace(it, host.parameter(it.index))),
    ),
    blocks,
    owners: new Map(blocks.flatMap((block) => ownColumns(block).map((it) => [it, block] as const))),
    outputNames: new Set(blocks.flatMap((block) => outputNamesOf(statement, block))),
    staged: stagedTables(statement, context.catalog.home),
    tablesByNode: new Map(statement.tables.map((table) => [table.node, table])),
    prefix,
    quote: (name) => syntax.identifier(name, true),
  };
}

function outputNamesOf(statement: BoundStatement, { select, query, outputs }: Block): Node[] {
  const sorted = query?.orderBy.map(({ expression }) => expression) ?? [];
  const items = [...sorted, ...(select?.groupBy ?? []), ...(select?.distinctOn ?? [])];
  return items.filter(
    (item) =>
      item.kind === 'column' &&
      item.qualifiers.length === 0 &&
      !statement.column(item) &&
      outputs?.some(({ name }) => name === item.name.name),
  );
}

/** The rest of a query runs on one source, and that of a write wherever its target is. */
function stagedTables({ tables }: BoundStatement, home: string): Set<BoundTable> {
  const sourceOf = ({ table: { placement } }: BoundTable): string | undefined =>
    placement.kind === 'whole' ? placement.dataSource : undefined;
  const target = tables.find(({ written }) => written);
  const sources = tables.flatMap((table) => sourceOf(table) ?? []);
  const anchor = target ? sourceOf(target) : sources.includes(home) ? home : sources[0];
  // The copies of a table must all be written from one reading of any other.
  const copied = target?.table.placement.kind === 'replicated';
  const stays = (table: BoundTable): boolean =>
    table.written ||
    (table.table.placement.kind === 'replicated' && !copied) ||
    (anchor !== undefined && sourceOf(table) === anchor);
  return new Set(tables.filter((table) => !stays(table)));
}

/** The references in a node that reach out of it, or may. */
export function outsideRefs(survey: Survey, node: Node, within: Span = node): (ColumnRef | Star)[] {
  const { statement, owners, outputNames } = survey;
  const columns = findAll(node, 'column').filter((reference) => {
    const column = statement.column(reference);
    const owner = column && owners.get(column);
    // A block's node goes on past its SELECT, to its ORDER BY, LIMIT or locking clause.
    const origin = owner?.select ?? owner?.node ?? column?.output?.expression;
    return origin ? !contains(within, origin) : !outputNames.has(reference);
  });
  return [...columns, ...findAll(node, 'star').filter(({ qualifiers }) => qualifiers.length > 0)];
}

/** It would give the same on a shard, however often it ran there, and needs no WITH from outside. */
export function isPortable(survey: Survey, node: Node): boolean {
  const own = new Set(findAll(node, 'commonTable').map(({ name }) => name.name));
  const isReachable = (table: TableRef): boolean =>
    survey.tablesByNode.get(table)?.written === false ||
    (own.has(table.name.name.name) && isDeclaredOnce(survey, table.name.name.name));
  return isRepeatable(survey, node) && findAll(node, 'table').every(isReachable);
}

export function isRepeatable(survey: Survey, node: Node): boolean {
  // Text that a fragment makes under other settings would differ from the client's.
  const formats = (): boolean =>
    (['call', 'cast'] as const).some((kind) => findAll(node, kind).length > 0) ||
    findAll(node, 'binary').some(({ operator }) => operator === '||');
  return (
    findAll(node, 'call').every((call) =>
      ['pure', 'clock'].includes(routineOf(survey, call)?.behaviour ?? 'local'),
    ) &&
    findAll(node, 'variable').every(({ name }) => !isAssigned(survey, name)) &&
    !(survey.staging.fetchSettings && formats())
  );
}

function isAssigned({ statement }: Survey, variable: string): boolean {
  return findAll(statement.ast, 'binary').some(
    ({ operator, left }) => operator === ':=' && left.kind === 'variable' && left.name === variable,
  );
}

function isDeclaredOnce({ statement }: Survey, name: string): boolean {
  return findAll(statement.ast, 'commonTable').filter((it) => it.name.name === name).length === 1;
}

/** The table's column that this one passes on, through any number of subqueries. */
export function baseOf(column: BoundColumn | undefined): BoundColumn | undefined {
  return column?.base ? column : column?.output && baseOf(column.output.column);
}

/** What the statement calls a table. */
export function nameOf({ node }: BoundTable): string {
  return (node.alias ?? node.name).name.name;
}
