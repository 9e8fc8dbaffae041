import type { Node, TableRef, Write } from '@shardloom/ast';
import type { Block } from '@shardloom/spi';
import { bindExpressions, type Binding } from './binding.ts';
import { conjuncts } from './conditions.ts';
import { bindFrom, bindTable, type BoundFrom } from './from.ts';
import { outputsOf } from './outputs.ts';
import { bindWith, emptyBlock } from './queries.ts';
import { combine, freshColumn, namesOf, nest, type Namespace, type Scope } from './scope.ts';

/** A statement's own table is never a common table, whatever WITH declares. */
export function bindOwnTable(binding: Binding, node: TableRef, written: boolean): BoundFrom {
  const { table, relation } = bindTable(binding, node, written);
  return { sources: [{ kind: 'table', table }], names: namesOf(relation), subqueries: [] };
}

export function bindWrite(binding: Binding, write: Write, outermost: Scope): Block {
  const { scope: outer, parts } = bindWith(binding, write.with, outermost);
  const own = bindOwnTable(binding, write.table, true);

  function block(from: BoundFrom, clauses: (Node | undefined)[], names = from.names): Block {
    const scope = nest(outer, from.names);
    const subqueries = [
      ...from.subqueries,
      ...bindExpressions(binding, clauses, nest(outer, names)),
      ...bindExpressions(binding, write.returning, scope),
    ];
    const outputs = outputsOf(binding, write.returning, scope);
    return { ...emptyBlock, node: write, from: from.sources, outputs, subqueries, parts };
  }

  switch (write.kind) {
    case 'insert':
      if (write.source) parts.push(binding.block(write.source, outer));
      return block(own, [...write.columns, write.onConflict], withExcluded(own.names));
    case 'update':
    case 'delete': {
      const assignments = write.kind === 'update' ? write.assignments : [];
      const bound = block(bindFrom(binding, write.from, outer, own), [...assignments, write.where]);
      return { ...bound, where: conjuncts(binding, write.where) };
    }
    case 'merge':
      return block(bindFrom(binding, [write.source], outer, own), [write.on, ...write.branches]);
  }
}

/** In an upsert, `excluded` is the row that could not be inserted. */
function withExcluded(names: Namespace): Namespace {
  const columns = names.columns.map(({ column }) => freshColumn(column.name));
  const excluded = { name: 'excluded', columns, complete: names.complete, table: undefined };
  return combine(names, { relations: [excluded], columns: [], complete: true });
}
