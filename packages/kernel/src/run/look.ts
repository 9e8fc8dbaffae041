import type { ExecuteOptions, ResultStream } from '@shardloom/spi';
import { Deferral, Refusal, required } from '@shardloom/spi';
import { canFederate, federate } from '../federate/federate.ts';
import { rephrased, type Underway } from '../fill/home.ts';
import { fillStatement } from '../fill/statement.ts';
import type { Client } from '../session/client.ts';
import { describeData } from './describe.ts';
import { routeData } from './route.ts';
import { spool } from './spool.ts';
import { sourceOf, type Physical } from './units.ts';

export interface Looked {
  /** Set if the statement is federated. Its `rest` is then shown with no rows staged. */
  readonly fragments: readonly Physical[] | undefined;
  readonly rest: readonly Physical[];
}

/** The physical statements that a query or write would become. */
export async function look(statement: Underway): Promise<Looked> {
  const filled = await fillStatement(statement, true);
  try {
    const { client, data, text, options } = filled;
    return { fragments: undefined, rest: (await routeData(client, data, text, options)).physical };
  } catch (error) {
    if (!(error instanceof Deferral) || !canFederate(filled)) throw error;
    const shown: Physical[] = [];
    const { fragments = [], rest } = await look(await federate(filled, error, shown));
    return { fragments: [...shown, ...fragments], rest };
  }
}

/** No server has a plan for a federated statement, so its parts are listed. Any other gives nothing. */
export async function explainFederated(statement: Underway): Promise<ResultStream | undefined> {
  const { client, data, text, options } = statement;
  const [ast] = client.settings.parser.parse(text.sql).statements;
  if (ast?.kind !== 'explain') return undefined;
  const sql = text.sql.slice(0, ast.start) + text.sql.slice(ast.statement.start);
  const looked = await look(await rephrased(statement, { sql, parameters: undefined })).catch(
    (error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    },
  );
  if (!looked?.fragments?.length) return undefined;
  if (/\b(json|xml|yaml)\b/i.test(text.sql.slice(ast.start, ast.statement.start)))
    throw new Refusal('EXPLAIN of a federated statement in any format but text', 'Use PREVIEW.');

  const list = (parts: readonly Physical[]): string[] =>
    parts.map(({ unit, sql }) => `  ${sourceOf(client, unit)}: ${sql.trim()}`);
  const lines = [
    'Fragments',
    ...list(looked.fragments),
    'Then, over their rows',
    ...list(looked.rest),
  ];
  const types = options.parameters?.map(({ type }) => type) ?? [];
  const { columns = [] } = await describeData(client, data, text, types);
  const name = columns.length === 1 ? required(columns[0], 'a column').name : 'EXPLAIN';
  const rows = lines.map((line) => [line]);
  return runTable(client, client.database.dialect.syntax.textTable([name], rows), options);
}

/** The home server frames an answer of ours, so it arrives in whatever protocol and format was asked. */
export async function runTable(
  { lease, database }: Client,
  sql: string,
  { formats, parameters }: ExecuteOptions,
): Promise<ResultStream> {
  await lease.connect([database.home]);
  return spool(
    lease.run(database.home, { sql, reads: true, formats, parameters: parameters && [] }),
  );
}
