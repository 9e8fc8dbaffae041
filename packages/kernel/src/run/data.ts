import type {
  ExecuteOptions,
  Format,
  Plan,
  Request,
  ResultStream,
  StatementText,
} from '@shardloom/spi';
import { cancelled, formatAt, readsSideBySide, required } from '@shardloom/spi';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { restater } from './diagnostics.ts';
import { applyEffects } from './effects.ts';
import {
  connectBehindShells,
  isLockingRead,
  locksRows,
  oneByOne,
  sourceBySource,
} from './lock-order.ts';
import { onFirstUnit, type Routed } from './route.ts';
import { bufferedRows, notingLength, wasShort } from './short-results.ts';
import { spool, spooling } from './spool.ts';
import { cancellable, finishing, orElse } from './streams.ts';
import { probed, showSql } from './units.ts';
import { provideVariables } from './variables.ts';

/** `spool` stands in for `page` where connections cannot page, or need not. `lock` reads one unit at a time. */
type Flow = NonNullable<Request['flow']> | 'spool' | 'lock';

/** Gives the stream itself, not a promise of it, when there is nothing to wait for. */
export function runData(
  client: Client,
  data: DataPlan,
  text: StatementText,
  routed: Routed,
  options: ExecuteOptions,
): ResultStream | Promise<ResultStream> {
  const { route, physical } = routed;
  showSql(client, text, physical);
  const providing = provideVariables(client, data.effects?.variables);
  const flow = flowOf(client, data, routed, options);
  if (flow === 'page' || flow === 'lock') client.transaction.ensure();
  // A result decorator may fail after the server has done its part.
  const writesInSteps =
    (route.length > 1 || data.results.length > 0) && data.statement.target !== undefined;
  const atomically = (): Promise<void> | undefined =>
    writesInSteps ? client.transaction.atomically() : undefined;
  const saving = providing?.then(atomically) ?? atomically();
  const ready =
    saving?.then(() => connect(client, data, routed, flow)) ?? connect(client, data, routed, flow);
  if (!ready) return start(client, data, text, routed, options, flow);
  client.probe?.enter('connect');
  return ready.then(() => start(client, data, text, routed, options, flow));
}

function connect(
  client: Client,
  data: DataPlan,
  { route }: Routed,
  flow: Flow,
): Promise<void> | undefined {
  const dataSources = route.map(({ dataSource }) => dataSource);
  return flow === 'page' && new Set(dataSources).size > 1
    ? connectBehindShells(client, data, dataSources)
    : client.lease.connect(dataSources);
}

function start(
  client: Client,
  data: DataPlan,
  text: StatementText,
  routed: Routed,
  options: ExecuteOptions,
  flow: Flow,
): ResultStream | Promise<ResultStream> {
  const { database, lease, transaction } = client;
  const { catalog } = data;
  const { route, plan, window, physical } = routed;
  const { recipe } = plan;
  const effects = data.effects && applyEffects(client, data.effects, routed);
  const formats = formatsOf(plan, options.formats);
  const reuse = options.recurring ? client.schema.ready?.epoch : undefined;

  const startUnit = (ordinal: number): ResultStream =>
    send(required(physical[ordinal], 'a unit'), ordinal, formats);

  function send(
    sent: Routed['physical'][number],
    ordinal: number,
    formats: Request['formats'],
  ): ResultStream {
    const { unit, sql, parameters: used } = sent;
    const { dataSource, nodes } = unit;
    const all = options.parameters;
    const running = lease.run(dataSource, {
      sql,
      reads: data.reads,
      prelude: effects?.prelude,
      parameters: all && used ? used.flatMap((index) => all[index] ?? []) : all,
      formats,
      flow: flow === 'spool' || flow === 'lock' ? 'stream' : flow,
      reuse,
      ids:
        nodes.length > 0 || dataSource !== catalog.home || database.isAlternate
          ? catalog.ids(dataSource)
          : undefined,
      names: catalog.names(dataSource),
      restate: restater(client, catalog, text.filled?.from ?? text.sql, sent),
      onNotice: ordinal === 0 || recipe.kind !== 'copies' ? client.notify : undefined,
    });
    const stream = probed(client, unit, running);
    const inTheWay =
      flow === 'spool' && route.findLastIndex((other) => other.dataSource === dataSource) > ordinal;
    return inTheWay ? spooling(stream) : stream;
  }
  const streams =
    flow === 'lock'
      ? oneByOne(catalog, route, (ordinal) => {
          if (client.cancelled) throw cancelled();
          return startUnit(ordinal);
        })
      : route.length > 1 && locksRows(data, plan)
        ? sourceBySource(route, startUnit)
        : route.map((_, ordinal) => startUnit(ordinal));

  const { rows: codecOf, summarizeInsert } = database.dialect;
  let result =
    (streams.length === 1 ? streams[0] : undefined) ??
    database.stages.merge({
      streams,
      route,
      recipe,
      window,
      codecOf,
      summarizeInsert,
      userTypes: catalog.types,
      maxBytes: database.props.maxMergeBytes,
    });
  if (client.probe && streams.length > 1) result = client.probe.merge(result);
  if (plan.neverEmpty)
    result = orElse(result, () => send(onFirstUnit(data, text, routed), 0, options.formats));
  if (data.restate) result = data.restate(result, required(route[0], 'a unit').dataSource);
  for (const step of data.results) result = step(result);
  if (effects?.afterwards) result = finishing(result, effects.afterwards);
  if ((flow === 'page' || flow === 'spool') && database.dialect.pages && !window)
    result = notingLength(result, plan);
  if (flow === 'page') result = transaction.cursors.track(result);
  if (transaction.state !== 'none' && (database.dialect.pages || streams.length > 1))
    result = cancellable(client, result);
  return options.suspendable && flow !== 'page' ? spool(result) : result;
}

function flowOf(
  { database: { dialect } }: Client,
  data: DataPlan,
  { route, plan, window }: Routed,
  options: ExecuteOptions,
): Flow {
  const { statement } = data;
  if (statement.ast.kind !== 'query' && statement.ast.kind !== 'setStatement') return 'stream';
  if (options.suspendable && dialect.pages) return 'page';
  if (route.length > 1 && isLockingRead(data)) return 'lock';
  // Units on one source share a connection, which can stream only one result at a time.
  const shared =
    readsSideBySide(plan.recipe) &&
    new Set(route.map((unit) => unit.dataSource)).size < route.length;
  if (!shared) return 'stream';
  if (window && window.offset + window.count <= bufferedRows) return 'buffer';
  return dialect.pages && !wasShort(plan) ? 'page' : 'spool';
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
