import type { Collation, PhysicalTable, RunQuery, SchemaDialect } from '@shardloom/spi';
import { required, SqlError } from '@shardloom/spi';
import { quoteName } from '../dialect/quoting.ts';
import * as queries from './catalog-queries.ts';
import { collationNamed, collationsByName } from './collations.ts';
import type { ServerTraits } from './column-type.ts';
import { columnOf } from './columns.ts';
import { plainString } from './expressions.ts';
import { partsOf, withParent } from './parts.ts';
import { guardValues, routesAlike } from './redefinition.ts';
import { routinesOf } from './routines.ts';
import { defineShell } from './shell.ts';
import { viewQuery, type Surroundings } from './views.ts';

/** A lock is the whole server's, and its name is short. */
const lockName = "CONCAT('shardloom ', CRC32(CONCAT_WS(' ', DATABASE())))";

export const schema: SchemaDialect = {
  async read(run, previous, logicalDatabase) {
    const [session] = await queries.session(run);
    const { database, user = '', version = '', sqlMode = '' } = required(session, 'the session');
    if (database === undefined)
      throw new SqlError({ code: '3D000', message: 'its URL names no database' });

    const server = { mariadb: version.includes('MariaDB'), sqlMode };
    const databases = await queries.databases(run);
    const place = { database, databases: databases.map(({ name = '' }) => name) };
    const [tables, routines, parameters, collations, views] = await Promise.all([
      readTables(run, { ...server, ...place, logicalDatabase }, previous?.tables ?? []),
      queries.routines(run),
      queries.parameters(run),
      previous?.collations ?? readCollations(run),
      previous?.server?.views ?? readSystemViews(run),
    ]);
    const own = databases.find(({ name }) => name === database)?.collation;
    return {
      defaultSchema: logicalDatabase,
      schemas: [logicalDatabase],
      searchPath: logicalDatabase,
      user,
      server: { ...place, views },
      tables,
      types: [],
      routines: routinesOf(routines, parameters, namingAll(tables.map(({ name }) => name))),
      collations: new Map(collations).set(
        'default',
        collationNamed(required(own, "the database's collation")),
      ),
    };
  },

  adoptionLock: {
    take: `DO GET_LOCK(${lockName}, 86400)`,
    release: `DO RELEASE_LOCK(${lockName})`,
  },
  defineShell,
  routesAlike,
  guardValues,

  // It only hastens a load into MyISAM. Under LOCK TABLES, where dumps send it, it would keep every
  // other connection from reading the table's definition, as the shared counter has to.
  insteadOf: ({ actions }) =>
    actions.length === 1 &&
    actions[0]?.type === 'other' &&
    /^(dis|en)able keys$/.test(actions[0].words.join(' '))
      ? 'DO 0'
      : undefined,

  verifyReport(rows) {
    const [table, , , text] = rows.find(([, , level]) => level?.toLowerCase() === 'error') ?? [];
    if (text) throw new SqlError({ code: 'HY000', message: `${table ?? ''}: ${text}` });
  },
};

/** Stands in for code that the user may not read, which must be taken to reach every table. */
function namingAll(tables: Iterable<string>): string {
  return [...tables].map(quoteName).join(' ');
}

async function readTables(
  run: RunQuery,
  server: ServerTraits & Surroundings,
  previous: readonly PhysicalTable[],
): Promise<PhysicalTable[]> {
  const byTable = async <Row extends queries.Row<'table'>>(
    rows: Promise<Row[]>,
  ): Promise<ReadonlyMap<string, readonly Row[]>> => queries.groupBy(await rows, 'table');
  const [tables, columns, indexes, references, rules, checks, views, triggers] = await Promise.all([
    queries.tables(run),
    byTable(queries.columns(run)),
    byTable(queries.indexes(run, server.mariadb)),
    byTable(queries.references(run)),
    byTable(queries.referenceRules(run)),
    byTable(queries.checks(run, server.mariadb)),
    byTable(queries.views(run)),
    byTable(queries.triggers(run)),
  ]);
  const unreadable = namingAll(tables.map(({ table = '' }) => table));

  const earlier = new Map(previous.map((table) => [table.name, table]));
  const viewQueries = new Map<string, string | undefined>();
  for (const [name, [row]] of views) {
    const names = columns.get(name)?.map((column) => column.name ?? '') ?? [];
    const view = { name, body: row?.body ?? '', columns: names };
    if (view.body) viewQueries.set(name, await viewQuery(run, view, server, earlier.get(name)));
  }

  return tables.map((row) => {
    const { table: name = '' } = row;
    const of = <Row>(rows: ReadonlyMap<string, readonly Row[]>): readonly Row[] =>
      rows.get(name) ?? [];
    const isView = row.type === 'VIEW';
    const code = (on: 'read' | 'write', body: string | undefined): PhysicalTable['code'] => [
      { on, text: body || unreadable },
    ];
    return {
      schema: server.logicalDatabase,
      name,
      id: 0,
      columns: of(columns).map((column) => columnOf(column, row, of(checks), server)),
      parts: partsOf(of(indexes), of(references), of(checks), server.mariadb).map((part) =>
        withParent(part, of(rules), server.logicalDatabase),
      ),
      code: isView
        ? code('read', of(views)[0]?.body)
        : of(triggers).flatMap(({ body }) => code('write', body)),
      isView,
      special: isView || row.type === 'SEQUENCE',
      query: viewQueries.get(name),
      options: isView ? '' : optionsOf(row),
    };
  });
}

function optionsOf({ engine, collation, comment }: queries.TableRow): string {
  const options = [
    engine && `ENGINE=${quoteName(engine)}`,
    collation && `COLLATE=${quoteName(collation)}`,
    comment && `COMMENT=${plainString(comment)}`,
  ];
  return options.filter(Boolean).join(' ');
}

async function readCollations(run: RunQuery): Promise<Map<string, Collation>> {
  const rows = await queries.collations(run);
  return collationsByName(
    rows.map(({ name = '', charset, isDefault }) => ({
      name,
      charset,
      isDefault: isDefault === 'Yes',
    })),
  );
}

async function readSystemViews(run: RunQuery): Promise<Map<string, string[]>> {
  const views = queries.groupBy(await queries.systemColumns(run), 'table');
  return new Map(
    [...views].map(([view, rows]) => [view.toLowerCase(), rows.map(({ name = '' }) => name)]),
  );
}
