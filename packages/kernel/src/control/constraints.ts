import type { TransactionControl } from '@shardloom/ast';
import type { Catalog } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import type { Client } from '../session/client.ts';

type SetConstraints = Extract<TransactionControl, { action: 'setConstraints' }>;

/** One text for every source, including those that join later, though each has names of its own. */
export async function constraintsSql(
  client: Client,
  { names, deferred }: SetConstraints,
  sql: string,
): Promise<string> {
  const { lease, transaction } = client;
  const { home, dialect } = client.database;
  if (!names || !dialect.statements.setConstraints) return sql;
  transaction.requireUsable();
  const { catalog } = await client.schema.load();
  // Home has every logical name, so it says whether they exist and can be deferred.
  await lease.connect([home]);
  await lease.enlist(home);
  await lease.query(home, sql);
  const physical = names.flatMap(({ qualifiers, name }) => {
    const schema = qualifiers.slice(-1).map((qualifier) => qualifier.name);
    return [...namesOnNodes(catalog, name.name)].map((each) => [...schema, each]);
  });
  return dialect.statements.setConstraints(physical, deferred);
}

function namesOnNodes(catalog: Catalog, constraint: string): Set<string> {
  const found = new Set([constraint]);
  for (const name of new Set(catalog.physicalTables.map((each) => catalog.logicalName(each)))) {
    const table = catalog.table(catalog.defaultSchema, name, []);
    if (table.placement.kind !== 'partitioned') continue;
    if (!table.parts.some((part) => part.name === constraint)) continue;
    for (const node of table.placement.nodes)
      found.add(catalog.partName(table, constraint, node) ?? constraint);
  }
  return found;
}

/** A check that has been made immediate fails under a shard's names, and inside our own text. */
export function failedCheck({ database, schema }: Client, error: unknown): never {
  if (!(error instanceof SqlError)) throw error;
  const catalog = schema.latestCatalog;
  const diagnostic = { ...error.diagnostic, context: undefined };
  throw new SqlError(database.dialect.restate(diagnostic, catalog.names(catalog.home)));
}
