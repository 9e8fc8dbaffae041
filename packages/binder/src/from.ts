import type { Alias, FromItem, Identifier, Join, TableRef } from '@shardloom/ast';
import { childrenOf } from '@shardloom/ast';
import type { Block, BoundColumn, Condition, Source } from '@shardloom/spi';
import { originOf } from '@shardloom/spi';
import { bindExpressions, type Binding } from './binding.ts';
import { conjuncts, sameValue } from './conditions.ts';
import { combine, freshColumn, namesOf, nest, noNames } from './scope.ts';
import type { Namespace, OpenTable, Relation, Scope, Shape } from './scope.ts';

export interface BoundFrom {
  readonly sources: readonly Source[];
  readonly names: Namespace;
  /** Queries in join conditions and in the arguments of functions. */
  readonly subqueries: readonly Block[];
}

interface BoundItem extends Omit<BoundFrom, 'sources'> {
  readonly source: Source;
}

export function bindFrom(
  binding: Binding,
  items: readonly FromItem[],
  outer: Scope,
  start: BoundFrom = { sources: [], names: noNames, subqueries: [] },
): BoundFrom {
  return items.reduce((before, item) => {
    const bound = bindItem(binding, item, outer, before.names);
    return {
      sources: [...before.sources, bound.source],
      names: combine(before.names, bound.names),
      subqueries: [...before.subqueries, ...bound.subqueries],
    };
  }, start);
}

/** `before` is what stands to the left, which only lateral items can see. */
function bindItem(binding: Binding, item: FromItem, outer: Scope, before: Namespace): BoundItem {
  switch (item.kind) {
    case 'table': {
      const { qualifiers, name } = item.name;
      const common = qualifiers.length === 0 ? outer.commonTables.get(name.name) : undefined;
      if (common) {
        const relation = aliased(name.name, common, item.alias);
        return leaf({ kind: 'other', columns: relation.columns }, relation, []);
      }
      const { table, relation } = bindTable(binding, item, false);
      const subqueries = bindExpressions(binding, childrenOf(item), nest(outer, before));
      return leaf({ kind: 'table', table }, relation, subqueries);
    }
    case 'derived': {
      const { lateral } = item;
      const block = binding.block(item.query, lateral ? nest(outer, before) : outer);
      const relation = aliased('', shapeOf(block), item.alias);
      return leaf({ kind: 'derived', block, lateral, columns: relation.columns }, relation, []);
    }
    case 'functionTable': {
      const [first] = item.calls;
      const name = first ? binding.context.dialect.semantics.outputName(first) : '';
      const relation = aliased(name, { columns: [], complete: false }, item.alias);
      const subqueries = bindExpressions(binding, item.calls, nest(outer, before));
      return leaf({ kind: 'other', columns: relation.columns }, relation, subqueries);
    }
    case 'join':
      return bindJoin(binding, item, outer, before);
  }
}

function leaf(source: Source, relation: Relation, subqueries: readonly Block[]): BoundItem {
  return { source, names: namesOf(relation), subqueries };
}

export function bindTable(
  binding: Binding,
  node: TableRef,
  written: boolean,
): { table: OpenTable; relation: Relation } {
  const { catalog, searchPath } = binding.context;
  const logical = catalog.table(node.name.qualifiers.at(-1)?.name, node.name.name.name, searchPath);
  const table: OpenTable = {
    id: binding.tables.length,
    node,
    table: logical,
    written,
    columns: [],
    mentions: [],
    condition: () => binding.conditionOf(table),
  };
  logical.columns.forEach((column, position) => {
    const name = node.alias?.columns[position]?.name ?? column.name;
    table.columns.push({ name, base: { table, column }, output: undefined });
  });
  binding.tables.push(table);
  const relation = {
    name: (node.alias?.name ?? node.name.name).name,
    columns: table.columns,
    complete: logical.known,
    table: node.alias ? undefined : table,
  };
  return { table, relation };
}

