import type { Catalog } from '@shardloom/spi';
import { quoteText } from '../dialect/syntax.ts';
import { ownSchema } from '../two-phase/table.ts';

/** Objects below this id come with the server. */
const firstUserId = 16384;

const isPart = `deptype IN ('a', 'i')`;

const classOf = (name: string): string => `'pg_catalog.${name}'::pg_catalog.regclass`;

/**
 * Common tables that list what a client must not see. They find it by name when the statement
 * runs, so they include what its own transaction has made, and one that is not read costs nothing.
 *
 * Each list passes through an array, which makes the planner take it for a few rows. It then
 * always hashes the list, and does not spend half a second compiling a query that uses it. For the
 * same reason none is recursive.
 */
export function hiddenLists({ physicalTables, defaultSchema }: Catalog): string {
  const shards = `{${physicalTables.map((name) => `"${name.replace(/["\\]/g, '\\$&')}"`).join()}}`;
  const schema = `(SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = ${quoteText(defaultSchema)})`;
  const own = `SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = '${ownSchema}'`;
  const among = (list: string): string => `IN (SELECT id FROM shardloom_${list})`;
  const lists = {
    named: `SELECT oid FROM pg_catalog.pg_class
      WHERE relkind IN ('r', 'p', 'f', 'S', 'v') AND (relnamespace = (${own}) OR relnamespace = ${schema}
        AND (relname IN (SELECT pg_catalog.unnest(${quoteText(shards)}::pg_catalog.name[]))
             OR pg_catalog.starts_with(relname, 'shardloom_')))`,
    tables: `TABLE shardloom_named UNION ALL SELECT inhrelid FROM pg_catalog.pg_inherits
      WHERE pg_catalog.pg_partition_root(inhrelid)::pg_catalog.oid ${among('named')}`,
    // With their sequences and toast tables.
    stores: `TABLE shardloom_tables UNION ALL SELECT objid FROM pg_catalog.pg_depend
      WHERE refclassid = ${classOf('pg_class')} AND refobjid ${among('tables')}
        AND classid = ${classOf('pg_class')} AND objsubid = 0 AND ${isPart}`,
    relations: `TABLE shardloom_stores
      UNION ALL SELECT indexrelid FROM pg_catalog.pg_index WHERE indrelid ${among('stores')}`,
    types: `SELECT reltype FROM pg_catalog.pg_class WHERE oid ${among('tables')}`,
    names: `SELECT relname FROM pg_catalog.pg_class WHERE oid ${among('relations')}`,
    // Constraints of different tables may share a name, which then has to stay.
    constraints: `SELECT conname FROM pg_catalog.pg_constraint WHERE connamespace = ${schema}
      GROUP BY conname HAVING pg_catalog.bool_and(conrelid ${among('tables')})`,
  };
  const owners = `SELECT ${classOf('pg_class')}::pg_catalog.oid, id FROM shardloom_relations
    UNION ALL SELECT ${classOf('pg_namespace')}::pg_catalog.oid, oid FROM (${own}) own`;
  return [
    ...Object.entries(lists).map(
      ([name, query]) =>
        `shardloom_${name} AS MATERIALIZED (SELECT pg_catalog.unnest(ARRAY(${query})) AS id)`,
    ),
    // First row types, constraints, defaults and the like; then array types and keys' triggers.
    withParts('shardloom_parts', owners),
    withParts('shardloom_objects', 'TABLE shardloom_parts'),
  ].join(', ');
}

/** A list of objects of any class: the owners, and what would be dropped with them. */
function withParts(name: string, owners: string): string {
  return `${name} AS MATERIALIZED (
    SELECT pg_catalog.unnest(pg_catalog.array_agg(class)) AS class, pg_catalog.unnest(pg_catalog.array_agg(id)) AS id
    FROM (${owners} UNION SELECT classid, objid FROM pg_catalog.pg_depend
      WHERE (refclassid, refobjid) IN (${owners}) AND objsubid = 0 AND ${isPart}) found (class, id))`;
}

// Each test is one OR, whose cheap side spares the list, and which the planner cannot make a join of.

export function isShownId(list: 'relations' | 'types', id: string): string {
  return `(${id} IS NULL OR ${id} < ${firstUserId} OR ${id} NOT IN (SELECT id FROM shardloom_${list}))`;
}

export function isShownObject(classId: string, id: string): string {
  return `(${id} < ${firstUserId} OR (${classId}, ${id}) NOT IN (SELECT class, id FROM shardloom_objects))`;
}

export function isShownIn(catalogName: string, id: string): string {
  return isShownObject(`${classOf(catalogName)}::pg_catalog.oid`, id);
}

export function isShownName(
  list: 'names' | 'constraints',
  schema: string,
  name: string,
  { defaultSchema }: Catalog,
): string {
  return `(${schema} IN (${quoteText(defaultSchema)}, 'pg_toast') AND ${name} IN (SELECT id FROM shardloom_${list})) IS NOT TRUE`;
}

export function isShownSchema(name: string): string {
  return `${name} IS DISTINCT FROM '${ownSchema}'`;
}

export function isUsersOwn(id: string): string {
  return `${id} >= ${firstUserId}`;
}
