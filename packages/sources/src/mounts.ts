import type {
  MountHost,
  QueryEngine,
  SourceSchema,
  SourceTable,
  SourceToMount,
} from '@shardloom/spi';
import { queryEngines, Refusal, required, sourceTypes, SqlError } from '@shardloom/spi';
import { foreignSchema } from './database.ts';

export interface MountedSchema {
  readonly name: string;
  readonly schema: SourceSchema;
  /** A query of it is finished by a database too, so that it gets a database's semantics. */
  readonly isDatabase: boolean;
}

/** One logical database's sources. */
export interface Mounts extends MountHost {
  readonly schemas: readonly MountedSchema[];
  readonly engine: QueryEngine | undefined;
  close(): Promise<void>;
}

export function openMounts(sources: readonly SourceToMount[], host: MountHost): Mounts {
  const { services, dialect, folder } = host;
  const [type = ''] = services.types(queryEngines);
  const engine = services.find(queryEngines, type)?.(
    () => schemas.flatMap(({ schema }) => schema.folders ?? []),
    {
      dividesIntegers: dialect.sources.dividesIntegers,
      nullsSortFirst: dialect.semantics.nullsSortFirst,
    },
  );
  const describe = (sql: string): ReturnType<QueryEngine['describe']> =>
    engineOf({ engine }).describe({ sql, inputs: [] });
  const schemas: MountedSchema[] = sources.map(({ config, scheme, database }) => ({
    name: config.name,
    isDatabase: database !== undefined,
    schema: database
      ? foreignSchema(config.name, database)
      : required(services.find(sourceTypes, scheme), 'a source')(config, { folder, describe }),
  }));
  async function close(): Promise<void> {
    await Promise.all([
      engine?.close(),
      ...sources.map(async ({ database }) => database?.driver.close()),
    ]);
  }
  return { ...host, schemas, engine, close };
}

export function engineOf({ engine }: Pick<Mounts, 'engine'>): QueryEngine {
  if (engine) return engine;
  throw new Refusal('a query that needs a query engine', 'Add the plugin @shardloom/duckdb.');
}

export function schemaNamed(
  { schemas }: Mounts,
  name: string | undefined,
): MountedSchema | undefined {
  return schemas.find((each) => each.name.toLowerCase() === name?.toLowerCase());
}

/** Names ignore case, unless that would make two tables one. */
export async function tableNamed(
  schemas: readonly MountedSchema[],
  name: string,
): Promise<{ mounted: MountedSchema; table: SourceTable }> {
  const listed = await Promise.all(
    schemas.map(async (mounted) =>
      (await mounted.schema.tables()).map((own) => ({ mounted, own })),
    ),
  );
  const alike = listed.flat().filter(({ own }) => own.toLowerCase() === name.toLowerCase());
  const exact = alike.filter(({ own }) => own === name);
  const [found, another] = exact.length === 1 ? exact : alike;
  if (found && !another)
    return { mounted: found.mounted, table: await found.mounted.schema.table(found.own) };
  if (found) {
    const all = alike.map(({ mounted, own }) => `${mounted.name}.${own}`).join(' or ');
    throw new SqlError({ code: '42P09', message: `"${name}" could be ${all}` });
  }
  const names = listed.flat().map(({ own }) => own);
  const hint =
    names.length > 0
      ? `There are ${names.slice(0, 20).join(', ')}${names.length > 20 ? ' and more' : ''}.`
      : 'There are none.';
  throw new SqlError({
    code: '42P01',
    message: `relation "${name}" does not exist`,
    hint,
    table: name,
    schema: schemas[0]?.name,
  });
}
