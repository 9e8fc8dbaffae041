import type { Preview, Show, Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundTable, Reach, StatementContext, StatementText } from '@shardloom/spi';
import { required, SqlError } from '@shardloom/spi';
import type { Snapshot } from '../schema.ts';
import type { Client } from '../session/client.ts';
import { translateCommand, translateRows } from '../translate/compile.ts';
import { requireNoBypass } from '../translate/confidential.ts';
import type { Compiled, Elsewhere } from './compiled.ts';
import { planData } from './data-plan.ts';
import { decoratorsFor, hintedCatalog, hintedSource, requireNoShell } from './direct.ts';
import { isCacheable, passes } from './guards.ts';

const wholeServer: Reach = { named: [], current: undefined, system: 'shared' };

/** The fast path: one look-up, and no syntax tree. */
export function cached(client: Client, text: StatementText): Compiled | undefined {
  const found = client.schema.ready?.plans.get(keyOf(client, text));
  const guarded = found?.kind === 'data' || found?.kind === 'translated';
  const usable = !guarded || passes(found.plan.guards, text) ? found : undefined;
  client.probe?.lookedUp(usable !== undefined);
  return usable;
}

export function keyOf(
  client: Client,
  { fingerprint, filled, fetching, translated, held }: StatementText,
): string {
  const marks = (translated ? '\0stored ' : '') + (held ? '\0held ' : '');
  const key = marks + planKeyOf(client) + fingerprint.key;
  if (fetching) return `\0${fetching} ${key}`;
  return filled?.fresh ? `\0fresh ${JSON.stringify(filled.fresh)}${key}` : key;
}

/** All that a statement's meaning depends on, besides its text and the catalog. */
export function planKeyOf({ settings, access, database }: Client): string {
  return access.current === database.name
    ? settings.planKey
    : `\0in ${JSON.stringify(access.current)}${settings.planKey}`;
}

export async function compile(client: Client, text: StatementText): Promise<Compiled | Elsewhere> {
  const { database, access } = client;
  const [ast] = client.settings.parser.parse(text.sql).statements;
  if (!ast) return { kind: 'empty' };
  if (ast.kind === 'transaction')
    return remember(client, client.schema.ready, text, { kind: 'transaction', ast });
  client.transaction.requireUsable();

  if (ast.kind === 'use' || ast.kind === 'kill' || isOfDiagnostics(ast))
    return { kind: 'connection', ast };

  let snapshot = await client.schema.load();
  const reach = database.dialect.reachesServer?.(ast, text)
    ? wholeServer
    : database.dialect.databases?.reach(
        ast,
        text.sql,
        contextOf(client, snapshot, text),
        access.all,
      );
  const destination = (reach && access.destination(reach)) ?? database;
  if (destination.name !== database.name) return { kind: 'elsewhere', database: destination };

  if (lacksConfidential(client, snapshot, ast, text)) {
    // A server would be sent the statement as it is, only to say that it has no such table.
    snapshot = await client.schema.reload();
    const missing = lacksConfidential(client, snapshot, ast, text);
    if (missing) throw noSuchTable(missing);
  }
  let compiled = compileOn(client, snapshot, ast, text);
  if (missingTable(compiled)) {
    // It may have been made since the catalog was read, and its shell must not answer for it.
    snapshot = await client.schema.reload();
    compiled = compileOn(client, snapshot, ast, text);
    const missing = missingTable(compiled);
    if (missing) throw noSuchTable(missing);
  }
  // Who may read the server's own tables, and in which database, is decided each time.
  return (reach?.system ?? hintedSource(text))
    ? compiled
    : remember(client, snapshot, text, compiled);
}

export function contextOf(
  client: Client,
  snapshot: Snapshot,
  text: StatementText,
): StatementContext {
  const catalog = hintedCatalog(client, snapshot, text) ?? snapshot.catalog;
  const { name, dialect, executor } = client.database;
  const { parser, searchPath } = client.settings;
  return {
    database: name,
    catalog,
    dialect,
    parser,
    searchPath: catalog.searchPath(searchPath),
    server: executor.serverSettings,
    fresh: text.filled?.fresh,
    fetching: text.fetching,
    held: text.held,
  };
}

