import type { ExecuteOptions, Format, Plan, Rendered, Request, ResultStream } from '@shardloom/spi';
import type { Route, RowWindow, StatementText, Values } from '@shardloom/spi';
import { readsSideBySide } from '@shardloom/spi';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { restater } from './diagnostics.ts';
import { applyEffects } from './effects.ts';
import { cancellable, collect, deferred, finishing } from './streams.ts';
import { StatementValues } from './text.ts';
import { showSql, type Physical } from './units.ts';

/** One execution of a cached plan: where it goes and what each unit is sent. */
export interface Routed {
  readonly values: Values;
  readonly route: Route;
  readonly plan: Plan;
  readonly window: RowWindow | undefined;
  readonly physical: readonly (Physical & Rendered)[];
}

/** A page this short is cheaper to hold than to fetch piece by piece. */
const bufferedRows = 1000;

export function routeData(
  client: Client,
  data: DataPlan,
  text: StatementText,
  options: ExecuteOptions,
): Routed {
  const { transaction } = client;
  const values = new StatementValues(client, text, options.parameters);
  const route = data.route([], values);
  const many = route.length > 1;
  const fixClock = many || transaction.state !== 'none';
  const { plan, template } = data.variant({ units: many ? 'many' : 'one', fixClock }, text);
  const physical = route.map((unit, ordinal) => {
    const { sql, parameters } = template(unit, ordinal, values);
    return { unit, sql, parameters };
  });
  return { values, route, plan, window: plan.window?.(values), physical };
}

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
  const connecting = client.lease.connect(route.map(({ dataSource }) => dataSource));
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
  const afterEffects = data.effects && applyEffects(client, data.effects, routed);
  const formats = formatsOf(plan, options.formats);
  const reuse = options.recurring ? client.schema.ready?.epoch : undefined;
  const inTurn = route.length > 1 && locksRows(data, plan);

  const streams = physical.map(({ unit, sql, parameters: used }, ordinal) => {
    const { dataSource, nodes } = unit;
    const all = options.parameters;
    const request: Request = {
      sql,
      parameters: all && used ? used.flatMap((index) => all[index] ?? []) : all,
      formats,
      flow,
      reuse,
      ids: nodes.length > 0 || dataSource !== catalog.home ? catalog.ids(dataSource) : undefined,
      restate: restater(catalog, text.sql, sql),
      onNotice: ordinal === 0 || recipe.kind !== 'copies' ? client.notify : undefined,
    };
    return inTurn ? deferred(() => lease.run(dataSource, request)) : lease.run(dataSource, request);
  });

  const codec = database.dialect.rows;
  let result =
    (streams.length === 1 ? streams[0] : undefined) ??
    database.stages.merge({ streams, route, recipe, window, codec, userTypes: catalog.types });
  for (const step of data.results) result = step(result);
  if (afterEffects) result = finishing(result, afterEffects);
  if (transaction.state !== 'none') result = cancellable(client, result);
  return options.suspendable && flow !== 'page' ? collect(result) : result;
}

/**
 * Writers that all lock the units in one order cannot deadlock across servers, where no server
 * would notice. Plain inserts wait for no row, and so go to all their units at once.
 */
function locksRows({ statement }: DataPlan, { recipe }: Plan): boolean {
  const { node } = statement.root;
  if (node.kind === 'insert') return recipe.kind === 'copies' || node.onConflict !== undefined;
  return statement.target !== undefined;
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
  const visible = (column: number): Format => asked?.[asked.length > 1 ? column : 0] ?? 'text';
  const length = recipe.width + recipe.hidden;
  return Array.from({ length }, (_, column) =>
    column < recipe.width ? visible(column) : 'binary',
  );
}
