import type {
  ExecuteOptions,
  Plan,
  Rendered,
  Route,
  RowWindow,
  StatementText,
  Values,
} from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import type { Built, DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { fixClockOf } from './clock.ts';
import { inSourceOrder } from './lock-order.ts';
import { StatementValues } from './text.ts';
import type { Physical } from './units.ts';

/** One execution of a cached plan: where it goes and what each unit is sent. */
export interface Routed {
  readonly values: Values;
  readonly route: Route;
  readonly plan: Plan;
  readonly window: RowWindow | undefined;
  readonly physical: readonly (Physical & Rendered)[];
}

/** A refusal is thrown at once. There is something to wait for only if the time must be asked. */
export function routeData(
  client: Client,
  data: DataPlan,
  text: StatementText,
  options: Pick<ExecuteOptions, 'parameters' | 'facts'>,
  seed: Route = [],
): Routed | Promise<Routed> {
  client.probe?.enter('route');
  const values = new StatementValues(client, text, options);
  values.drawing = data.effects?.draws.map((name) => name(values));
  const all = data.route(seed, values);
  // Every unit's plan is much like the first's.
  const found = data.explains ? all.slice(0, 1) : all;
  const many = found.length > 1;
  const route =
    many && data.statement.target ? inSourceOrder(data.catalog, found, (unit) => unit) : found;
  const { firstEnlisted } = client.lease;
  // Only such a transaction has one time for all its statements.
  const lasts = client.database.dialect.transactions === 'blocks';
  const fixClock =
    many || (lasts && firstEnlisted !== undefined && firstEnlisted !== route[0]?.dataSource);
  client.probe?.routed(client.database.name, route.length);
  client.probe?.enter('rewrite');
  const built = data.variant({ units: many ? 'many' : 'one', fixClock }, text);
  // A load's values come later, and are checked row by row.
  if (!data.statement.insert || data.statement.ast.kind !== 'copy') built.plan.check?.(values);
  const limit = many && !text.fetching ? takeRowLimit(client, data) : undefined;
  if (built.plan.fixesClock && !data.verbatim)
    return fixClockOf(client, route, values).then(() => render(built, route, values, limit));
  const routed = render(built, route, values, limit);
  if (data.verbatim) requireVerbatim(routed, text);
  return routed;
}

function requireVerbatim({ plan, physical }: Routed, text: StatementText): void {
  if (!plan.fixesClock && !text.filled && physical.every(({ sql }) => sql === text.sql)) return;
  throw new Refusal(
    'a statement with the hint SKIP_SQL_REWRITE that is right only if it is rewritten',
    'Leave the hint out, or have an admin send it with the hint DATA_SOURCE_NAME.',
  );
}

/** Each unit would apply a default LIMIT to its own part, so the merger takes it over. */
function takeRowLimit(
  { settings, database }: Client,
  { statement }: DataPlan,
): RowWindow | undefined {
  const { rowLimit } = database.dialect.settings.roles;
  const count = settings.get(rowLimit);
  if (rowLimit === undefined || count === undefined || !statement.root.query) return undefined;
  settings.override(rowLimit, undefined);
  return { offset: 0, count: Number(count) };
}

function render(
  { plan, template }: Built,
  route: Route,
  values: Values,
  limit: RowWindow | undefined,
): Routed {
  const physical = route.map((unit, ordinal) => {
    const { sql, parameters } = template(unit, ordinal, values);
    return { unit, sql, parameters };
  });
  return { values, route, plan, window: plan.window?.(values) ?? limit, physical };
}

/** The statement as its first unit would get it if that were the only one. */
export function onFirstUnit(
  data: DataPlan,
  text: StatementText,
  { route, values }: Routed,
): Physical & Rendered {
  const unit = required(route[0], 'a unit');
  return {
    unit,
    ...data.variant({ units: 'one', fixClock: true }, text).template(unit, 0, values),
  };
}
