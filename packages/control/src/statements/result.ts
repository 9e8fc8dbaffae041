import type { AdminRow, ClientView, Dialect, ExecuteOptions, OutputColumn } from '@shardloom/spi';
import type { ResultEvent, ResultStream } from '@shardloom/spi';

/** No data source has a part in these, so that they can be had while all are down. */
export function outputsOf(
  { sources }: Dialect,
  names: readonly string[],
  client: ClientView,
  options?: ExecuteOptions,
): OutputColumn[] {
  return names.map((name, at) =>
    sources.output({ name, type: { name: 'text' } }, at, client, options),
  );
}

export function table(
  dialect: Dialect,
  outputs: readonly OutputColumn[],
  rows: readonly AdminRow[],
): ResultStream {
  const columns = outputs.map(({ column }) => column);
  const codec = dialect.rows(columns);
  const framed = rows.map((row) =>
    codec.row(
      outputs.map(({ encode }, at) => {
        const cell = row[at] ?? null;
        return cell === null ? null : encode(String(cell));
      }),
    ),
  );
  const batches = framed.length > 0 ? [codec.batch(framed)] : [];
  return streamOf([{ kind: 'columns', columns }, ...batches], 'SELECT', rows.length);
}

export function streamOf(events: ResultEvent[], command: string, rows?: number): ResultStream {
  return {
    read: () => Promise.resolve(events.shift() ?? { kind: 'done', command, rows }),
    close: () => undefined,
  };
}
