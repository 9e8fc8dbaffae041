import type { ColumnRef, FromItem, Node, Star } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { ownColumns, type Planning } from '../analysis.ts';
import type { Block } from '../bound.ts';
import { SqlError } from '../errors.ts';
import type { Flow } from './flow.ts';

const listThem = 'List the columns that you need.';

/**
 * The binder leaves alone what it cannot resolve. Here such a name or star must be shown harmless,
 * so it is refused if it is spelt like a protected column, or like a relation that has one.
 */
export function refuseEscapes<Secret>(
  planning: Planning,
  flow: Flow<Secret>,
  resolved: ReadonlySet<Node>,
): void {
  const { statement, dialect, catalog } = planning;
  const { ast } = statement;
  const { blocks, refuse } = flow;
  const given = (block: Block | undefined): Secret | undefined =>
    firstOf(block?.outputs ?? [], flow.ofTerm);

  const columns = named([
    ...blocks.flatMap(ownColumns).map((column) => [column.name, flow.ofColumn(column)] as const),
    ...blocks.flatMap(({ outputs = [] }) => outputs.map((o) => [o.name, flow.ofTerm(o)] as const)),
  ]);
  const [some] = columns.values();
  if (some === undefined) return;

  const tables = new Map<Node, (typeof statement.tables)[number]>(
    statement.tables.map((table) => [table.node, table]),
  );
  const commonTables = named(
    findAll(ast, 'commonTable').map((each) => [
      each.name.name,
      given(flow.blockOf(each.statement)),
    ]),
  );
  function held(item: FromItem): Secret | undefined {
    if (item.kind === 'join') return held(item.left) ?? held(item.right);
    if (item.kind === 'derived') return given(flow.blockOf(item.query));
    if (item.kind === 'functionTable') return undefined;
    const table = tables.get(item);
    return table ? firstOf(table.columns, flow.ofColumn) : commonTables.get(lower(item.name.name));
  }
  const relations = named([
    ...findAll(ast, 'table').map((t) => [(t.alias ?? t.name).name.name, held(t)] as const),
    ...findAll(ast, 'derived').map((t) => [t.alias?.name.name ?? '', held(t)] as const),
    ...findAll(ast, 'insert').map(
      ({ rowAlias, table }) =>
        [rowAlias?.name.name ?? dialect.semantics.names.proposedRow ?? '', held(table)] as const,
    ),
  ]);

  function checkReference(reference: ColumnRef): void {
    const column = statement.column(reference);
    const name = lower(reference.name);
    const qualifier = reference.qualifiers.at(-1);
    const namesake = columns.get(name);
    if (column) return;
    if (namesake !== undefined)
      refuse('a name that may stand for', namesake, 'Qualify it with its table.');
    const whole = relations.get(qualifier ? lower(qualifier) : name);
    if (whole === undefined || dialect.semantics.systemColumn(name)) return;
    if (!qualifier || catalog.routine(name)) return refuse('a whole row that has', whole, listThem);
    const message = `column ${qualifier.name}.${reference.name.name} does not exist`;
    throw new SqlError({ code: '42703', message, offset: reference.start });
  }

  /** A subquery may see the select list around it, ahead of the tables that are further out. */
  function checkAliases(block: Block): void {
    const own = new Set(ownColumns(block));
    for (const { alias, expression } of block.select?.items ?? []) {
      const secret = alias && flow.of(expression);
      if (!alias || secret === undefined) continue;
      for (const reference of findAll(block.node, 'column')) {
        const column = statement.column(reference);
        if (reference.name.name !== alias.name || reference.qualifiers.length > 0) continue;
        if (column && !own.has(column) && flow.of(reference) === undefined)
          refuse('a name that may stand for', secret, 'Choose another alias.');
      }
    }
  }

  function checkStar(star: Star): void {
    const item = flow.parentOf(star);
    const owner = item?.kind === 'selectItem' ? flow.parentOf(item) : undefined;
    const block = owner && flow.blockOf(owner);
    if (block?.outputs) return;
    const qualifier = star.qualifiers.at(-1);
    const secret = qualifier
      ? relations.get(lower(qualifier))
      : block && firstOf(ownColumns(block), flow.ofColumn);
    if (secret !== undefined) refuse('a star whose columns it cannot list, over', secret, listThem);
  }

  for (const select of findAll(ast, 'select'))
    if (!flow.blockOf(select)) refuse('a subquery in this place, beside', some, 'Move it.');
  for (const reference of findAll(ast, 'column'))
    if (!resolved.has(reference)) checkReference(reference);
  findAll(ast, 'star').forEach(checkStar);
  if (dialect.semantics.names.aliasesInHaving) blocks.forEach(checkAliases);
  for (const join of findAll(ast, 'join')) {
    const secret = (join.alias ?? join.usingAlias) && held(join);
    if (secret !== undefined) refuse('an alias for a join that has', secret, 'Use a subquery.');
  }
  for (const { recursive, tables: defined } of findAll(ast, 'with')) {
    // Until a common table is bound, what refers to it has no columns to follow.
    const readSoFar = new Set<string>();
    for (const common of recursive ? defined : []) {
      for (const { name } of findAll(common, 'table')) readSoFar.add(lower(name.name));
      const secret = readSoFar.has(lower(common.name))
        ? commonTables.get(lower(common.name))
        : undefined;
      if (secret !== undefined)
        refuse('a recursive query that carries', secret, 'Recurse over keys, and join it after.');
    }
  }
}

function lower({ name }: { readonly name: string }): string {
  return name.toLowerCase();
}

function named<Secret>(
  pairs: readonly (readonly [string, Secret | undefined])[],
): Map<string, Secret> {
  return new Map(
    pairs.flatMap(([name, secret]) => (secret === undefined ? [] : [[name.toLowerCase(), secret]])),
  );
}

function firstOf<Item, Found>(
  items: readonly Item[],
  find: (item: Item) => Found | undefined,
): Found | undefined {
  return items.map((item) => find(item)).find((found) => found !== undefined);
}
