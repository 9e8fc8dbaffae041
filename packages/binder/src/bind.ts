import type { Copy, Expression, Statement } from '@shardloom/ast';
import { childrenOf, findAll } from '@shardloom/ast';
import type { Bind, Block, BoundInsert, BoundTable } from '@shardloom/spi';
import { hintsIn, sourcesOf } from '@shardloom/spi';
import { bindExpressions, type Binding } from './binding.ts';
import { gatherFacts, restrictTo } from './facts.ts';
import { bindInsert, bindLoad } from './inserts.ts';
import { operandFinder } from './operands.ts';
import { bindQuery, emptyBlock } from './queries.ts';
import { nest, rootScope, type Namespace } from './scope.ts';
import { bindOwnTable, bindWrite } from './writes.ts';

/**
 * Resolves what it can and rejects nothing: a name that it cannot place proves nothing to later
 * stages, and the database itself reports the ones that are mistakes.
 */
export const bind: Bind = (ast, { sql, fingerprint }, context) => {
  let facts: ReturnType<typeof gatherFacts> | undefined;
  const binding: Binding = {
    context,
    sql,
    tables: [],
    columns: new Map(),
    undeclared: new Set(),
    operand: operandFinder(fingerprint.slots),
    conditionOf: (table) => restrictTo(table, (facts ??= gatherFacts(root)).get(table) ?? []),
    block: (node, scope) =>
      node.kind === 'query' ? bindQuery(binding, node, scope) : bindWrite(binding, node, scope),
  };
  const root = bindRoot(binding, ast);
  const target = sourcesOf(root)
    .flatMap((source) => (source.kind === 'table' ? [source.table] : []))
    .find(({ written }) => written);
  return {
    ast,
    hint: hintsIn(sql.slice(0, ast.start)),
    isFragment: context.fetching !== undefined || context.held === true,
    tables: binding.tables,
    root,
    target,
    insert: target && insertOf(binding, root, target),
    calls: findAll(ast, 'call'),
    undeclared: [...binding.undeclared],
    column: (reference) => binding.columns.get(reference),
    operand: binding.operand,
    wording: (expression) => wordingOf(sql, expression),
  };
};

function bindRoot(binding: Binding, ast: Statement): Block {
  switch (ast.kind) {
    case 'query':
    case 'insert':
    case 'update':
    case 'delete':
    case 'merge':
    case 'joinedWrite':
      return binding.block(ast, rootScope);
    case 'explain':
    case 'setStatement':
      return bindRoot(binding, ast.statement);
    case 'set':
      return {
        ...emptyBlock,
        node: ast,
        subqueries: bindExpressions(binding, childrenOf(ast), rootScope),
      };
    case 'copy': {
      if (ast.subject.kind !== 'table') return bindRoot(binding, ast.subject);
      const { sources, names } = bindOwnTable(binding, ast.subject, ast.direction === 'from');
      const subqueries = bindExpressions(
        binding,
        [ast.where, ...(ast.assignments ?? [])],
        nest(rootScope, names),
      );
      const outputs = ast.direction === 'to' ? exported(ast, names) : undefined;
      return { ...emptyBlock, node: ast, from: sources, subqueries, outputs };
    }
    default:
      throw new TypeError(`a statement of kind "${ast.kind}" has no rows to bind`);
  }
}

function exported({ columns: listed }: Copy, { columns, complete }: Namespace): Block['outputs'] {
  const all = columns.map(({ column }) => column);
  const chosen = listed.length
    ? listed.map(({ name }) => all.find((column) => column.name === name))
    : all.filter(({ base }) => !base?.column.computed);
  if (!complete || !chosen.every((column) => column !== undefined)) return undefined;
  return chosen.map((column) => ({
    name: column.name,
    column,
    expression: undefined,
    owner: undefined,
  }));
}

function insertOf(
  binding: Binding,
  { node, parts }: Block,
  target: BoundTable,
): BoundInsert | undefined {
  if (node.kind === 'insert')
    return bindInsert(binding, node, target.table, parts.at(-1)?.outputs?.length);
  return node.kind === 'copy' ? bindLoad(binding, node, target.table) : undefined;
}

function wordingOf(sql: string, expression: Expression): string {
  const gaps = [...findAll(expression, 'column'), ...findAll(expression, 'literal')];
  let text = '';
  let position = expression.start;
  for (const { start, stop } of gaps.sort((a, b) => a.start - b.start)) {
    text += `${sql.slice(position, start)}?`;
    position = stop;
  }
  return (text + sql.slice(position, expression.stop)).replace(/\s+/g, '').toLowerCase();
}
