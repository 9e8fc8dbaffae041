import type {
  ExecuteOptions,
  Plan,
  Rendered,
  Route,
  RowWindow,
  StatementText,
  Values,
} from '@shardloom/spi';
import { required } from '@shardloom/spi';
import type { Built, DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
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
  { parameters }: Pick<ExecuteOptions, 'parameters'>,
): Routed | Promise<Routed> {
  const values = new StatementValues(client.database.parser, text, parameters);
  const found = data.route([], values);
  const many = found.length > 1;
  const route =
    many && data.statement.target ? inSourceOrder(data.catalog, found, (unit) => unit) : found;
  const { firstEnlisted } = client.lease;
  const fixClock = many || (firstEnlisted !== undefined && firstEnlisted !== route[0]?.dataSource);
  const built = data.variant({ units: many ? 'many' : 'one', fixClock }, text);
  built.plan.check?.(values);
  if (!built.plan.fixesClock) return render(built, route, values);
  return transactionTime(client, route).then((time) => {
    values.transactionTime = time;
    return render(built, route, values);
  });
}

function render({ plan, template }: Built, route: Route, values: Values): Routed {
  const physical = route.map((unit, ordinal) => {
    const { sql, parameters } = template(unit, ordinal, values);
    return { unit, sql, parameters };
  });
  return { values, route, plan, window: plan.window?.(values), physical };
}

/**
 * A transaction goes by the clock of the first source that it reached. Statements there need no
 * rewriting, and so agree with that server's triggers, views and routines.
 */
async function transactionTime(
  { lease, transaction, database }: Client,
  route: Route,
): Promise<number> {
  if (transaction.time !== undefined) return transaction.time;
  const source = lease.firstEnlisted ?? required(route[0], 'a unit').dataSource;
  await lease.connect([source]);
  await lease.enlist(source);
  const [row] = await lease.query(source, database.dialect.statements.transactionTime);
  const time = Number(row?.[0]);
  if (transaction.state === 'none') lease.release();
  else transaction.time = time;
  return time;
}
