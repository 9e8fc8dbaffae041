import type { ExecuteOptions, ResultStream, StatementText } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { compile } from '../compile/compile.ts';
import type { Execute } from '../fill/home.ts';
import type { Client } from '../session/client.ts';
import { lower } from '../translate/lower.ts';
import { look, runTable } from './look.ts';
import { routeCommand } from './route-command.ts';
import { sourceOf, type Physical } from './units.ts';

export function previewQuery(client: Client, physical: readonly Physical[]): string {
  const rows = physical.map(({ unit, sql }) => [sourceOf(client, unit), sql.replace(/;\s*$/, '')]);
  return client.database.dialect.syntax.textTable(['data_source_name', 'actual_sql'], rows);
}

export async function runPreview(
  client: Client,
  text: StatementText,
  options: ExecuteOptions,
  execute: Execute,
): Promise<ResultStream> {
  return runTable(
    client,
    previewQuery(client, await physicalOf(client, text, options, execute)),
    options,
  );
}

async function physicalOf(
  client: Client,
  text: StatementText,
  options: ExecuteOptions,
  execute: Execute,
): Promise<readonly Physical[]> {
  const compiled = await compile(client, text);
  if (compiled.kind === 'translated') {
    const lowered = await lower({ client, translated: compiled.plan, text, options, execute });
    return physicalOf(client, lowered.text, lowered.options, execute);
  }
  if (compiled.kind === 'command')
    return (await routeCommand(client, compiled.ast, text, options)).physical;
  if (compiled.kind === 'set')
    return [{ unit: { dataSource: client.database.home, nodes: [] }, sql: text.sql }];
  if (compiled.kind !== 'data') return [];

  const { ast, target } = compiled.plan.statement;
  if (
    ast.kind === 'copy' &&
    ast.direction === 'from' &&
    target?.table.placement.kind === 'partitioned'
  ) {
    throw new Refusal('PREVIEW of a load whose data decides where it goes', 'Preview an INSERT.');
  }
  const { fragments, rest } = await look({ client, data: compiled.plan, text, options, execute });
  return [...(fragments ?? []), ...rest];
}
