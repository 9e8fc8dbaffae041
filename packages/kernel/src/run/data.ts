import type { ExecuteOptions, Format, Plan, Rendered, Request, ResultStream } from '@shardloom/spi';
import type { Route, RowWindow, StatementText, Values } from '@shardloom/spi';
import { readsSideBySide } from '@shardloom/spi';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { logicalNotices } from './diagnostics.ts';
import { applyEffects } from './effects.ts';
import { cancellable, collect, deferred, finishing } from './streams.ts';
import { valuesOf } from './text.ts';
import { runUnit, showSql, type Physical } from './units.ts';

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
  const { database, transaction } = client;
  const values = valuesOf(database.parser, text, options.parameters ?? [], transaction.time);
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

export async function runData(
  client: Client,
  data: DataPlan,
  text: StatementText,
  routed: Routed,
  options: ExecuteOptions,
): Promise<ResultStream> {
  const { database, lease, transaction } = client;
  const { catalog, statement } = data;
  const { route, plan, window, physical } = routed;
  const { recipe } = plan;
  showSql(client, text.sql, physical);

  const flow = flowOf(data, routed, options);
  const splitWrite = route.length > 1 && statement.target !== undefined;
  if (splitWrite || flow === 'page') transaction.ensure();
  const connecting = lease.connect(route.map(({ dataSource }) => dataSource));
  if (connecting) await connecting;
  const afterEffects = data.effects && applyEffects(client, data.effects, routed);

  const formats = formatsOf(plan, options.formats);
  const reuse = options.recurring ? client.schema.ready?.epoch : undefined;
  // Writers that all lock the units in one order cannot deadlock across servers, where no server
  // would notice. Plain inserts wait for no row, and so go at once.
  const { node } = statement.root;
  const inTurn =
    splitWrite && (recipe.kind === 'copies' || node.kind !== 'insert' || !!node.onConflict);
  const streams = physical.map(
    ({ unit: { dataSource, nodes }, sql, parameters: used }, ordinal) => {
      const all = options.parameters;
      const parameters = all && used ? used.flatMap((index) => all[index] ?? []) : all;
      const ids =
        nodes.length > 0 || dataSource !== catalog.home ? catalog.ids(dataSource) : undefined;
      const rewriting = { catalog, logical: text.sql, physical: sql };
      const heard = ordinal === 0 || recipe.kind !== 'copies';
      const onNotice = heard ? logicalNotices(client.notify, rewriting) : undefined;
      const request = { sql, parameters, formats, flow, reuse, ids, onNotice };
      const start = (): ResultStream => runUnit(client, dataSource, request, rewriting);
      return inTurn ? deferred(start) : start();
    },
  );

  const [only] = streams;
  let result =
    only && streams.length === 1
      ? only
      : database.stages.merge({
          streams,
          route,
          recipe,
          window,
          codec: database.dialect.rows,
          userTypes: catalog.types,
        });
  for (const step of data.results) result = step(result);
  if (afterEffects) result = finishing(result, afterEffects);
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
  const visible = (column: number): Format => asked?.[asked.length > 1 ? column : 0] ?? 'text';
  const length = recipe.width + recipe.hidden;
  return Array.from({ length }, (_, column) =>
    column < recipe.width ? visible(column) : 'binary',
  );
}
