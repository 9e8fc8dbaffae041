import type { Node, Opaque, Statement } from '@shardloom/ast';
import type { Facade, StatementContext, Token } from '@shardloom/spi';
import { restatePlan, SqlError } from '@shardloom/spi';
import { asksForDatabase } from '../dialect/routines.ts';
import { builtNameEdits, databaseEdits, qualifierEdits } from './database-name.ts';
import { applyEdits, outermost, tokenOf, type Edit } from './edits.ts';
import { relationEdits } from './relations.ts';
import { systemColumns, systemSchemas } from './server.ts';

/** A string in a plan, in any of its formats. */
const planString = /'[^']*'/;

export const facade: Facade = {
  rewrite: (statement, context) =>
    statement.kind === 'opaque'
      ? deferredTokens(statement, context)
      : editsOf(statement, context).map(tokenOf),
  result: (statement, context) =>
    statement.kind === 'explain' ? restatePlan(statement, context, planString) : undefined,
};

function editsOf(statement: Statement, context: StatementContext): Edit[] {
  const run = partThatRuns(statement);
  return outermost([
    ...(run
      ? [
          ...relationEdits(run, context),
          ...databaseEdits(run, context),
          ...builtNameEdits(run, context),
        ]
      : []),
    ...qualifierEdits(statement, context),
  ]);
}

/** A definition is stored, and must not keep today's list of shards. */
function partThatRuns(statement: Statement): Node | undefined {
  if (statement.kind === 'explain') return partThatRuns(statement.statement);
  if (statement.kind === 'createTable' || statement.kind === 'declareCursor')
    return statement.query;
  return /^(query|insert|update|delete|merge|copy)$/.test(statement.kind) ? statement : undefined;
}

/** PREPARE holds a statement that has not been parsed yet. */
function deferredTokens(statement: Opaque, context: StatementContext): Token[] {
  const { start, stop, words } = statement;
  const matters = (word: string): boolean =>
    asksForDatabase.test(word) ||
    word === context.database ||
    systemSchemas.some((schema) => systemColumns(context.catalog, schema, word));
  if (words[0] !== 'prepare' || !words.some(matters)) return [];

  const render: Token['render'] = (rendering) => {
    const sql = rendering.typed(statement);
    // The keyword may also be in a comment or a quoted name, where no statement follows it.
    for (const { index, 0: word } of sql.matchAll(/\bas\b/gi)) {
      const tail = sql.slice(index + word.length);
      const inner = parsed(tail, context);
      if (inner) return sql.slice(0, -tail.length) + applyEdits(tail, editsOf(inner, context));
    }
    return sql;
  };
  return [{ start, stop, render }];
}

function parsed(sql: string, { parser }: StatementContext): Statement | undefined {
  try {
    return parser.parse(sql).statements[0];
  } catch (error) {
    if (error instanceof SqlError) return undefined;
    throw error;
  }
}
