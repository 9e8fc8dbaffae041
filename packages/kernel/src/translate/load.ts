import type { Copy } from '@shardloom/ast';
import type { Completion, LoadRow, LoadSink, Outcome } from '@shardloom/spi';
import { required, SqlError } from '@shardloom/spi';
import { batchedLoad } from '../run/batched-load.ts';
import { loadedColumns } from '../run/load.ts';
import type { Lowered, Translating } from './lower.ts';

/** Replaces fields on their way, and loads the rows a batch at a time. */
export async function translateLoad(
  { client, translated, options, execute }: Translating,
  lowered: Lowered,
): Promise<Outcome> {
  const { transaction, database } = client;
  const { bulk, text: textDialect } = database.dialect;
  const statement = required(translated.statement, 'a load');
  const copy = statement.ast as Copy;
  const columns = loadedColumns({ statement });
  const { values } = lowered;
  const splitter = bulk.splitter(
    copy,
    columns,
    [...translated.fields.keys()],
    values.settings,
    values.server,
  );
  const fields = [...translated.fields].map(([index, replace]) => ({
    index,
    replace,
    read: textDialect.reader({ kind: 'parameter', index }, 'assign'),
  }));
  await transaction.atomically();

  function replaced(row: LoadRow): LoadRow {
    const own = values.withFields(row.fields);
    const pairs = fields.map(({ index, replace, read }) => {
      const given = read(own);
      if (given !== undefined) return [index, replace(given)] as const;
      const message = `invalid text for column "${columns[index]?.name ?? ''}"`;
      throw new SqlError({ code: '22021', message, context: `line ${row.line} of the data` });
    });
    return splitter.replace(row, new Map(pairs));
  }

  const sink = batchedLoad(splitter, {
    change: (rows) => rows.map(replaced),
    async open(part) {
      const outcome = await execute(client, lowered.compiled, lowered.text, {
        ...lowered.options,
        ...part,
      });
      if (outcome.kind !== 'load') throw new Error('internal error: a load has become a query');
      return outcome.sink;
    },
    async finish(completion: Completion) {
      if (!options.more) await transaction.settle();
      return completion;
    },
  });
  const unquoted: LoadSink = {
    ...sink,
    write: (chunk) => sink.write(chunk).catch(withoutData),
    end: () => sink.end().catch(withoutData),
  };
  return { kind: 'load', shape: bulk.shape(copy, columns.length), sink: unquoted };
}

/** An error about a malformed line quotes it. */
function withoutData(error: unknown): never {
  if (!(error instanceof SqlError) || error.diagnostic.code !== '22P04') throw error;
  const { context } = error.diagnostic;
  throw new SqlError({ ...error.diagnostic, context: context?.replace(/: ".*/s, '') });
}
