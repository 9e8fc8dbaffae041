import { createHash } from 'node:crypto';
import type { Syntax } from '@shardloom/spi';

export function isOwnTable(name: string): boolean {
  return name.toLowerCase().startsWith('shardloom_');
}

/** Where a server has schemas, the tables of transactions are kept in this one. */
export const ownSchema = 'shardloom_xa';

/** Made on first use, and so perhaps since the catalog was read. */
export const lazyOwnTables: readonly string[] = ['shardloom_sequence', 'shardloom_ddl_v1'];

/**
 * An unsharded table's shell is told from a table by an empty one of this name in its schema. Unlike
 * a row, that goes with the schema when it is dropped or renamed, and needs no right to read it.
 * Databases store these: never change them.
 */
export function markerOf(table: string): string {
  return `shardloom_shell_v1_${createHash('sha256').update(table).digest('hex').slice(0, 16)}`;
}

/** `schema` is unset for the default one. */
export function markerSql(
  syntax: Syntax,
  verb: 'create' | 'drop',
  schema: string | undefined,
  table: string,
): string {
  const path = [...(schema === undefined ? [] : [schema]), markerOf(table)];
  const name = path.map((part) => syntax.identifier(part, true)).join('.');
  // Some servers are set to refuse a table without a primary key.
  return verb === 'create'
    ? `CREATE TABLE IF NOT EXISTS ${name} (unused int PRIMARY KEY)`
    : `DROP TABLE IF EXISTS ${name}`;
}
