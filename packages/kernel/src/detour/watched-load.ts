import type { BoundStatement, Diversion, LoadRow, LoadSink, Values } from '@shardloom/spi';
import type { Dialect } from '@shardloom/spi';

/** Gives the means to check each row of a load before it is passed on. May throw a `Refusal`. */
export function loadWatcher(
  { ast, target, insert }: BoundStatement,
  rows: NonNullable<Diversion['rows']>,
  { bulk }: Dialect,
  values: Values,
): (sink: LoadSink) => LoadSink {
  if (ast.kind !== 'copy') throw new Error('internal error: only a load has rows to watch');
  const columns = (insert?.columns ?? []).map((name) =>
    target?.table.columns.find((column) => column.name === name),
  );
  const splitter = bulk.splitter(ast, columns, rows.wanted, values.settings, values.server);
  return (sink) => {
    async function check(split: () => readonly LoadRow[]): Promise<void> {
      try {
        for (const { fields } of split()) rows.check(values.withFields(fields));
      } catch (error) {
        await sink.abort('the load has failed');
        throw error;
      }
    }
    return {
      write: (chunk) => check(() => splitter.push(chunk)).then(() => sink.write(chunk)),
      end: () => check(() => splitter.end()).then(() => sink.end()),
      abort: (reason) => sink.abort(reason),
    };
  };
}
