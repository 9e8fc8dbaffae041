import type { ExecuteOptions, Home, Outcome, Parameter, Rendered } from '@shardloom/spi';
import type { ResultStream, StatementText, TextRow, Values } from '@shardloom/spi';
import { readAll } from '@shardloom/spi';
import { cached } from '../compile/compile.ts';
import type { Compiled } from '../compile/compiled.ts';
import type { DataPlan } from '../compile/data-plan.ts';
import { stopClocks } from '../run/clock.ts';
import { compileChecked } from '../run/second-opinion.ts';
import { scan } from '../run/text.ts';
import type { Client } from '../session/client.ts';

export type Execute = (
  client: Client,
  compiled: Compiled,
  text: StatementText,
  options: ExecuteOptions,
) => Promise<Outcome>;

/** A statement on its way, with the means to run others on its behalf. */
export interface Underway {
  readonly client: Client;
  readonly data: DataPlan;
  readonly text: StatementText;
  readonly options: ExecuteOptions;
  readonly execute: Execute;
  /** It is an insert whose rows the client gave as a query. */
  readonly queried?: boolean | undefined;
}

export function homeOf(statement: Underway, values: Values): Home {
  const { client, data } = statement;
  const { counters } = client.database;
  return {
    counters: counters && {
      follow: (table) => counters.follow(table),
      number(table, given, settings) {
        client.whenDone.push(counters.enter(table));
        return counters.number(table, given, settings, statement.queried);
      },
    },
    ask(write) {
      // The positions are those of the text that the plan was made from.
      const { start, stop } = data.statement.ast;
      return ask(statement, data.respell([{ start, stop, render: write }], values));
    },
  };
}

/** Makes what a fill asks share the statement's transaction and time. */
export async function entangle({ client, data }: Underway): Promise<void> {
  client.transaction.ensure();
  await stopClocks(client, [{ dataSource: data.catalog.home, nodes: [] }]);
}

/** Takes a statement that Shardloom has written through the pipeline, as if the client had sent it. */
export async function rephrased(
  { client, text: { federated }, options, execute }: Omit<Underway, 'data'>,
  { sql, parameters: used }: Rendered,
  marks?: Pick<StatementText, 'filled' | 'fetching' | 'federated' | 'held'>,
): Promise<Underway> {
  const text = { ...scan(client.settings.parser, sql), federated, ...marks, translated: true };
  const compiled = cached(client, text) ?? (await compileChecked(client, text));
  if (compiled.kind !== 'data') throw new Error('internal error: a fill has made a command');
  // Its text has this execution's values, so there is no point in keeping it prepared.
  const own = { ...withParameters(options, used), recurring: false };
  return { client, data: compiled.plan, text, options: own, execute };
}

/** The options for a statement that uses the client's parameters as `Rendered` lists them. */
export function withParameters(
  options: ExecuteOptions,
  used: Rendered['parameters'],
): ExecuteOptions {
  const all = options.parameters;
  if (!all || !used) return options;
  return { ...options, parameters: used.flatMap((index): Parameter | [] => all[index] ?? []) };
}

export async function ask(
  statement: Omit<Underway, 'data'>,
  query: Rendered,
  marks?: Pick<StatementText, 'fetching'>,
): Promise<TextRow[]> {
  const { dialect } = statement.client.database;
  const asked = await rephrased(statement, query, marks);
  return (await resultOf(asked, (stream) => readAll(stream, dialect))).rows;
}

/** Runs a query on another statement's behalf. `read` takes its result to the end. */
export async function resultOf<Result>(
  { client, data, text, options, execute }: Underway,
  read: (stream: ResultStream) => Promise<Result>,
): Promise<Result> {
  const { transaction, lease, drawn } = client;
  const more = transaction.state === 'batch';
  const own = { ...options, more, formats: undefined, suspendable: false };
  const outcome = await execute(client, { kind: 'data', plan: data }, text, own);
  if (outcome.kind !== 'result') throw new Error('internal error: a fill has asked for no rows');

  const result = await read(outcome.stream);
  // Outside a transaction no client may hold one connection while it waits for another.
  if (transaction.state === 'none') {
    await drawn.keep();
    lease.release();
  }
  return result;
}
