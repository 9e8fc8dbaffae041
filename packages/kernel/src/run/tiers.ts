import type { ResultStream, Route, Settings } from '@shardloom/spi';
import { Deferral } from '@shardloom/spi';
import { withinTimeLimit } from '../federate/deadline.ts';
import { declined, unlessDeclined } from '../federate/fallback.ts';
import { canFederate, federate, type Remainder } from '../federate/federate.ts';
import { runSteps } from '../federate/writes.ts';
import type { Underway } from '../fill/home.ts';
import { reportFill } from '../fill/report.ts';
import { fillStatement } from '../fill/statement.ts';
import { runData } from './data.ts';
import { explainFederated } from './look.ts';
import { routeData, type Routed } from './route.ts';
import { secondOpinion } from './second-opinion.ts';
import { elsewhere, isUnreachable, runsAnywhere } from './without-home.ts';

type Running = ResultStream | Promise<ResultStream>;

/** Runs a query or write in the cheapest tier that is exact. */
export function runTiers(statement: Underway): Running {
  if (!statement.data.explains || !canFederate(statement)) return fillAndRun(statement);
  return explainFederated(statement).then((listed) => listed ?? fillAndRun(statement));
}

function fillAndRun(statement: Underway): Running {
  const { data } = statement;
  if (data.fill?.kind !== 'statement') return runWhereItCan(statement);
  return fillStatement(statement, data.explains).then(async (filled) =>
    reportFill(statement, filled, await routeAndRun(filled)),
  );
}

function runWhereItCan(statement: Underway): Running {
  const running = routeAndRun(statement);
  if (!(running instanceof Promise)) return running;
  const { database } = statement.client;
  return running.catch((error: unknown) => {
    if (!isUnreachable(error) || !runsAnywhere(statement.data, database)) throw error;
    return elsewhere(database, (dataSource) => routeAndRun(statement, [{ dataSource, nodes: [] }]))(
      error,
    );
  });
}

function routeAndRun(statement: Underway, seed?: Route): Running {
  const { client, data, text, options } = statement;
  const { settings } = client.lease;
  let routed: Routed | Promise<Routed>;
  try {
    routed = routeData(client, data, text, options, seed);
  } catch (error) {
    if (error instanceof Deferral && canFederate(statement))
      return runFederated(statement, error, settings);
    const types = options.parameters?.map(({ type }) => type) ?? [];
    return secondOpinion(client, error, text, data.describeOn, types).then((reason) => {
      throw reason;
    });
  }
  if (!(routed instanceof Promise)) return runRouted(statement, routed, settings);
  return routed.then((ready) => runRouted(statement, ready, settings));
}

function runRouted(statement: Underway, routed: Routed, settings: Settings): Running {
  const { client, data, text, options } = statement;
  const { plan } = routed;
  if (plan.recipe.kind !== 'merge' || !canFederate(statement))
    return runData(client, data, text, routed, options);
  const instead = (deferral: Deferral): Promise<ResultStream> =>
    runFederated(statement, deferral, settings);
  const known = declined.get(plan);
  if (known) return instead(known);
  const running = runData(client, data, text, routed, options);
  if (!(running instanceof Promise)) return unlessDeclined(running, plan, instead);
  return running.then((merged) => unlessDeclined(merged, plan, instead));
}

/** `settings` are those from before routing, which may have changed some for its own plan. */
function runFederated(
  statement: Underway,
  deferral: Deferral,
  settings: Settings,
): Promise<ResultStream> {
  statement.client.lease.settings = settings;
  return withinTimeLimit(statement, async () => {
    const fetch = (): Promise<Remainder> => federate(statement, deferral);
    const remainder = await (statement.client.probe?.federate(fetch) ?? fetch());
    return remainder.dress(await runSteps(remainder, runTiers));
  });
}
