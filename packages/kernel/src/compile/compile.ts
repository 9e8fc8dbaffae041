import type { Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundTable, StatementContext, StatementText } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import type { Snapshot } from '../schema.ts';
import type { Client } from '../session/client.ts';
import type { Compiled } from './compiled.ts';
import { planData } from './data-plan.ts';
import { isCacheable, passes } from './guards.ts';

/** The fast path: one look-up, and no syntax tree. */
export function cached(client: Client, text: StatementText): Compiled | undefined {
  const found = client.schema.ready?.plans.get(client.settings.planKey + text.fingerprint.key);
  return found?.kind !== 'data' || passes(found.plan.guards, text) ? found : undefined;
}

export async function compile(client: Client, text: StatementText): Promise<Compiled> {
  const [ast] = client.database.parser.parse(text.sql).statements;
  if (!ast) return { kind: 'empty' };
  if (ast.kind === 'transaction')
    return remember(client, client.schema.ready, text, { kind: 'transaction', ast });
  client.transaction.requireUsable();

  let snapshot = await client.schema.load();
  let compiled = compileOn(client, snapshot, ast, text);
  if (missingTable(compiled)) {
    // It may have been made since the catalog was read, and its shell must not answer for it.
    snapshot = await client.schema.reload();
    compiled = compileOn(client, snapshot, ast, text);
    const missing = missingTable(compiled);
    if (missing) throw noSuchTable(missing);
  }
  return remember(client, snapshot, text, compiled);
}

export function contextOf(client: Client, { catalog }: Snapshot): StatementContext {
  const { dialect, parser } = client.database;
  return { catalog, dialect, parser, searchPath: catalog.searchPath(client.settings.searchPath) };
}

function compileOn(
  client: Client,
  snapshot: Snapshot,
  ast: Statement,
  text: StatementText,
): Compiled {
  if (ast.kind === 'set') return { kind: 'set', ast };
  if (ast.kind === 'preview') return { kind: 'preview', start: ast.statement.start };
  if (!handlesRows(ast)) return { kind: 'command', ast };
  return { kind: 'data', plan: planData(client.database, contextOf(client, snapshot), ast, text) };
}

function handlesRows(ast: Statement): boolean {
  if (ast.kind === 'explain') return handlesRows(ast.statement);
  if (ast.kind === 'query') return !findAll(ast, 'select').some(({ into }) => into);
  return ['insert', 'update', 'delete', 'merge', 'copy'].includes(ast.kind);
}

function remember(
  client: Client,
  snapshot: Snapshot | undefined,
  text: StatementText,
  compiled: Compiled,
): Compiled {
  if (isCacheable(text) && compiled.kind !== 'command' && compiled.kind !== 'preview') {
    // An estimate: the tree, its binding and the templates all grow with the text.
    const size = 4000 + 100 * text.sql.length;
    snapshot?.plans.set(client.settings.planKey + text.fingerprint.key, compiled, { size });
  }
  return compiled;
}

/** A table that a rule distributes but that does not exist. Others are left to the server. */
function missingTable(compiled: Compiled): BoundTable | undefined {
  if (compiled.kind !== 'data') return undefined;
  return compiled.plan.statement.tables.find(
    ({ table }) => !table.known && table.placement.kind !== 'whole',
  );
}

function noSuchTable({ node }: BoundTable): SqlError {
  const name = [...node.name.qualifiers, node.name.name].map((part) => part.name).join('.');
  return new SqlError({
    code: '42P01',
    message: `relation "${name}" does not exist`,
    offset: node.name.start,
  });
}