function isOfDiagnostics(ast: Statement): ast is Show & { subject: 'warnings' } {
  return ast.kind === 'show' && /^(count )?(warnings|errors)$/.test(ast.subject);
}

function compileOn(
  client: Client,
  snapshot: Snapshot,
  ast: Statement,
  text: StatementText,
): Compiled {
  if (ast.kind === 'set' && !ast.assignments) return { kind: 'set', ast };
  if (ast.kind === 'preview') return { kind: 'preview', sql: previewed(ast, text) };
  const direct = hintedSource(text);
  if (direct !== undefined) requireNoShell(client, snapshot, ast, direct);
  const { database } = client;
  const context = contextOf(client, snapshot, text);
  if (direct !== undefined) requireNoBypass(text.sql, snapshot.catalog, database.confidential);
  // A FETCH says nothing that could send it to an alternate source, or have its rows translated.
  const ownsCursors = database.isAlternate || database.translates;
  if (ast.kind === 'declareCursor' && (ownsCursors || leavesHome(ast, context))) {
    const { start, stop } = ast.query;
    return { kind: 'cursor', ast, sql: text.sql.slice(0, ast.start) + text.sql.slice(start, stop) };
  }
  if (database.translates && !text.translated && direct === undefined) {
    const translate = handlesRows(ast) ? translateRows : translateCommand;
    // Planning watches the tree's literals too, and so needs a tree of its own.
    const own = required(context.parser.parse(text.sql).statements[0], 'a statement');
    const plan = translate(database, context, own, text);
    if (plan) return { kind: 'translated', plan };
  }
  if (!handlesRows(ast)) return { kind: 'command', ast };
  const parts = { ...database, decorators: decoratorsFor(client, text) };
  return { kind: 'data', plan: planData(parts, context, ast, text) };
}

/** Hints may stand on either side of the keyword. */
export function previewed({ start }: Preview, { sql }: StatementText): string {
  return sql.slice(0, start) + sql.slice(start + 'preview'.length).trimStart();
}

function leavesHome(ast: Statement, { catalog, searchPath }: StatementContext): boolean {
  return findAll(ast, 'table').some(({ name: { qualifiers, name } }) => {
    const { placement, reaches } = catalog.table(qualifiers.at(-1)?.name, name.name, searchPath);
    const away = placement.kind === 'whole' && placement.dataSource !== catalog.home;
    return away || placement.kind === 'partitioned' || reaches.read !== undefined;
  });
}

export function handlesRows(ast: Statement): boolean {
  if (ast.kind === 'explain' || ast.kind === 'setStatement') return handlesRows(ast.statement);
  if (ast.kind === 'query') return !findAll(ast, 'select').some(({ into }) => into);
  // A SET that assigns expressions is planned like a query of them.
  return ['insert', 'update', 'delete', 'merge', 'joinedWrite', 'copy', 'set'].includes(ast.kind);
}

function remember(
  client: Client,
  snapshot: Snapshot | undefined,
  text: StatementText,
  compiled: Compiled,
): Compiled {
  const isCommand = compiled.kind === 'translated' && !compiled.plan.statement;
  if (
    isCacheable(text) &&
    !isCommand &&
    !['command', 'preview', 'cursor'].includes(compiled.kind)
  ) {
    // An estimate: the tree, its binding and the templates all grow with the text.
    const size = 4000 + 100 * text.sql.length;
    snapshot?.plans.set(keyOf(client, text), compiled, { size });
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

function lacksConfidential(
  client: Client,
  snapshot: Snapshot,
  ast: Statement,
  text: StatementText,
): BoundTable | undefined {
  const { confidential, stages } = client.database;
  if (confidential.size === 0 || text.translated || !handlesRows(ast)) return undefined;
  return stages
    .bind(ast, text, contextOf(client, snapshot, text))
    .tables.find(({ table }) => !table.known && confidential.has(table.name.toLowerCase()));
}

function noSuchTable({ node, table }: BoundTable): SqlError {
  const name = [...node.name.qualifiers, node.name.name].map((part) => part.name).join('.');
  return new SqlError({
    code: '42P01',
    message: `relation "${name}" does not exist`,
    offset: node.name.start,
    schema: table.schema,
    table: table.name,
  });
}
