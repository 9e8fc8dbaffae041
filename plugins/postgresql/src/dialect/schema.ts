import type {
  Collation,
  PhysicalTable,
  Routine,
  RunQuery,
  SchemaDialect,
  SourceCatalog,
} from '@shardloom/spi';
import { required, SqlError } from '@shardloom/spi';
import { spellingOf } from '../staging/carriers.ts';
import * as queries from './catalog-queries.ts';
import { ask } from './catalog-queries.ts';
import { columnType } from './keys.ts';
import { behaviourOf, syntacticRoutines } from './routines.ts';
import { raiseSequences } from './sequences.ts';
import { defineShell } from './shell.ts';
import { quoteName } from './syntax.ts';

/** What is read once for each source, since DDL does not change it. */
interface Fixed extends Pick<
  SourceCatalog,
  'defaultSchema' | 'searchPath' | 'user' | 'collations'
> {
  readonly routines: ReadonlyMap<string, Routine>;
}

const fixedOf = new WeakMap<SourceCatalog, Fixed>();

export const schema: SchemaDialect = {
  async read(run, previous) {
    const [[database], tables, types, collationRows, routineRows] = await Promise.all([
      ask<queries.DatabaseRow>(run, queries.databaseQuery),
      ask<queries.TableRow>(run, queries.tableQuery),
      ask<queries.TypeRow>(run, queries.typeQuery),
      ask<queries.CollationRow>(run, queries.collationQuery(true)),
      ask<queries.RoutineRow>(run, queries.routineQuery(true)),
    ]);
    const about = required(database, 'the current database');
    const fixed = (previous && fixedOf.get(previous)) ?? (await readFixed(run, about));

    const collations = new Map([...fixed.collations, ...collationRows.map(collationEntry)]);
    const routines = new Map(fixed.routines);
    for (const row of routineRows)
      routines.set(row.name, weakest(routineOf(row), routines.get(row.name)));
    const catalog: SourceCatalog = {
      ...fixed,
      schemas: about.schemas,
      tables: tables.map((row) => tableOf(row, collations)),
      types: types.map((row) => ({ ...row, labels: row.labels ?? undefined })),
      routines: [...routines.values()],
      collations,
    };
    fixedOf.set(catalog, fixed);
    return catalog;
  },

  // The two numbers are the letters of "shardloo".
  adoptionLock: {
    take: 'SELECT pg_catalog.pg_advisory_lock(1936220530, 1684828015)',
    release: 'SELECT pg_catalog.pg_advisory_unlock(1936220530, 1684828015)',
  },
  defineShell,
  raiseSequences,
  renameRelation: (schemaName, name, to) =>
    `ALTER TABLE ${quoteName(schemaName)}.${quoteName(name)} RENAME TO ${quoteName(to)}`,

  routesAlike({ type: from }, { name, modifiers: [size], arrayDimensions }) {
    const to = columnType(
      name,
      0,
      size?.kind === 'literal' ? Number(size.value) + 4 : -1,
      undefined,
    );
    if (arrayDimensions > 0 || to.keyType !== from.keyType) return false;
    // A whole number that does not fit is an error, but text may be cut and fractions rounded.
    if (/^int[248]$/.test(from.name)) return /^int[248]$/.test(name);
    const isText = (type: string): boolean => type === 'text' || type === 'varchar';
    if (isText(from.name))
      return isText(name) && (to.length ?? Infinity) >= (from.length ?? Infinity);
    return from.name === name && (name === 'uuid' || name === 'date');
  },
};

async function readFixed(run: RunQuery, database: queries.DatabaseRow): Promise<Fixed> {
  const { searchPath, user, encoding, row } = database;
  // Text is routed and merged by its UTF-8 bytes.
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
    throw new SqlError({
      code: '0A000',
      message: `its encoding is ${encoding}, and Shardloom needs UTF8`,
    });
  }
  const [collations, routines] = await Promise.all([
    ask<queries.CollationRow>(run, queries.collationQuery(false)),
    ask<queries.RoutineRow>(run, queries.routineQuery(false)),
  ]);
  const own = {
    name: 'default',
    provider: row.datlocprovider ?? 'c',
    locale: row.datcollate,
    deterministic: true,
  };
  return {
    defaultSchema: database.defaultSchema ?? 'public',
    searchPath,
    user,
    collations: new Map([...collations, own].map(collationEntry)),
    routines: new Map([...routines.map(routineOf), ...syntacticRoutines].map((r) => [r.name, r])),
  };
}

/** The built-in provider and the C locales all order by code point, as UTF-8 bytes do. */
function collationEntry({
  name,
  provider,
  locale,
  deterministic,
}: queries.CollationRow): [string, Collation] {
  const binary =
    provider === 'b' || (provider === 'c' && /^(C|POSIX|C\.utf-?8)$/i.test(locale ?? ''));
  return [name, { deterministic, binary }];
}

function routineOf({ name, aggregate, returnsSet, volatility, code }: queries.RoutineRow): Routine {
  const source = code ?? undefined;
  return {
    name,
    aggregate,
    returnsSet,
    behaviour: behaviourOf(name, volatility, source),
    code: source,
  };
}

/** A user's function may overload a built-in one, and a call could mean either. */
function weakest(own: Routine, builtIn: Routine | undefined): Routine {
  if (!builtIn) return own;
  return {
    ...own,
    aggregate: own.aggregate || builtIn.aggregate,
    returnsSet: own.returnsSet || builtIn.returnsSet,
    behaviour:
      builtIn.behaviour === 'pure' || builtIn.behaviour === own.behaviour ? own.behaviour : 'local',
  };
}

function defaultOf({ default: text, sequence, identity }: queries.ColumnRow): string | undefined {
  if (identity && sequence)
    return portable(`nextval('${sequence.replaceAll("'", "''")}'::regclass)`);
  return text === null ? undefined : portable(text);
}

/** Respells the strings that `standard_conforming_strings` would give another meaning. */
function portable(sql: string): string {
  return sql.replace(/"(?:[^"]|"")*"|'(?:[^']|'')*'/g, (quoted) =>
    quoted.startsWith("'") && quoted.includes('\\')
      ? `E${quoted.replaceAll('\\', '\\\\')}`
      : quoted,
  );
}

function tableOf(row: queries.TableRow, collations: ReadonlyMap<string, Collation>): PhysicalTable {
  return {
    ...row,
    query: row.query === null ? undefined : portable(row.query.trim().replace(/;$/, '')),
    columns: (row.columns ?? []).map((column) => ({
      name: column.name,
      type: columnType(
        column.type,
        column.typeId,
        column.modifier,
        collations.get(column.collation ?? ''),
      ),
      default: defaultOf(column),
      sequence: column.sequence ?? undefined,
      alwaysDrawn: column.identity === 'a',
      computed: column.computed,
      declaration: column.declaration,
      spelling: spellingOf(column),
    })),
    parts: (row.parts ?? []).map(
      ({ name, isIndex, primary, signature, unique, columns, total, references }) => ({
        name,
        isIndex,
        primary,
        signature,
        unique: unique ? { columns, total } : undefined,
        leading: columns[0],
        schemaWide: isIndex,
        references: references ?? undefined,
      }),
    ),
    code: row.code ?? [],
  };
}
