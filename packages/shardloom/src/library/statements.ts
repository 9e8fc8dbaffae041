import { Readable } from 'node:stream';
import type { Connection } from './connections.ts';
import type { Receiver, Row, Summary } from './driver.ts';
import type { HintScope } from './hints.ts';
import { requireKnown } from './options.ts';

export interface QueryResult<Shape = Row> extends Summary {
  readonly rows: Shape[];
}

export interface QueryOptions {
  /** Cancels the statement. */
  readonly signal?: AbortSignal | undefined;
}

export interface PhysicalStatement {
  readonly dataSource: string;
  readonly sql: string;
}

type Params = readonly unknown[];

/** Parameters are `$1` in PostgreSQL and `?` in MySQL. */
export interface Queryable {
  query<Shape = Row>(
    sql: string,
    params?: Params,
    options?: QueryOptions,
  ): Promise<QueryResult<Shape>>;
  /** Starts when it is first read, and holds the shards back while its reader is behind. */
  stream<Shape = Row>(sql: string, params?: Params, options?: QueryOptions): AsyncIterable<Shape>;
  /** What would be sent to each data source. */
  preview(sql: string, params?: Params): Promise<PhysicalStatement[]>;
}

/** Where statements get their connection: the pool, or a transaction. */
export interface Lender {
  /** A setting that one statement makes holds for the next. */
  readonly keepsSettings: boolean;
  /** `wanted` is aborted when another statement waits for the same connection. */
  lend<Result>(
    work: (connection: Connection, wanted?: AbortSignal) => Promise<Result>,
  ): Promise<Result>;
}

const rowsAhead = 256;

export function statementsOn(lender: Lender, hints: HintScope): Queryable {
  function textOf(sql: unknown, params: unknown): string {
    if (typeof sql !== 'string') throw new TypeError('the statement must be a string');
    if (params !== undefined && !Array.isArray(params))
      throw new TypeError('the parameters must be an array');
    return hints.apply(sql);
  }

  async function collect<Shape>(
    text: string,
    params: Params | undefined,
    signal?: AbortSignal,
    onlySets = false,
  ): Promise<QueryResult<Shape>> {
    let rows: Row[] = [];
    const receiver: Receiver = { start: () => (rows = []), row: (row) => rows.push(row) };
    const summary = await lender.lend(async (connection) => {
      const done = await run(connection, text, params, receiver, signal);
      if (lender.keepsSettings || !onlySets || !connection.isAltered()) return done;
      throw new Error('the setting would not outlast this statement; make it inside transaction()');
    });
    return { rows: rows as Shape[], ...summary };
  }

  return {
    async query(sql, params, options) {
      const text = textOf(sql, params);
      const onlySets = /^\s*(set|use)\b/i.test(sql) && !hints.isSeveral(sql);
      return collect(text, params, signalIn(options), onlySets);
    },
    stream: <Shape>(sql: string, params?: Params, options?: QueryOptions) =>
      streamRows(lender, textOf(sql, params), params, signalIn(options)) as AsyncIterable<Shape>,
    async preview(sql, params) {
      type Listed = Record<'data_source_name' | 'actual_sql', string>;
      const text = textOf(sql, params);
      if (hints.isSeveral(sql)) throw new TypeError('preview takes one statement');
      const { rows } = await collect<Listed>(`PREVIEW ${text}`, params);
      return rows.map((row) => ({ dataSource: row.data_source_name, sql: row.actual_sql }));
    },
  };
}

function signalIn(options: QueryOptions = {}): AbortSignal | undefined {
  requireKnown('a statement', options, ['signal']);
  return options.signal;
}

async function run(
  { link, session }: Connection,
  text: string,
  params: Params | undefined,
  receiver: Receiver,
  signal: AbortSignal | undefined,
): Promise<Summary> {
  signal?.throwIfAborted();
  // A cancel reaches only a statement that has started, so it is repeated until this one is over.
  let repeating: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    session.cancel();
    repeating = setInterval(() => session.cancel(), 100);
  };
  signal?.addEventListener('abort', cancel);
  try {
    return await link.run(text, params, receiver);
  } finally {
    clearInterval(repeating);
    signal?.removeEventListener('abort', cancel);
  }
}

async function* streamRows(
  lender: Lender,
  text: string,
  params: Params | undefined,
  signal: AbortSignal | undefined,
): AsyncGenerator<Row> {
  let reading: Connection | undefined;
  const resume = (): void => void reading?.socket.resume();
  const rows = new Readable({ objectMode: true, highWaterMark: rowsAhead, read: resume });
  const lent = lender.lend(async (connection, wanted) => {
    reading = connection;
    // The statement that waits may be the reader's own, so the rest of the rows go into memory.
    wanted?.addEventListener('abort', resume);
    const row = (each: Row): void => {
      if (!rows.destroyed && !rows.push(each) && !wanted?.aborted) connection.socket.pause();
    };
    try {
      await run(connection, text, params, { start: () => undefined, row }, signal);
    } finally {
      resume();
      reading = undefined;
    }
  });
  // The rows before an error are delivered first.
  const over = lent.catch(() => undefined).then(() => rows.push(null));
  try {
    yield* rows as AsyncIterable<Row>;
    await lent;
  } finally {
    // To hang up would end a transaction, so there the rest is read and dropped.
    if (reading?.session.transaction === 'none') reading.socket.destroy();
    else resume();
    await over;
  }
}