export function shapeOf({ outputs }: Block): Shape {
  return {
    columns: (outputs ?? []).map((output) => ({ name: output.name, base: undefined, output })),
    complete: outputs !== undefined,
  };
}

/** Copies the columns under new names, since each use of a subquery has rows of its own. */
export function renamed(shape: Shape, names: readonly Identifier[]): Shape {
  const columns = shape.columns.map((column, position) => ({
    name: names[position]?.name ?? column.name,
    base: undefined,
    output: column.output ?? { name: column.name, column, expression: undefined, owner: undefined },
  }));
  const beyond = names.slice(columns.length).map(({ name }) => freshColumn(name));
  return { columns: [...columns, ...beyond], complete: shape.complete };
}

function aliased(name: string, shape: Shape, alias: Alias | undefined): Relation {
  return {
    ...renamed(shape, alias?.columns ?? []),
    name: alias?.name.name ?? name,
    table: undefined,
  };
}

function bindJoin(binding: Binding, join: Join, outer: Scope, before: Namespace): BoundItem {
  const left = bindItem(binding, join.left, outer, before);
  const right = bindItem(binding, join.right, outer, combine(before, left.names));
  const both = combine(left.names, right.names);
  const subqueries = bindExpressions(binding, [join.on], nest(outer, both));

  const { outerSideFirst } = binding.context.dialect.semantics.names;
  const merges = join.natural || join.using.length > 0;
  const listed =
    outerSideFirst && merges && join.type === 'right' ? combine(right.names, left.names) : both;
  const shared = sharedColumns(join, left.names, right.names, outerSideFirst ? listed : undefined);
  const sharedNames = new Set(shared.columns.map(({ name }) => name));
  const usingRelation = join.usingAlias && {
    ...shared,
    name: join.usingAlias.name,
    table: undefined,
  };
  const names: Namespace = {
    relations: usingRelation ? [...both.relations, usingRelation] : both.relations,
    columns: [
      ...shared.columns.map((column) => ({ column, of: undefined })),
      ...listed.columns.filter(({ column }) => !sharedNames.has(column.name)),
    ],
    complete: both.complete,
  };
  // With unknown columns in the join, the known ones are not where an alias's list expects them.
  const known = names.complete ? names.columns.map(({ column }) => column) : [];

  const on = [...conjuncts(binding, join.on), ...shared.equalities];
  return {
    source: { kind: 'join', type: join.type, left: left.source, right: right.source, on },
    names: join.alias
      ? namesOf(aliased('', { columns: known, complete: names.complete }, join.alias))
      : names,
    subqueries: [...left.subqueries, ...right.subqueries, ...subqueries],
  };
}

/** The columns that USING or NATURAL makes one, in the order that they have in `order` if that is set. */
function sharedColumns(
  join: Join,
  left: Namespace,
  right: Namespace,
  order: Namespace | undefined,
): Shape & { equalities: Condition[] } {
  const find = (side: Namespace, name: string): BoundColumn | undefined =>
    side.columns.find(({ column }) => column.name === name)?.column;
  const names = join.natural
    ? left.columns.map(({ column }) => column.name).filter((name) => find(right, name))
    : join.using.map(({ name }) => name);
  const place = (name: string): number =>
    order?.columns.findIndex(({ column }) => column.name === name) ?? 0;
  names.sort((a, b) => place(a) - place(b));

  const equalities: Condition[] = [];
  const columns = names.map((name) => {
    const sides = { left: find(left, name), right: find(right, name) };
    const equal = sameValue(sides.left, sides.right);
    equalities.push(...equal);
    // A full join coalesces the sides, and sides of different types or collations are converted.
    const [ours, theirs] = [sides.left, sides.right].map(
      (side) => originOf(side)?.column.type.collation,
    );
    const merges = join.type === 'right' ? [sides.right, sides.left] : [sides.left, sides.right];
    const exact = join.type !== 'full' && equal.length > 0 && ours === theirs;
    return (exact ? merges[0] : undefined) ?? { ...freshColumn(name), merges };
  });
  return { columns, equalities, complete: true };
}
