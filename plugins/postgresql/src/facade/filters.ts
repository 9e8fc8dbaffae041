import type { Catalog } from '@shardloom/spi';
import { quoteText } from '../dialect/syntax.ts';
import { isShownId, isShownIn, isShownName, isShownObject } from './hidden.ts';
import { isShownSchema, isUsersOwn } from './hidden.ts';
import type { SystemRelation } from './references.ts';

/** How a condition refers to one of the relation's columns. */
type Column = (name: string) => string;

// Most rules go by the names of columns, so they also hold for views that a newer server adds.

/** The relation that a row belongs to. A foreign key stays with its own table, whatever it refers to. */
const relationId = /^(?!confrelid$|reltoastrelid$|typrelid$)\w*relid$|^(ev_class|relation)$/;

/** The schema that a row is about, or that its object is in. */
const schemaName = /^(nspname|schemaname|schema_name|(table|constraint|object|udt)_schema)$/;

const objectIds = [
  ['classid', 'objid'],
  ['refclassid', 'refobjid'],
  ['classoid', 'objoid'],
] as const;

const relationNames = [
  ['schemaname', 'tablename'],
  ['schemaname', 'viewname'],
  ['schemaname', 'sequencename'],
  ['table_schema', 'table_name'],
  ['sequence_schema', 'sequence_name'],
  ['event_object_schema', 'event_object_table'],
  ['foreign_table_schema', 'foreign_table_name'],
  ['object_schema', 'object_name'],
] as const;

const thisDatabase =
  '(SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database())';

const particular: Readonly<Record<string, (column: Column, catalog: Catalog) => string>> = {
  pg_class: (column) => isShownId('relations', column('oid')),
  // Drivers read this at every connection, so it is spared the long list of objects.
  pg_type: (column) =>
    `${isShownId('types', column('oid'))} AND ${isShownId('types', column('typelem'))}`,
  pg_statistic_ext_data: (column) => isShownIn('pg_statistic_ext', column('stxoid')),
  // Samples of the system's own tables are full of physical names.
  pg_statistic: (column) => isUsersOwn(column('starelid')),
  pg_stats: (column) => `${column('schemaname')} <> 'pg_catalog'`,
  pg_locks: (column) => `coalesce(${column('database')}, 0) IN (0, ${thisDatabase})`,
  pg_shdepend: (column) => `${column('dbid')} IN (0, ${thisDatabase})`,
  // The rest are Shardloom's, on a connection that many clients have used.
  pg_prepared_statements: (column) => column('from_sql'),
  pg_cursors: (column) => `${column('name')} !~ '^$|^shardloom'`,
  // A branch of a commit over several shards.
  pg_prepared_xacts: (column) => `${column('gid')} !~ '^shardloom[0-9]+_'`,
  udt_privileges: rowType,
  role_udt_grants: rowType,
  // Before version 18, NOT NULL appears here under a name made of ids.
  check_constraints: (column) =>
    isShownId(
      'relations',
      `pg_catalog.substring(${column('constraint_name')}, '^[0-9]+_([0-9]{1,9})_[0-9]+_not_null$')::pg_catalog.oid`,
    ),
};

function rowType(column: Column, catalog: Catalog): string {
  return isShownName('names', column('udt_schema'), column('udt_name'), catalog);
}

/** What a row must meet to be one that a single database would have. */
export function conditionsOf(relation: SystemRelation, column: Column, catalog: Catalog): string[] {
  const { name, columns } = relation;
  const present = (pair: readonly string[]): boolean => pair.every((one) => columns.includes(one));
  const byId = columns.filter((one) => relationId.test(one));
  const constraint = ['constraint_schema', 'constraint_name'] as const;
  const database = columns.find((one) => namesAnyDatabase(relation, one));
  return [
    ...byId.map((id) => isShownId('relations', column(id))),
    ...columns.filter((one) => schemaName.test(one)).map((one) => isShownSchema(column(one))),
    ...objectIds.filter(present).map(([of, id]) => isShownObject(column(of), column(id))),
    ...(byId.length > 0 ? [] : relationNames.filter(present)).map(([schema, table]) =>
      isShownName('names', column(schema), column(table), catalog),
    ),
    ...(present(constraint)
      ? [isShownName('constraints', column(constraint[0]), column(constraint[1]), catalog)]
      : []),
    ...(database === undefined
      ? []
      : [`(${column(database)} = pg_catalog.current_database()) IS NOT FALSE`]),
    ...(particular[name] ? [particular[name](column, catalog)] : []),
  ];
}

function namesAnyDatabase({ name }: SystemRelation, column: string): boolean {
  return (
    column === 'datname' ||
    (column === 'database' && /^pg_(prepared_xacts|replication_slots)$/.test(name))
  );
}

/** The value to show in place of a column's own, if that would give physical names away. */
export function substituteFor(
  relation: SystemRelation,
  column: string,
  value: string,
  database: string,
): string | undefined {
  const logical = (type: string): string =>
    `CAST(CASE WHEN ${value} IS NOT NULL THEN ${quoteText(database)} END AS ${type})`;
  if (namesAnyDatabase(relation, column)) return logical('pg_catalog.name');
  if (relation.schema === 'information_schema' && /_catalog$|^catalog_name$/.test(column))
    return logical('information_schema.sql_identifier');
  const isPhysicalText = /^(pg_stat_activity\.query|pg_backend_memory_contexts\.ident)$/;
  return isPhysicalText.test(`${relation.name}.${column}`) ? `''::pg_catalog.text` : undefined;
}
