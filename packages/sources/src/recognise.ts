import type { Statement, TableRef } from '@shardloom/ast';
import type { Batches, Session, SourceSchema, StatementText } from '@shardloom/spi';
import { hintsIn, Refusal, required, SqlError } from '@shardloom/spi';
import { informationSchema, listingOf, viewsIn, type Listing } from './catalog.ts';
import { commentsOf } from './comments.ts';
import { databaseSchema, textBatches } from './database.ts';
import { withoutStream } from './follow.ts';
import { engineOf, type MountedSchema, type Mounts } from './mounts.ts';
import { resolve } from './references.ts';
import type { Manner } from './run.ts';
import type { Sourced } from './statement.ts';

export interface Recognised {
  readonly statement: Sourced;
  readonly manner: Manner;
  /** Set if this is all of its answer. */
  readonly listing?: Listing | undefined;
}

export interface Place {
  readonly mounts: Mounts;
  readonly session: Session;
  readonly alone: boolean;
  /** The source that the client has made its current database. */
  readonly current: MountedSchema | undefined;
}

/** Gives nothing for a statement that turns out to be the database's own. */
export async function recognise(
  { mounts, session, alone, current }: Place,
  text: StatementText,
): Promise<Recognised | undefined> {
  const parser = mounts.parserFor(session.settings, session.serverSettings);
  const sql = withoutStream(text.sql);
  let ast: Statement | undefined;
  try {
    [ast] = parser.parse(sql).statements;
  } catch (error) {
    if (error instanceof SqlError && !alone) return undefined;
    throw error;
  }
  if (!ast) return undefined;

  const unqualified = current ? [current] : alone ? mounts.schemas : [];
  const leading = sql.slice(0, ast.start);
  const asked = hintsIn(leading)('ENGINE');
  const manner = { streams: sql !== text.sql, insists: alone || asked !== undefined };
  const base = { mounts, session, alone, parser, sql, ast, references: [], others: [] };
  if (ast.kind === 'show') {
    const listing = await listingOf(mounts, ast, unqualified);
    return listing && { statement: base, manner, listing };
  }
  if (asked !== undefined && asked.toLowerCase() !== engineOf(mounts).name)
    throw new Refusal(
      `a query in the unknown engine "${asked}"`,
      `There is ${engineOf(mounts).name}.`,
    );

  function implied({ name: { qualifiers } }: TableRef): readonly MountedSchema[] {
    const qualifier = qualifiers.at(-1)?.name.toLowerCase();
    if (alone && qualifier === 'information_schema')
      return [{ name: qualifier, schema: informationSchema(mounts), isDatabase: false }];
    if (alone && qualifier !== undefined && qualifier !== mounts.database.toLowerCase())
      throw new SqlError({ code: '3F000', message: `schema "${qualifier}" does not exist` });
    if (alone) return unqualified;
    if (qualifier !== undefined) return [];
    return asked === undefined || current
      ? unqualified
      : [
          {
            name: mounts.database,
            schema: ownSchema(mounts, session, leading, commentsOf(parser, sql)),
            isDatabase: true,
          },
        ];
  }
  const statement = { ...base, ...(await resolve(mounts, ast, implied)) };
  const concerned =
    statement.references.length > 0 ||
    viewsIn(statement).length > 0 ||
    (alone && ast.kind === 'query');
  return concerned ? { statement, manner } : undefined;
}

/** The logical database's own tables, read as its client, and between the comments of its statement. */
function ownSchema(
  { dialect, database }: Mounts,
  session: Session,
  before: string,
  after: string,
): SourceSchema {
  async function* run(sql: string): Batches {
    const [text] = session.split(`${before}${sql} ${after}`);
    const outcome = await session.execute(required(text, 'a statement'), { more: false });
    if (outcome.kind === 'result') yield* textBatches(outcome.stream, dialect);
  }
  return databaseSchema(dialect, run, dialect.databases && dialect.supply.literal(database));
}
