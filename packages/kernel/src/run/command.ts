import type { SetVariable, Statement } from '@shardloom/ast';
import type {
  Catalog,
  CommandPlan,
  Diagnostic,
  ExecuteOptions,
  ResultStream,
  StatementText,
} from '@shardloom/spi';
import { drain } from '@shardloom/spi';
import { contextOf } from '../compile/compile.ts';
import type { Client } from '../session/client.ts';
import { restater } from './diagnostics.ts';
import { inSourceOrder } from './lock-order.ts';
import { collect, completed, finishing } from './streams.ts';
import { StatementValues } from './text.ts';
import { showSql, type Physical } from './units.ts';

export interface RoutedCommand {
  readonly plan: CommandPlan;
  readonly catalog: Catalog;
  readonly physical: readonly (Physical & { readonly prelude: readonly string[] | undefined })[];
}

export async function routeCommand(
  client: Client,
  ast: Statement,
  text: StatementText,
): Promise<RoutedCommand> {
  const { stages, decorators, props, dialect } = client.database;
  const context = contextOf(client, await client.schema.load());
  const { catalog } = context;
  const plan = stages.catalog.planCommand(ast, context, props.strictSchema);
  const values = new StatementValues(client.database.parser, text);
  const route = stages.route(decorators, undefined, catalog);
  const physical = plan.steps.flatMap(({ unit: planned, tokens, prelude }) => {
    const template = stages.rewrite(text.sql, [], tokens, dialect.syntax);
    return route([planned], values).map((unit) => ({
      unit,
      prelude,
      sql: template(unit, 0, values).sql,
    }));
  });
  return { plan, catalog, physical: inSourceOrder(catalog, physical, ({ unit }) => unit) };
}

export async function runCommand(
  client: Client,
  { plan, catalog, physical }: RoutedCommand,
  text: StatementText,
  { parameters, formats, suspendable, more }: ExecuteOptions,
): Promise<ResultStream> {
  const { lease, transaction, database } = client;
  showSql(client, text.sql, physical);
  plan.warnings.forEach(client.notify);
  const [first, ...others] = physical;
  // The only command that can come to nothing adds a foreign key that no node can hold.
  if (!first) return completed('ALTER TABLE');

  const dataSources = physical.map(({ unit }) => unit.dataSource);
  if (plan.effect === 'pin') lease.pin();
  // One that is bound and leads its batch runs by itself; among several in one text, it does not.
  if (plan.standalone ? more && !parameters : more || others.length > 0) transaction.ensure();
  await lease.connect(dataSources);
  if (plan.changesSchema) client.schema.noteChange(dataSources);
  if (plan.effect === 'unknown' || plan.effect === 'discard')
    lease.noteSettings(database.home, undefined);

  const onNotice = others.length > 0 ? once(client.notify) : client.notify;
  const run = ({ unit, sql, prelude }: RoutedCommand['physical'][number]): ResultStream => {
    const restate = restater(catalog, text.sql, sql);
    return lease.run(unit.dataSource, { sql, prelude, parameters, formats, restate, onNotice });
  };
  const result = finishing(run(first), async () => {
    for (const step of others) await drain(run(step));
    if (plan.effect !== 'discard') return;
    client.settings.reset(() => true, false);
    lease.unpin();
  });
  return suspendable ? collect(result) : result;
}

export async function runSet(
  client: Client,
  { names, local, reset }: SetVariable,
  sql: string,
): Promise<ResultStream> {
  const { lease, transaction, settings, notify, database } = client;
  const { home, dialect } = database;
  if (names.some((name) => dialect.settings.isTransient(name))) {
    // The statement reaches only the sources that are enlisted, and one of them has to check it.
    await lease.connect([home]);
    await lease.enlist(home);
    await transaction.setMode('mode', sql, 'SET TRANSACTION');
    return completed(reset ? 'RESET' : 'SET');
  }

  await lease.connect([home]);
  const stream = lease.run(home, { sql, onNotice: notify });
  lease.noteSettings(home, undefined);
  const { command } = await drain(stream);
  if (!reset) await settings.noteSet(names, local);
  else if (names.length > 0) settings.reset((name) => names.includes(name), local);
  else settings.reset((name) => !dialect.settings.outlastsReset(name), local);
  return completed(command);
}

/** Every node says the same thing, and the client needs to hear it once. */
function once(notify: (notice: Diagnostic) => void): (notice: Diagnostic) => void {
  const said = new Set<string>();
  return (notice) => {
    if (!said.has(notice.message)) notify(notice);
    said.add(notice.message);
  };
}
