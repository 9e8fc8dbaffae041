import type {
  ExecuteOptions,
  Format,
  Plan,
  Request,
  ResultStream,
  StatementText,
} from '@shardloom/spi';
import { formatAt, readsSideBySide, required } from '@shardloom/spi';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { restater } from './diagnostics.ts';
import { applyEffects } from './effects.ts';
import { connectBehindShells, locksRows, sourceBySource } from './lock-order.ts';
import type { Routed } from './route.ts';
import { cancellable, collect, finishing } from './streams.ts';
import { showSql } from './units.ts';

/** A page this short is cheaper to hold than to fetch piece by piece. */
const bufferedRows = 1000;

/** Gives the stream itself, not a promise of it, when there is nothing to wait for. */
export function runData(
  client: Client,
  data: DataPlan,
  text: StatementText,
  routed: Routed,
  options: ExecuteOptions,
): ResultStream | Promise<ResultStream> {
  const { route, physical } = routed;
  showSql(client, text.sql, physical);
  const flow = flowOf(data, routed, options);
  if (flow === 'page' || (route.length > 1 && data.statement.target)) client.transaction.ensure();
  const dataSources = route.map(({ dataSource }) => dataSource);
  const connecting =
    flow === 'page' && new Set(dataSources).size > 1
      ? connectBehindShells(client, data, dataSources)
      : client.lease.connect(dataSources);
  if (!connecting) return start(client, data, text, routed, options, flow);
  return connecting.then(() => start(client, data, text, routed, options, flow));
}

function start(
  client: Client,
  data: DataPlan,
  text: StatementText,
  routed: Routed,
  options: ExecuteOptions,
  flow: Request['flow'],
): ResultStream | Promise<ResultStream> {
  const { database, lease, transaction } = client;
  const { catalog } = data;
  const { route, plan, window, physical } = routed;
  const { recipe } = plan;
  const effects = data.effects && applyEffects(client, data.effects, routed);
  const formats = formatsOf(plan, options.formats);
  const reuse = options.recurring ? client.schema.ready?.epoch : undefined;

  function startUnit(ordinal: number): ResultStream {
    const { unit, sql, parameters: used } = required(physical[ordinal], 'a unit');
    const { dataSource, nodes } = unit;
    const all = options.parameters;
    return lease.run(dataSource, {
      sql,
      prelude: effects?.prelude,
      parameters: all && used ? used.flatMap((index) => all[index] ?? []) : all,
      formats,
      flow,
      reuse,
      ids: nodes.length > 0 || dataSource !== catalog.home ? catalog.ids(dataSource) : undefined,
      restate: restater(catalog, text.sql, sql),
      onNotice: ordinal === 0 || recipe.kind !== 'copies' ? client.notify : undefined,
    });
  }
  const streams =
    route.length > 1 && locksRows(data, plan)
      ? sourceBySource(route, startUnit)
      : route.map((_, ordinal) => startUnit(ordinal));

  const codec = database.dialect.rows;
  let result =
    (streams.length === 1 ? streams[0] : undefined) ??
    database.stages.merge({ streams, route, recipe, window, codec, userTypes: catalog.types });
  for (const step of data.results) result = step(result);
  if (effects?.afterwards) result = finishing(result, effects.afterwards);
  if (flow === 'page') result = transaction.cursors.track(result);
  if (transaction.state !== 'none') result = cancellable(client, result);
  return options.suspendable && flow !== 'page' ? collect(result) : result;
}

function flowOf(
  { statement }: DataPlan,
  { route, plan, window }: Routed,
  options: ExecuteOptions,
): Request['flow'] {
  if (statement.ast.kind !== 'query') return 'stream';
  if (options.suspendable) return 'page';
  // Units on one source share a connection, which can stream only one result at a time.
  const shared =
    readsSideBySide(plan.recipe) &&
    new Set(route.map((unit) => unit.dataSource)).size < route.length;
  if (!shared) return 'stream';
  return window && window.offset + window.count <= bufferedRows ? 'buffer' : 'page';
}

function formatsOf(
  { recipe }: Plan,
  asked: readonly Format[] | undefined,
): readonly Format[] | undefined {
  if (recipe.kind !== 'merge' || recipe.hidden === 0) return asked;
  const length = recipe.width + recipe.hidden;
  return Array.from({ length }, (_, column) =>
    column < recipe.width ? formatAt(asked ?? [], column) : 'binary',
  );
}
