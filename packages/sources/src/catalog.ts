import { Readable } from 'node:stream';
import type { Show, TableRef } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { SourceColumn, SourceRow, SourceSchema } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { withoutSchemas, type Edit } from './edits.ts';
import { schemaNamed, tableNamed, type MountedSchema, type Mounts } from './mounts.ts';
import type { Sourced } from './statement.ts';

type Entry = Readonly<Record<string, string | number>>;

/** So that no statement nests its unions very deep. */
const rowsPerUnion = 50;
/** Beyond any number that a server gives to its own objects, in practice. */
const firstId = 2_100_000_000;

async function tablesOf({
  schemas,
}: Mounts): Promise<(MountedSchema & { table: string; id: number })[]> {
  const listed = await Promise.all(
    // A source that is down must not take the whole catalog with it.
    schemas.map(async (each, at) =>
      (await each.schema.tables().catch(() => [])).map((table) => ({
        ...each,
        table,
        id: firstId + at,
      })),
    ),
  );
  return listed.flat();
}

/** What each catalog view says of the sources, by the names of its columns. */
const views: Readonly<Record<string, (mounts: Mounts) => Promise<Entry[]> | Entry[]>> = {
  schemata: ({ schemas, database }) =>
    schemas.map(({ name }) => ({ catalog_name: database, schema_name: name })),
  tables: async (mounts) =>
    (await tablesOf(mounts)).map(({ name, table }) => ({
      table_catalog: mounts.database,
      table_schema: name,
      table_name: table,
      table_type: 'BASE TABLE',
    })),
  async columns(mounts) {
    const entries: Entry[] = [];
    for (const { name, schema, table } of await tablesOf(mounts)) {
      const { columns } = await schema
        .table(table)
        .catch(() => ({ columns: [] as readonly SourceColumn[] }));
      columns.forEach((column, at) => {
        const type = mounts.dialect.sources.typeName(column.type);
        const place = {
          table_catalog: mounts.database,
          table_schema: name,
          table_name: table,
          ordinal_position: at + 1,
        };
        entries.push({
          ...place,
          column_name: column.name,
          data_type: type.replace(/\(.*/, ''),
          column_type: type,
          is_nullable: 'YES',
        });
      });
    }
    return entries;
  },
  pg_tables: async (mounts) =>
    (await tablesOf(mounts)).map(({ name, table }) => ({ schemaname: name, tablename: table })),
  pg_namespace: ({ schemas }) =>
    schemas.map(({ name }, at) => ({ oid: String(firstId + at), nspname: name })),
  pg_class: async (mounts) =>
    (await tablesOf(mounts)).map(({ table, id }, at) => ({
      oid: String(firstId + 1000 + at),
      relname: table,
      relnamespace: String(id),
      relkind: 'r',
    })),
};

/** The view that a table is, if sources appear in it. */
export function viewOf({ name: { qualifiers, name } }: TableRef): string | undefined {
  const [schema, view] = [qualifiers.at(-1)?.name.toLowerCase(), name.name.toLowerCase()];
  const inPlace = view.startsWith('pg_')
    ? (schema ?? 'pg_catalog') === 'pg_catalog'
    : schema === 'information_schema';
  return inPlace && Object.hasOwn(views, view) ? view : undefined;
}

/** The views that a query reads, and in which it may be looking for sources. */
export function viewsIn({ mounts, ast, others }: Sourced): TableRef[] {
  if (ast.kind !== 'query' || mounts.schemas.length === 0) return [];
  // Tools go on from these to tables of which a source has none, so only one that asks by name gets any.
  const asks = findAll(ast, 'literal').some(({ value }) =>
    schemaNamed(mounts, value.replace(/^\^\((.*)\)\$$/, '$1')),
  );
  return others.filter(
    (node) =>
      viewOf(node) !== undefined && (asks || !/^pg_(class|namespace)$/.test(viewOf(node) ?? '')),
  );
}

/** Adds the sources' rows to each view. Constants take the types of the view's own columns. */
export async function catalogEdits(statement: Sourced): Promise<Edit[]> {
  const { mounts, session, sql } = statement;
  const edits: Edit[] = [];
  for (const node of viewsIn(statement)) {
    const own = `SELECT * FROM ${sql.slice(node.name.start, node.name.stop)}`;
    const { columns = [] } = await session.prepare(own, []);
    const literal = (value: string | number | undefined): string =>
      typeof value === 'string' ? mounts.dialect.supply.literal(value) : String(value ?? 'NULL');
    const rows = ((await views[viewOf(node) ?? '']?.(mounts)) ?? []).map(
      (entry) =>
        ` UNION ALL SELECT ${columns.map(({ name }) => literal(entry[name.toLowerCase()])).join(', ')}`,
    );
    const parts = [own];
    while (rows.length > 0)
      parts.push(
        `SELECT * FROM (${own} WHERE FALSE${rows.splice(0, rowsPerUnion).join('')}) AS sources`,
      );
    const { name } = node.name;
    edits.push({
      ...node.name,
      text: `(${parts.join(' UNION ALL ')}) ${node.alias ? '' : `AS ${sql.slice(name.start, name.stop)} `}`,
    });
  }
  return edits.length > 0
    ? [...edits, ...withoutSchemas(statement, /^(information_schema|pg_catalog)$/i)]
    : [];
}

/** The same views, for a logical database that has no server's. */
export function informationSchema(mounts: Mounts): SourceSchema {
  const place = ['table_catalog', 'table_schema', 'table_name'];
  const names: Readonly<Record<string, readonly string[]>> = {
    schemata: ['catalog_name', 'schema_name'],
    tables: [...place, 'table_type'],
    columns: [
      ...place,
      'column_name',
      'ordinal_position',
      'is_nullable',
      'data_type',
      'column_type',
    ],
  };
  return {
    tables: () => Promise.resolve(Object.keys(names)),
    async table(view) {
      const own = names[view] ?? [];
      const rows = ((await views[view]?.(mounts)) ?? []).map((entry) =>
        own.map((name) => String(entry[name])),
      );
      return {
        columns: own.map((name) => ({
          name,
          type: { name: name === 'ordinal_position' ? 'int' : 'text' },
        })),
        scan: () => Readable.from([rows]),
      };
    },
  };
}

export interface Listing {
  readonly names: readonly string[];
  readonly rows: readonly SourceRow[];
}

/** MySQL's SHOW TABLES and SHOW COLUMNS of a source, which is one of `implied` unless it is named. */
export async function listingOf(
  mounts: Mounts,
  show: Show,
  implied: readonly MountedSchema[],
): Promise<Listing | undefined> {
  const { subject, object, full, like, where } = show;
  const qualifier = (show.database?.name ?? object?.name.qualifiers.at(-1))?.name;
  const named = schemaNamed(mounts, qualifier);
  const schemas = named ? [named] : qualifier === undefined ? implied : [];
  const isAboutTables = /^(create (table|view)|index|table status|open tables|triggers)$/.test(
    subject,
  );
  // The database would answer of its own tables.
  if (schemas.length > 0 && isAboutTables)
    throw new Refusal(
      `SHOW ${subject.toUpperCase()} of a source`,
      'Use SHOW TABLES or SHOW COLUMNS.',
    );
  if (schemas.length === 0 || !/^(tables|columns)$/.test(subject)) return undefined;
  if (like ?? where)
    throw new Refusal(
      "SHOW of a source's tables or columns with LIKE or WHERE",
      'Query information_schema.',
    );
  if (object) {
    const { table } = await tableNamed(schemas, object.name.name.name);
    const rows = table.columns.map(({ name, type }) => [
      name,
      mounts.dialect.sources.typeName(type),
      'YES',
      '',
      null,
      '',
    ]);
    return { names: ['Field', 'Type', 'Null', 'Key', 'Default', 'Extra'], rows };
  }
  const tables = (await Promise.all(schemas.map(({ schema }) => schema.tables()))).flat();
  return {
    names: [
      `Tables_in_${schemas.length === 1 ? (schemas[0]?.name ?? '') : mounts.database}`,
      ...(full ? ['Table_type'] : []),
    ],
    rows: tables.map((table) => (full ? [table, 'BASE TABLE'] : [table])),
  };
}
