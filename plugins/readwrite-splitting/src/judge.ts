import { findAll } from '@shardloom/ast';
import type { BoundStatement, Replicas, StatementContext } from '@shardloom/spi';

/** In a view's or routine's text. One inside a string only sends a read to the primary. */
const writingWords =
  /\b(insert|update|delete|merge|truncate|copy|call|execute|create|alter|drop|lock|notify|for\s+(key\s+)?share|next\s+value)\b|\breplace\b(?!\s*\()/i;
const calledWords = /([\p{L}_][\p{L}\p{N}_$]*)["`]?\s*\(/gu;

/** A replica gets only a query of known tables that is sure to do nothing but read them. */
export const judge: Replicas['judge'] = (statement, context) => {
  const { ast, tables, hint } = statement;
  const { semantics } = context.dialect;
  if (ast.kind !== 'query' && ast.kind !== 'set') return 'write';
  if (tables.some(({ written }) => written) || findAll(ast, 'locking').length > 0) return 'write';
  const code = codeBehind(statement, context);
  if (code.some((text) => writingWords.test(text))) return 'write';

  const called = statement.calls.map(({ name }) => name.name.name);
  const calledInCode = code
    .flatMap((text) => [...text.matchAll(calledWords)])
    .map(([, word = '']) => word.toLowerCase())
    .filter((word) => context.catalog.routine(word) !== undefined);
  if (![...called, ...calledInCode].every((name) => isHarmless(name, context))) return 'write';

  // With no table, or one of the server's own, it asks about the server or the session.
  const ofData = tables.length > 0 && tables.every(({ table }) => table.known);
  const ofSession =
    ast.kind === 'set' ||
    statement.undeclared.some((name) => semantics.systemColumn(name) !== undefined) ||
    findAll(ast, 'into').length > 0 ||
    semantics.variableUse?.(statement, code, context.server) !== undefined;
  const hinted = hint('WRITE_ROUTE_ONLY')?.toLowerCase() === 'true';
  return ofData && !ofSession && !hinted ? 'replica' : 'primary';
};

function codeBehind({ calls, tables }: BoundStatement, { catalog }: StatementContext): string[] {
  const routines = calls.flatMap(({ name }) => catalog.routine(name.name.name)?.code ?? []);
  const views = tables.flatMap(({ table }) =>
    table.code.flatMap(({ on, text }) => (on === 'read' ? text : [])),
  );
  return [...routines, ...views].flatMap((text) => catalog.codeBehind(text));
}

/** A user's routine has to be declared free of effects. */
function isHarmless(name: string, { catalog, dialect }: StatementContext): boolean {
  const routine = catalog.routine(name);
  if (!routine || routine.behaviour === 'local') return false;
  if (routine.code !== undefined) return routine.behaviour === 'pure';
  return dialect.semantics.callEffect(name) === undefined;
}
