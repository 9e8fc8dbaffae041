import type { DuckDBConnection, DuckDBPreparedStatement } from '@duckdb/node-api';
import type {
  EngineEvent,
  EngineQuery,
  OpenEngine,
  Reading,
  SourceColumn,
  SourceRow,
} from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { sqlErrorOf } from './errors.ts';
import { attach } from './inputs.ts';
import { startInstance, type Instance } from './instance.ts';
import { asCell, sourceTypeOf } from './sql.ts';

/** `StatementType.SELECT`, whose module is loaded only on first use. */
const selectStatement = 1;
const watchMs = 100;

export const openEngine: OpenEngine = (folders, traits) => {
  let starting: Promise<Instance> | undefined;
  const connect = async (): Promise<DuckDBConnection> =>
    (await (starting ??= startInstance(folders(), traits))).connect();

  async function inspect<Found>(
    query: EngineQuery,
    read: (prepared: DuckDBPreparedStatement) => Found,
  ): Promise<Found> {
    const connection = await connect();
    try {
      return read(await prepare(connection, query));
    } catch (error) {
      throw sqlErrorOf(error);
    } finally {
      connection.closeSync();
    }
  }

  return {
    name: 'duckdb',
    describe: (query) => inspect(query, columnsOf),
    parameterTypes: (query) =>
      inspect(query, (prepared) =>
        Array.from({ length: prepared.parameterCount }, (_, at) =>
          prepared.parameterTypeId(at + 1).valueOf() === 0
            ? undefined
            : sourceTypeOf(prepared.parameterType(at + 1)),
        ),
      ),
    async *run(query, reading) {
      yield* run(await connect(), query, reading);
    },
    close: async () => (await starting?.catch(() => undefined))?.close(),
  };
};

async function prepare(
  connection: DuckDBConnection,
  { sql, inputs }: EngineQuery,
): Promise<DuckDBPreparedStatement> {
  for (const input of inputs) await attach(connection, input);
  // This fails for more than one statement.
  const prepared = await connection.prepare(sql);
  if (prepared.statementType.valueOf() === selectStatement) return prepared;
  throw new Refusal('anything but a query in DuckDB', 'Sources are only read.');
}

function columnsOf(prepared: DuckDBPreparedStatement): SourceColumn[] {
  return Array.from({ length: prepared.columnCount }, (_, at) => ({
    name: prepared.columnName(at),
    type: sourceTypeOf(prepared.columnType(at)),
  }));
}

async function* run(
  connection: DuckDBConnection,
  query: EngineQuery,
  { signal, onProgress }: Reading,
): AsyncGenerator<EngineEvent, void> {
  // An interrupt that comes between two of its statements is lost, so it is repeated.
  const watch = setInterval(() => {
    if (signal.aborted) connection.interrupt();
    const { percentage } = connection.progress;
    if (percentage > 0) onProgress?.(percentage / 100);
  }, watchMs).unref();
  try {
    if (onProgress)
      await connection.run('SET enable_progress_bar = true; SET enable_progress_bar_print = false');
    const columns = columnsOf(await prepare(connection, query));
    const cells = columns.map(({ type }, at) => asCell(`#${at + 1}`, type));
    const result = await connection.stream(`SELECT ${cells.join(', ')} FROM (${query.sql}\n)`);
    yield { columns };
    for (let chunk; (chunk = await result.fetchChunk())?.rowCount;) {
      signal.throwIfAborted();
      yield { rows: chunk.getRows() as SourceRow[] };
    }
    signal.throwIfAborted();
  } catch (error) {
    signal.throwIfAborted();
    throw sqlErrorOf(error);
  } finally {
    clearInterval(watch);
    connection.interrupt();
    connection.closeSync();
  }
}
