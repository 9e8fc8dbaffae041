import type { ColumnRef, FromItem, Select, Span, TableRef } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { Refusal } from '@shardloom/spi';
import type { Edit } from './edits.ts';
import type { Reference, Sourced } from './statement.ts';

/** The columns of each table that is no source's. */
type Declared = ReadonlyMap<FromItem, readonly string[]>;

/** Whether it could name a table's column and not a source's, which is staged in lower case. */
export function keepsCapitals({ name }: ColumnRef): boolean {
  return name.quoted && name.name !== name.name.toLowerCase();
}

/** Puts the names of sources' columns in lower case, however the client has quoted them. */
export async function folded(statement: Sourced): Promise<Edit[]> {
  const { mounts, ast, references } = statement;
  if (mounts.dialect.semantics.names.partsIgnoreCase) return [];
  const aliases = findAll(ast, 'selectItem').map(({ alias }) => alias?.name);
  const quoted = findAll(ast, 'column')
    .filter((column) => keepsCapitals(column) && !aliases.includes(column.name.name))
    .filter((column) => references.some((reference) => hasColumn(reference, column)));
  if (quoted.length === 0) return [];
  const declared = await declaredIn(statement);
  return quoted
    .filter((column) => isOfSource(statement, declared, column))
    .map(({ name }) => ({
      ...name,
      text: mounts.dialect.syntax.identifier(name.name.toLowerCase(), true),
    }));
}

async function declaredIn({ session, sql, others }: Sourced): Promise<Declared> {
  const declared = new Map<FromItem, string[]>();
  for (const node of others) {
    const table = sql.slice(node.name.start, node.name.stop);
    const { columns = [] } = await session.prepare(`SELECT * FROM ${table}`, []);
    declared.set(
      node,
      [...(node.alias?.columns ?? []), ...columns].map(({ name }) => name),
    );
  }
  return declared;
}

function isOfSource(
  { ast, references, others }: Sourced,
  declared: Declared,
  column: ColumnRef,
): boolean {
  const { name } = column.name;
  const owner = column.qualifiers.at(-1)?.name;
  const isOwner = (table: TableRef): boolean => (table.alias ?? table.name).name.name === owner;
  if (others.some(isOwner)) return false;
  if (references.some(({ node }) => isOwner(node))) return true;
  if (![...declared.values()].some((names) => names.includes(name))) return true;
  if (owner !== undefined) return false;

  // A table has the very name too, so the nearest FROM that has either decides.
  for (const { from } of selectsAround(ast, column)) {
    const items = from.flatMap(joined);
    if (items.some((item) => declared.get(item)?.includes(name))) return false;
    if (references.some((it) => items.includes(it.node) && hasColumn(it, column))) return true;
    if (items.some((item) => !declared.has(item) && !references.some(({ node }) => node === item)))
      throw new Refusal(
        `"${name}", which could be a table's column or a source's`,
        "Put its table's name before it, or write a source's column in lower case.",
      );
  }
  return false;
}

function hasColumn({ table }: Reference, { name }: ColumnRef): boolean {
  return table.columns.some((column) => column.name.toLowerCase() === name.name.toLowerCase());
}

/** The innermost first. A query's ORDER BY counts as part of its SELECT. */
function selectsAround(ast: Sourced['ast'], { start, stop }: Span): Select[] {
  return [...findAll(ast, 'select'), ...findAll(ast, 'query')]
    .filter((it) => it.start <= start && stop <= it.stop)
    .sort((a, b) => a.stop - a.start - (b.stop - b.start))
    .flatMap((it) => (it.kind === 'select' ? it : it.body.kind === 'select' ? it.body : []));
}

function joined(item: FromItem): FromItem[] {
  return item.kind === 'join' ? [item.left, item.right].flatMap(joined) : [item];
}
