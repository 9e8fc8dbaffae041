import { findAll } from '@shardloom/ast';
import type { Block, BoundStatement, StatementText, Token, Values } from '@shardloom/spi';
import { holesOf } from '../compile/data-plan.ts';
import type { Database } from '../database.ts';

export type ResultNames = ReadonlyMap<number, (values: Values) => string>;

/**
 * The result columns that are named by text which tokens change. An alias would keep the name, but
 * it would also show the server the values that the tokens hide.
 */
export function namesByText(
  { stages, dialect, home }: Database,
  { ast, root }: BoundStatement,
  text: StatementText,
  tokens: readonly Token[],
): ResultNames {
  const { outputs = [], select, node } = firstPart(root);
  const items = select?.items ?? findAll(node, 'selectItem');
  const names = new Map<number, (values: Values) => string>();
  for (const item of ast.kind === 'explain' ? [] : items) {
    const position = outputs.findIndex(({ expression }) => expression === item.expression);
    if (position < 0 || item.alias || !dialect.semantics.namedByText?.(item.expression)) continue;
    if (!tokens.some(({ start }) => start >= item.start && start < item.stop)) continue;
    const only: Token = {
      start: 0,
      stop: text.sql.length,
      render: (context) => context.typed(item),
    };
    const template = stages.rewrite(text.sql, holesOf(ast, text), [only], dialect.syntax);
    names.set(position, (values) => template({ dataSource: home, nodes: [] }, 0, values).sql);
  }
  return names;
}

/** A set operation has the names of its first part. */
function firstPart(block: Block): Block {
  if (block.select) return block;
  const { node, parts } = block;
  const inner = node.kind === 'setOperation' ? parts[0] : node.kind === 'query' && parts.at(-1);
  return inner ? firstPart(inner) : block;
}
