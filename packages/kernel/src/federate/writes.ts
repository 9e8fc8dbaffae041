import type { Cell, Completion, Diagnostic, Dialect, Federated } from '@shardloom/spi';
import type { ResultColumn, ResultStream, Staging, TypedRows } from '@shardloom/spi';
import { cancelled, drain, SqlError } from '@shardloom/spi';
import { compile } from '../compile/compile.ts';
import { entangle, type Underway } from '../fill/home.ts';
import { spool } from '../run/spool.ts';
import { finishing } from '../run/streams.ts';
import { scan } from '../run/text.ts';

/** The last statement of a write, with any that come before it. */
export interface Steps extends Underway {
  /** Each is compiled when its turn comes, since there may be one for every row. */
  readonly before: readonly (() => Promise<Underway>)[];
  readonly report: Federated['report'];
  /** The client expects rows. A write that finds nothing to do is a query, whose own must not show. */
  readonly returns: boolean;
}

type Run = (statement: Underway) => ResultStream | Promise<ResultStream>;

/** Runs them as one statement: all or none, at one time, with one result. */
export async function runSteps(last: Steps, run: Run): Promise<ResultStream> {
  const { before, report } = last;
  if (before.length > 0) return spool(inTurn(last, run));
  const stream = await run(last);
  if (!report) return stream;
  const reported = finishing(stream, (done) => Promise.resolve(report([done])));
  return last.returns ? reported : { read: () => drain(reported), close: () => reported.close() };
}

function inTurn(last: Steps, run: Run): ResultStream {
  const { client, before, report } = last;
  let current: ResultStream | undefined;
  async function* events(): AsyncGenerator<Awaited<ReturnType<ResultStream['read']>>, Completion> {
    await client.transaction.atomically();
    await entangle(last);
    const { settings } = client.lease;
    const completions: Completion[] = [];
    let described = false;
    for (let step = 0; ; step++) {
      if (client.cancelled) throw cancelled();
      client.lease.settings = settings;
      current = await run((await before[step]?.()) ?? last);
      let event = await current.read();
      for (; event.kind !== 'done'; event = await current.read()) {
        if (event.kind === 'rows' || !described) yield event;
        described = true;
      }
      completions.push(event);
      if (step === before.length) return report?.(completions) ?? event;
    }
  }
  const all = events();
  return { read: async () => (await all.next()).value, close: () => current?.close() };
}

/** A value that only draws a warning from a query may be an error in the write that it is read for. */
export async function asPartOfWrite(
  { client, data }: Underway,
  { writing }: Staging,
  read: () => Promise<Federated | undefined> | undefined,
): Promise<Federated | undefined> {
  const { node } = data.statement.root;
  if (!writing.escalate || !data.statement.target) return read();
  const { notify } = client;
  const notices: Diagnostic[] = [];
  client.notify = (notice) => void notices.push(notice);
  let federated: Federated | undefined;
  try {
    federated = await read();
  } finally {
    client.notify = notify;
  }
  for (const notice of notices) {
    const error = writing.escalate(notice, node, federated?.storesNoReading ?? false);
    if (error) throw new SqlError(error);
    notify(notice);
  }
  return federated;
}

export async function readTyped(stream: ResultStream, dialect: Dialect): Promise<TypedRows> {
  let columns: readonly ResultColumn[] = [];
  const rows: Cell[][] = [];
  for (let event = await stream.read(); event.kind !== 'done'; event = await stream.read()) {
    if (event.kind === 'columns') ({ columns } = event);
    if (event.kind !== 'rows') continue;
    const codec = dialect.rows(columns);
    for (const row of codec.rows(event)) rows.push(codec.cells(row));
  }
  return { columns, rows };
}

/** Runs a command on a write's behalf, in its transaction. */
export async function runAhead({ client, execute }: Underway, sql: string): Promise<void> {
  const text = scan(client.settings.parser, sql);
  const compiled = await compile(client, text);
  if (compiled.kind !== 'command') throw new Error('internal error: a write has made no command');
  const outcome = await execute(client, compiled, text, { more: true });
  if (outcome.kind === 'result') await drain(outcome.stream);
}
