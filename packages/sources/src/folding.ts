import type { ColumnRef, TableRef } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Edit } from './edits.ts';
import { Scopes } from './scopes.ts';
import type { Sourced } from './statement.ts';

/** Whether it could name a table's column and not a source's, which is staged in lower case. */
export function keepsCapitals({ name }: ColumnRef): boolean {
  return name.quoted && name.name !== name.name.toLowerCase();
}

/** Puts the names of sources' columns in lower case, however the client has quoted them. */
export async function folded(statement: Sourced): Promise<Edit[]> {
  const { mounts, ast, references } = statement;
  const { semantics, syntax } = mounts.dialect;
  if (semantics.names.partsIgnoreCase) return [];
  const staged = references.flatMap(({ table }) =>
    table.columns.map(({ name }) => name.toLowerCase()),
  );
  const quoted = findAll(ast, 'column').filter(
    (column) => keepsCapitals(column) && staged.includes(column.name.name.toLowerCase()),
  );
  if (quoted.length === 0) return [];
  const declared = await declaredIn(statement);
  return [...new Set(quoted.map(({ name }) => name.name))].flatMap((name) => {
    const declaring = statement.others.filter((table) => declared.get(table)?.includes(name));
    const scopes = new Scopes(statement, name, declaring);
    return quoted
      .filter((column) => column.name.name === name && scopes.ownerOf(column) === 'source')
      .map((column) => ({ ...column.name, text: syntax.identifier(name.toLowerCase(), true) }));
  });
}

/** The columns of each table that is no source's. */
async function declaredIn({ session, sql, others }: Sourced): Promise<Map<TableRef, string[]>> {
  const declared = new Map<TableRef, string[]>();
  for (const node of others) {
    const table = sql.slice(node.name.start, node.name.stop);
    const { columns = [] } = await session.prepare(`SELECT * FROM ${table}`, []);
    declared.set(
      node,
      columns.map(({ name }) => name),
    );
  }
  return declared;
}
