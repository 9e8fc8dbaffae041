import type { Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Catalog, CommandPlan, CommandStep, Compose, ExecuteOptions } from '@shardloom/spi';
import type { Restate, StatementText, VariableUse } from '@shardloom/spi';
import { hasHintBesides, Refusal } from '@shardloom/spi';
import { contextOf } from '../compile/compile.ts';
import { decoratorsFor } from '../compile/direct.ts';
import type { Client } from '../session/client.ts';
import { inSourceOrder } from './lock-order.ts';
import { StatementValues } from './text.ts';
import type { Physical } from './units.ts';

export interface RoutedCommand {
  readonly plan: CommandPlan;
  readonly catalog: Catalog;
  readonly variables: VariableUse | undefined;
  /** It is sure to change no row. */
  readonly reads: boolean;
  readonly compose: Compose | undefined;
  readonly restate: Restate | undefined;
  readonly physical: readonly (Physical &
    Pick<CommandStep, 'prelude' | 'partial' | 'verify' | 'change'>)[];
}

export async function routeCommand(
  client: Client,
  ast: Statement,
  text: StatementText,
  options: Pick<ExecuteOptions, 'facts'>,
): Promise<RoutedCommand> {
  const { stages, props, dialect } = client.database;
  const context = contextOf(client, await client.schema.load(), text);
  const { catalog } = context;
  const plan = stages.catalog.planCommand(ast, context, props.strictSchema);
  // SHADOW chooses whole tables, where another hint may be meant to choose among their shards.
  const hinted = hasHintBesides('SHADOW', text.sql.slice(0, ast.start));
  if (hinted && ast.kind === 'tableCommand' && ast.command === 'truncate' && plan.steps.length > 1)
    throw new Refusal('TRUNCATE with a hint: it would empty every shard', 'Use DELETE.');
  const values = new StatementValues(client, text, options);
  const own = dialect.facade.rewrite(ast, context);
  const route = stages.route(decoratorsFor(client, text), undefined, catalog);
  const physical = plan.steps.flatMap(({ unit: planned, tokens, ...rest }) => {
    const template = stages.rewrite(text.sql, [], [...tokens, ...own], dialect.syntax);
    return route([planned], values).map((unit) => ({
      ...rest,
      unit,
      sql: template(unit, 0, values).sql,
    }));
  });
  const variables = dialect.semantics.variableUse?.(
    ast,
    plan.code ? catalog.codeBehind(text.sql) : [],
    context.server,
  );
  return {
    plan,
    catalog,
    variables,
    reads: ast.kind === 'show' && findAll(ast, 'call').length === 0,
    compose: dialect.facade.answer?.(ast, context),
    restate: dialect.facade.result?.(ast, context),
    physical: inSourceOrder(catalog, physical, ({ unit }) => unit),
  };
}
