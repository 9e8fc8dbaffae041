import type { Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { RouteUnit, StatementContext, StatementText, Token } from '@shardloom/spi';
import { contextOf } from '../compile/compile.ts';
import { keepResultNames } from '../compile/result-names.ts';
import type { Client } from '../session/client.ts';
import { StatementValues } from './text.ts';

export type Against = 'shells' | 'nodes';

/** A statement as a source can check it: under the logical table names, or those of its first nodes. */
export async function shellText(
  client: Client,
  text: StatementText,
  dataSource: string,
  against: Against = 'shells',
): Promise<string> {
  const { stages, dialect } = client.database;
  // A cached plan's tree has the positions of some other text.
  const [ast] = client.settings.parser.parse(text.sql).statements;
  if (!ast) return text.sql;
  const context = contextOf(client, await client.schema.load(), text);
  const { nodes = [], names = [] } =
    against === 'nodes' ? firstNodes(client, ast, text, context, dataSource) : {};
  const tokens = [...dialect.facade.rewrite(ast, context), ...names];
  if (tokens.length === 0) return text.sql;
  const template = stages.rewrite(
    text.sql,
    [],
    [...tokens, ...keepResultNames(ast, tokens, dialect)],
    dialect.syntax,
  );
  return template({ dataSource, nodes }, 0, new StatementValues(client, text)).sql;
}

function firstNodes(
  { database: { stages, decorators } }: Client,
  ast: Statement,
  text: StatementText,
  context: StatementContext,
  dataSource: string,
): { nodes: RouteUnit['nodes']; names: Token[] } {
  const statement = stages.bind(ast, text, context);
  const parameters = findAll(ast, 'parameter');
  return {
    nodes: statement.tables.map(({ table: { placement } }) =>
      placement.kind === 'partitioned'
        ? placement.nodes.find((node) => node.dataSource === dataSource)
        : undefined,
    ),
    // Parameters have no values yet, and each must stay to be described.
    names: decorators
      .flatMap((decorator) => decorator.rewrite?.(statement, context.catalog) ?? [])
      .filter(
        (token) => !parameters.some(({ start }) => start >= token.start && start < token.stop),
      ),
  };
}
