import type { Description, StatementText } from '@shardloom/spi';
import { planKeyOf } from '../compile/compile.ts';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { restater } from './diagnostics.ts';
import { shellText, type Against } from './shell-text.ts';
import { elsewhere, runsAnywhere } from './without-home.ts';

export async function describeData(
  client: Client,
  data: DataPlan,
  text: StatementText,
  types: readonly number[],
): Promise<Description> {
  const descriptions = client.schema.ready?.descriptions;
  // Settings such as the character set shape a description.
  const shaping = JSON.stringify([...client.settings.state.current]);
  const key = `${planKeyOf(client)}${shaping}${types.join()};${text.sql}`;
  const known = descriptions?.get(key);
  if (known) return known;

  const description = await describeOn(client, data.describeOn, text, types).catch(
    elsewhere(client.database, (dataSource) =>
      hasNodesOn(client, data, dataSource)
        ? describeOn(client, dataSource, text, types, 'nodes')
        : undefined,
    ),
  );
  // A table that the catalog lacks may be temporary, and so different for each client.
  if (data.statement.tables.every(({ table }) => table.known)) descriptions?.set(key, description);
  return description;
}

export async function describeOn(
  client: Client,
  dataSource: string,
  text: StatementText,
  types: readonly number[],
  against: Against = 'shells',
): Promise<Description> {
  const { schema, database } = client;
  // Descriptions are kept, so none may come from a replica that is behind.
  const lease = client.detour?.primaries ?? client.lease;
  const sql = await shellText(client, text, dataSource, against);
  const catalog = schema.latestCatalog;
  const ids =
    dataSource === database.home && !database.isAlternate
      ? undefined
      : schema.ready?.catalog.ids(dataSource);
  const restate = restater(client, catalog, text.sql, { unit: { dataSource, nodes: [] }, sql });
  await lease.connect([dataSource]);
  return lease.describe(dataSource, { sql, ids, names: catalog.names(dataSource), restate }, types);
}

/** A node has its shell's columns, and so can stand in for it. */
function hasNodesOn({ database }: Client, data: DataPlan, dataSource: string): boolean {
  const placements = data.statement.tables.map(({ table }) => table.placement);
  if (!placements.some(({ kind }) => kind === 'partitioned')) return runsAnywhere(data, database);
  return placements.every((placement) =>
    placement.kind === 'partitioned'
      ? placement.nodes.some((node) => node.dataSource === dataSource)
      : placement.kind === 'replicated',
  );
}
