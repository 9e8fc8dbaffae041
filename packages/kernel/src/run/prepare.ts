import type { Description, Prepared, StatementText } from '@shardloom/spi';
import { Refusal, SqlError } from '@shardloom/spi';
import { cached } from '../compile/compile.ts';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { compileChecked } from './execute.ts';
import { previewQuery } from './preview.ts';
import { scan, split } from './text.ts';

export async function prepare(
  client: Client,
  sql: string,
  types: readonly number[],
): Promise<Prepared> {
  const [statement, another] = split(client.database.parser, sql);
  if (!statement || another) {
    throw new SqlError({
      code: '42601',
      message: 'cannot insert multiple commands into a prepared statement',
    });
  }
  const { parameterTypes, columns } = await describe(client, statement, types);
  // The client may think for a long time before it binds.
  client.lease.release();
  return { statement, parameterTypes, columns };
}

/** Shells let the home server say what the types are, before any value says where the rows are. */
async function describe(
  client: Client,
  text: StatementText,
  types: readonly number[],
): Promise<Description> {
  const { database, transaction } = client;
  const compiled = cached(client, text) ?? (await compileChecked(client, text));
  if (compiled.kind !== 'transaction' && compiled.kind !== 'empty') transaction.requireUsable();
  switch (compiled.kind) {
    case 'empty':
    case 'transaction':
    case 'set':
      return { parameterTypes: types, columns: undefined };
    case 'command':
      return ask(client, database.home, text.sql, types);
    case 'data':
      return describeData(client, compiled.plan, text.sql, types);
    case 'preview': {
      const inner = await describe(
        client,
        scan(database.parser, text.sql.slice(compiled.start)),
        types,
      );
      const { columns } = await ask(client, database.home, previewQuery(client, []), []);
      return { parameterTypes: inner.parameterTypes, columns };
    }
  }
}

async function describeData(
  client: Client,
  data: DataPlan,
  sql: string,
  types: readonly number[],
): Promise<Description> {
  const descriptions = client.schema.ready?.descriptions;
  const key = `${client.settings.planKey}${types.join()};${sql}`;
  const known = descriptions?.get(key);
  if (known) return known;

  if (data.describeOn === undefined) {
    throw new Refusal(
      'a statement over tables that are not on one data source',
      'Query them separately.',
    );
  }
  const description = await ask(client, data.describeOn, sql, types);
  // A table that the catalog lacks may be temporary, and so different for each client.
  if (data.statement.tables.every(({ table }) => table.known)) descriptions?.set(key, description);
  return description;
}

async function ask(
  { lease, schema, database }: Client,
  dataSource: string,
  sql: string,
  types: readonly number[],
): Promise<Description> {
  await lease.connect([dataSource]);
  const ids = dataSource === database.home ? undefined : schema.ready?.catalog.ids(dataSource);
  return lease.describe(dataSource, { sql, ids }, types);
}
