import type { Lease, MissingShell, RunQuery, SourceCatalogs } from '@shardloom/spi';
import { required, SqlError } from '@shardloom/spi';
import type { Ingredients } from './schema.ts';

type Read = (dataSources: readonly string[], previous: SourceCatalogs) => Promise<SourceCatalogs>;

/**
 * Reads every source, and gives home the shells and sequence values that it lacks. A failure ends
 * the start-up, and closing the connections then gives up the lock and undoes what can be undone.
 */
export async function adopt(
  ingredients: Ingredients,
  lease: Lease,
  read: Read,
  unsettled: () => Promise<readonly string[]>,
): Promise<SourceCatalogs> {
  const { stage, dialect, layout, dataSources } = ingredients;
  const { home } = layout;
  const { schema } = dialect;
  const runOn =
    (dataSource: string): RunQuery =>
    (sql) =>
      lease.query(dataSource, sql);
  const atHome = runOn(home);

  await lease.connect(dataSources);
  // Taken before reading, so that no shell is seen while another proxy is making it.
  await atHome(schema.adoptionLock.take);
  const changing = await unsettled();
  let sources = await read(dataSources, new Map());
  const { shells: missing, distributed } = stage.adoption(sources, layout, dialect);
  // A table that is halfway through DROP or RENAME lacks its shell, and must not get it back.
  const spared = new Set([...changing, ...(await unsettled())]);
  const shells = missing.filter(({ name }) => !spared.has(name.toLowerCase()));

  // A shell must not outlive a crash without its sequences having been raised.
  const atomic = dialect.transactions === 'blocks';
  if (atomic) await atHome('BEGIN');
  if (shells.length > 0) {
    await makeShells(ingredients, runOn, shells);
    sources = new Map([...sources, ...(await read([home], sources))]);
  }
  const catalog = required(sources.get(home), 'the catalog of the home source');
  await explaining(
    `cannot raise the sequences of data source "${home}"`,
    schema.raiseSequences?.(runOn, { dataSource: home, catalog }, distributed),
  );
  if (atomic) await atHome('COMMIT');
  await atHome(schema.adoptionLock.release);
  return sources;
}

async function makeShells(
  { dialect, layout: { home } }: Ingredients,
  runOn: (dataSource: string) => RunQuery,
  shells: readonly MissingShell[],
): Promise<void> {
  // Every model is read first, since making one shell may rename a part of another's model.
  const defined = [];
  for (const shell of shells) {
    const { dataSource, table } = shell.model;
    const what = `cannot make the shell of "${shell.name}" on data source "${home}" from "${table.name}" on "${dataSource}"`;
    const sql = await explaining(what, dialect.schema.defineShell(runOn(dataSource), shell));
    defined.push({ ...sql, prelude: shell.prelude, what });
  }
  for (const phase of ['prelude', 'table', 'foreignKeys'] as const) {
    for (const shell of defined) {
      for (const sql of shell[phase]) await explaining(shell.what, runOn(home)(sql));
    }
  }
}

async function explaining<Result>(what: string, work: Promise<Result> | Result): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    throw new SqlError({ code: error.diagnostic.code, message: `${what}: ${error.message}` });
  }
}
