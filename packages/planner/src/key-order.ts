import type { BoundColumn, Condition, Term, Token } from '@shardloom/spi';
import { insertAt, isGrouped, type Planning } from './planning.ts';

export interface KeyOrder {
  readonly terms: readonly Term[];
  /** Has each unit sort its own rows. */
  readonly token: Token;
}

/**
 * Where tables are stored in the order of their primary keys, rows that are asked for by those keys
 * come in that order. Nothing promises it, but clients rely on it: TypeORM reads back the rows of a
 * bulk insert so, and gives their ids to its objects by position.
 */
export function keyOrder(planning: Planning): KeyOrder | undefined {
  const { statement, dialect } = planning;
  const { root } = statement;
  const { select, query, from } = root;
  const [source] = from;
  if (!dialect.semantics.storesByKey || statement.isFragment || !select || select.distinct)
    return undefined;
  if (source?.kind !== 'table' || from.length > 1 || !root.outputs) return undefined;
  if (query !== statement.ast || root.orderBy.length > 0 || query.limit) return undefined;
  if (query.locking.length > 0 || isGrouped(planning, root)) return undefined;

  const { table, columns, node } = source.table;
  const names = table.parts.find((part) => part.primary)?.unique?.columns ?? [];
  const key = names.flatMap((name) => columns.find((column) => column.name === name) ?? []);
  const isLookedUp = (column: BoundColumn): boolean =>
    column.base?.column.type.family === 'integer' &&
    root.where.some((condition) => pins(condition, column));
  const hasOneValue = (column: BoundColumn): boolean =>
    root.where.some((it) => it.kind === 'in' && it.column === column && it.values.length === 1);
  if (key.every(hasOneValue) || !key.every(isLookedUp)) return undefined;

  // Qualified, since the select list may give the same name to something else.
  const owner = node.alias?.name ?? node.name.name;
  const render: Token['render'] = (context) =>
    ` ORDER BY ${key.map(({ name }) => `${context.text(owner)}.${dialect.syntax.identifier(name)}`).join(', ')} `;
  return {
    terms: key.map((column) => ({ expression: undefined, column, owner: undefined })),
    token: insertAt(select.stop, render),
  };
}

function pins(condition: Condition, column: BoundColumn): boolean {
  switch (condition.kind) {
    case 'in':
      return condition.column === column;
    case 'and':
      return condition.parts.some((each) => pins(each, column));
    case 'or':
      return condition.parts.every((each) => pins(each, column));
    default:
      return false;
  }
}
