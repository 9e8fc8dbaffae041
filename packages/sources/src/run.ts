import type { Query } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type {
  ClientFacts,
  EngineInput,
  Outcome,
  Prepared,
  SourceColumn,
  StatementText,
} from '@shardloom/spi';
import { Refusal, required, SqlError } from '@shardloom/spi';
import { engineSql, inputName, parameterSql } from './engine-sql.ts';
import { follow, followedInput } from './follow.ts';
import { bulkSource, insertAll } from './insert.ts';
import { engineOf } from './mounts.ts';
import { runInEngine } from './reading.ts';
import { completed, resultOf } from './result.ts';
import { stagedSql, withRows } from './staged.ts';
import type { Running, Sourced } from './statement.ts';
import { meansOtherwise } from './unlike.ts';

/** What the client has asked for besides the statement itself. */
export interface Manner {
  readonly streams: boolean;
  /** Only the engine may run it. */
  readonly insists: boolean;
}

/** How a prepared statement was described, which each execution has to keep to. */
export type Promised = { readonly columns: readonly SourceColumn[] | undefined } | 'staged';

/** The query that the engine is to run, if it is the engine's. */
function engineQuery(statement: Sourced, { streams, insists }: Manner): Query | undefined {
  const { ast, others, references, mounts } = statement;
  if (streams || insists) {
    if (ast.kind === 'query' && others.length === 0 && !ast.into) return ast;
    throw new Refusal(
      'anything but a query of sources here',
      'Run it in a logical database that has a data source, with no hint.',
    );
  }
  const query = ast.kind === 'query' && others.length === 0 ? ast : bulkSource(statement);
  const onlyFiles = references.length > 0 && references.every(({ isDatabase }) => !isDatabase);
  // An insert's rows cannot all be staged, so those of a database go through the engine too.
  const suits =
    query && (query !== ast || onlyFiles) && !findAll(query, 'select').some(({ into }) => into);
  return suits && mounts.engine && !meansOtherwise(statement, query) ? query : undefined;
}

/** The engine does not know the syntax or a function, which the database may. */
function isUnknown(error: unknown, { streams, insists }: Manner): boolean {
  return (
    !streams &&
    !insists &&
    error instanceof SqlError &&
    /^(42601|42883|0A000)$/.test(error.diagnostic.code)
  );
}

export async function describe(
  statement: Sourced,
  manner: Manner,
  text: StatementText,
  types: readonly number[],
): Promise<[Prepared, Promised | undefined]> {
  const { session, mounts, ast } = statement;
  const query = engineQuery(statement, manner);
  if (query === ast) {
    const inputs = manner.streams ? [followedInput(statement, query)] : emptyInputs(statement);
    try {
      const engine = engineOf(mounts);
      const count = findAll(query, 'parameter').reduce(
        (most, { index }) => Math.max(most, index + 1),
        types.length,
      );
      const found =
        count === 0
          ? []
          : await engine
              .parameterTypes({
                sql: engineSql(statement, query, (index) => `$${index + 1}`),
                inputs,
              })
              .catch(() => []);
      const { sources } = mounts.dialect;
      const parameterTypes = Array.from(
        { length: count },
        (_, at) => (types[at] ?? 0) || sources.parameterType(found[at]),
      );
      const columns = await engine.describe({
        sql: engineSql(statement, query, (index) =>
          parameterSql(statement, parameterTypes[index], { kind: 'null' }),
        ),
        inputs,
      });
      const prepared = {
        statement: text,
        parameterTypes,
        columns: columns.map((column, at) => sources.output(column, at, session).column),
      };
      // Where types come only with the values, so do the columns' own.
      return [prepared, { columns: parameterTypes.includes(0) ? undefined : columns }];
    } catch (error) {
      if (!isUnknown(error, manner)) throw error;
    }
  }
  const prepared = await session.prepare(await withRows(statement), types);
  const { preparedWith } = prepared.statement;
  return [
    { ...prepared, statement: { ...text, ...(preparedWith && { preparedWith }) } },
    ast.kind === 'insert' ? undefined : 'staged',
  ];
}

export async function run(
  running: Running,
  manner: Manner,
  text: StatementText,
  promised: Promised | undefined,
): Promise<Outcome> {
  const { ast, session, options, constants, references, mounts } = running;
  const query = promised === 'staged' ? undefined : engineQuery(running, manner);
  const sql = query && (await understood(query));
  if (query && sql !== undefined) {
    const events = manner.streams
      ? follow(running, query, sql)
      : runInEngine(running, sql, references);
    if (ast.kind !== 'insert')
      return {
        kind: 'result',
        stream: await resultOf(
          running,
          events,
          typeof promised === 'object' ? promised.columns : undefined,
          manner.streams,
        ),
      };
    const done = await insertAll(running, ast, query, events);
    if (done) return { kind: 'result', stream: completed(done) };
  }

  const staged = required(session.split(await stagedSql(running))[0], 'a statement');
  const { facts } = options;
  // To the database a source is none of its own.
  const own = {
    ...options,
    recurring: false,
    // Its other members may be getters, which a copy would lose.
    facts:
      facts && (Object.create(facts, { databases: { value: session.databases } }) as ClientFacts),
  };
  return session.execute(
    { ...staged, ...(text.preparedWith && { preparedWith: text.preparedWith }) },
    own,
  );

  /** The engine has its say before anything is read or written. */
  async function understood(own: Query): Promise<string | undefined> {
    try {
      const written = engineSql(running, own, (index) =>
        parameterSql(running, options.parameters?.[index]?.type, constants[index]),
      );
      if (!promised && !manner.streams && !manner.insists)
        await engineOf(mounts).describe({ sql: written, inputs: emptyInputs(running) });
      return written;
    } catch (error) {
      if (promised !== undefined || !isUnknown(error, manner)) throw error;
      return undefined;
    }
  }
}

function emptyInputs({ references }: Sourced): EngineInput[] {
  return references.map(({ table: { columns } }, at) => ({ name: inputName(at), columns }));
}
