import type {
  Completion,
  EngineEvent,
  MountHost,
  OutputColumn,
  ResultEvent,
  ResultStream,
  SourceColumn,
  SourceRow,
} from '@shardloom/spi';
import { isNumeric, SqlError } from '@shardloom/spi';
import type { Running } from './statement.ts';

/** Frames rows for the client. `described` are the columns that it has been told to expect. */
export async function resultOf(
  {
    mounts: { dialect },
    session,
    options,
    signal,
  }: Pick<Running, 'session' | 'options' | 'signal'> & { readonly mounts: MountHost },
  events: AsyncGenerator<EngineEvent, void>,
  described?: readonly SourceColumn[],
  urgent = false,
): Promise<ResultStream> {
  let outputs: OutputColumn[] = [];
  let codec = dialect.rows([]);
  let count = 0;
  function framed({ done, value }: IteratorResult<EngineEvent, void>): ResultEvent {
    if (done) return { kind: 'done', command: 'SELECT', rows: count };
    if ('columns' in value) {
      if (described) requireSame(described, value.columns);
      const own = described ?? value.columns;
      outputs = own.map((column, at) => dialect.sources.output(column, at, session, options));
      const columns = outputs.map(({ column }) => column);
      codec = dialect.rows(columns);
      return { kind: 'columns', columns };
    }
    count += value.rows.length;
    const batch = codec.batch(
      value.rows.map((row) =>
        codec.row(
          outputs.map(({ encode }, at) => (typeof row[at] === 'string' ? encode(row[at]) : null)),
        ),
      ),
    );
    return urgent ? { ...batch, urgent } : batch;
  }
  function close(): void {
    signal.removeEventListener('abort', close);
    events.return().catch(() => undefined);
  }

  // Errors come before there is a result, so that the statement can still be run another way.
  let first: IteratorResult<EngineEvent, void> | undefined = await events.next();
  signal.addEventListener('abort', close);
  return {
    async read() {
      const next = first ?? (await events.next());
      first = undefined;
      if (next.done) close();
      signal.throwIfAborted();
      return framed(next);
    },
    close,
  };
}

/** A file may have changed since the client was told what to expect. */
function requireSame(described: readonly SourceColumn[], actual: readonly SourceColumn[]): void {
  const holds = ({ name, type }: SourceColumn, at: number): boolean => {
    const own = actual[at];
    if (own?.name !== name) return false;
    const takes = /int$/.test(type.name)
      ? /int$/.test(own.type.name)
      : isNumeric(type) && isNumeric(own.type);
    return takes || type.name === own.type.name || type.name === 'text';
  };
  if (described.length === actual.length && described.every(holds)) return;
  throw new SqlError({
    code: '0A000',
    message: 'cached plan must not change result type',
    hint: 'Prepare the statement again.',
  });
}

export async function* constantRows(
  names: readonly string[],
  rows: readonly SourceRow[],
): AsyncGenerator<EngineEvent, void> {
  yield await Promise.resolve({
    columns: names.map((name) => ({ name, type: { name: 'text' } }) as const),
  });
  if (rows.length > 0) yield { rows };
}

export function completed(completion: Completion): ResultStream {
  return { read: () => Promise.resolve(completion), close: () => undefined };
}
