import type { Statement } from '@shardloom/ast';
import type { BoundStatement, Diversion, Replicas, StatementText } from '@shardloom/spi';
import { hintsIn, SqlError } from '@shardloom/spi';
import { LRUCache } from 'lru-cache';
import { contextOf, handlesRows, keyOf, previewed } from '../compile/compile.ts';
import { hintedSource } from '../compile/direct.ts';
import { isCacheable, passes, watchLiterals, type Guards } from '../compile/guards.ts';
import { scan } from '../run/text.ts';
import type { Snapshot } from '../schema.ts';
import type { Client } from '../session/client.ts';
import { bindShown } from '../translate/compile.ts';
import { shownCatalog } from '../translate/shown.ts';
import type { Detoured } from './open.ts';

/** What the rules say of a statement's shape. It is worked out against the main tables. */
export interface Decision {
  readonly use: ReturnType<Replicas['judge']>;
  readonly diversion?: Diversion | undefined;
  /** Set with `diversion.rows`. */
  readonly load?: BoundStatement | undefined;
  readonly guards?: Guards;
}

const cacheBytes = 8 * 2 ** 20;
const caches = new WeakMap<Snapshot, LRUCache<string, Decision>>();
const neutral: Decision = { use: 'primary' };

export function knownDecision(client: Client, text: StatementText): Decision | undefined {
  const snapshot = client.schema.ready;
  const found = snapshot && caches.get(snapshot)?.get(keyOf(client, text));
  return found?.guards && !passes(found.guards, text) ? undefined : found;
}

export async function decide(
  client: Client,
  rules: Detoured,
  text: StatementText,
): Promise<Decision> {
  if (client.transaction.state === 'failed') return neutral;
  // Bulk writes are never cached, and need not be parsed twice for this answer.
  if (!rules.alternates && /^\s*(insert|replace|update|delete)\b/i.test(text.sql))
    return { use: 'write' };
  const ast = parsed(client, text);
  if (!ast) return neutral;
  if (ast.kind === 'preview') {
    const inner = scan(client.settings.parser, previewed(ast, text));
    const { use, diversion } = await decide(client, rules, inner);
    // The keyword is no literal, so the slots are the same.
    return { use: use === 'write' ? 'primary' : use, diversion };
  }

  const snapshot = await client.schema.load();
  const decision = decideOn(client, rules, snapshot, ast, text);
  if (isCacheable(text) && hintedSource(text) === undefined) {
    const cache = caches.get(snapshot) ?? new LRUCache({ maxSize: cacheBytes });
    caches.set(snapshot, cache);
    const size = decision.diversion ? 4000 + 100 * text.sql.length : 200 + 2 * text.sql.length;
    cache.set(keyOf(client, text), decision, { size });
  }
  return decision;
}

/** A mistake is left for the compiler to report. */
function parsed({ settings }: Client, { sql }: StatementText): Statement | undefined {
  try {
    return settings.parser.parse(sql).statements[0];
  } catch (error) {
    if (error instanceof SqlError) return undefined;
    throw error;
  }
}

function decideOn(
  client: Client,
  { replicas, alternates }: Detoured,
  snapshot: Snapshot,
  ast: Statement,
  text: StatementText,
): Decision {
  if (isOfSession(ast)) return neutral;
  const { database, access } = client;
  const stored = contextOf(client, snapshot, text);
  const reach = database.dialect.databases?.reach(ast, text.sql, stored, access.all);
  if (reach && (access.destination(reach) ?? database).name !== database.name) return neutral;

  // The statement has not been translated, so it has the columns that clients know.
  const context = { ...stored, catalog: shownCatalog(stored.catalog, database.dialect) };
  const marks = {
    hint: hintsIn(text.sql.slice(0, ast.start)),
    // The key has no strings, so no value can pass for a comment.
    comments: [...text.fingerprint.key.matchAll(/\/\*([^]*?)\*\//g)].map(
      ([, inside = '']) => inside,
    ),
  };
  const subject = ast.kind === 'declareCursor' ? ast.query : ast;
  if (!handlesRows(subject)) {
    const diversion = alternates?.divert(undefined, marks, context);
    return { use: ast.kind === 'show' ? 'primary' : 'write', diversion };
  }
  const guards = isCacheable(text) ? watchLiterals(subject, text) : new Map<number, string>();
  const { statement } = bindShown(database, context, subject, text);
  const use = replicas?.judge(statement, context) ?? 'primary';
  // A cursor's rows are read by later statements, which could not try again elsewhere.
  const stays = subject !== ast || hintedSource(text) !== undefined;
  const diversion = alternates?.divert(statement, marks, context);
  return {
    use: use === 'replica' && stays ? 'primary' : use,
    diversion,
    load: diversion?.rows && statement,
    guards,
  };
}

/** It is about the client's connection, whatever its hints. */
function isOfSession(ast: Statement): boolean {
  if (ast.kind === 'set') return !ast.assignments;
  return ['transaction', 'cursorCommand', 'use', 'kill'].includes(ast.kind);
}
