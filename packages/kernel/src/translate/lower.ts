import type { ExecuteOptions, Rendered, StatementText, TextRow, Values } from '@shardloom/spi';
import { cached } from '../compile/compile.ts';
import type { Compiled } from '../compile/compiled.ts';
import { ask, withParameters, type Execute } from '../fill/home.ts';
import { compileChecked } from '../run/second-opinion.ts';
import { scan, StatementValues } from '../run/text.ts';
import type { Client } from '../session/client.ts';
import type { Translated } from './compile.ts';

/** A client's statement, with the means to run what it becomes. */
export interface Translating {
  readonly client: Client;
  readonly translated: Translated;
  readonly text: StatementText;
  readonly options: ExecuteOptions;
  readonly execute: Execute;
}

/** The statement that takes its place. */
export interface Lowered {
  readonly compiled: Compiled;
  readonly text: StatementText;
  readonly options: ExecuteOptions;
  /** Those of the client's own statement. */
  readonly values: Values;
}

/** Gives no promise when there is nothing to wait for. */
export function lower(statement: Translating): Lowered | Promise<Lowered> {
  const { client, translated, text, options } = statement;
  const values = new StatementValues(client, text, options);
  if (translated.preparations.length === 0) return lowerWith(statement, values);
  return prepare(statement, values).then(() => lowerWith(statement, values));
}

async function prepare(statement: Translating, values: Values): Promise<void> {
  const { translated, text, options } = statement;
  const hints = text.sql.slice(0, translated.statement?.ast.start ?? 0);
  const plain = { ...statement, options: { ...options, parameters: undefined } };
  const query = (sql: string): Promise<TextRow[]> =>
    ask(plain, { sql: hints + sql, parameters: undefined }, { fetching: 'whole' });
  for (const step of translated.preparations) await step(values, query);
}

function lowerWith(statement: Translating, values: Values): Lowered | Promise<Lowered> {
  const { client, translated } = statement;
  const { text, parameters } = written(statement, values);
  const own = withParameters(statement.options, parameters);
  const options = translated.varies ? { ...own, recurring: false } : own;
  const compiled = cached(client, text);
  if (compiled) return { compiled, text, options, values };
  return compileStored(client, text).then((made) => ({ compiled: made, text, options, values }));
}

interface Written extends Pick<Rendered, 'parameters'> {
  readonly by: Translated;
  readonly text: StatementText;
}

/** What prepared statements have become, where their values have no say in that. */
const kept = new WeakMap<StatementText, Written>();

function written({ client, translated, text }: Translating, values: Values): Written {
  const lasts = text.preparedWith !== undefined && !translated.varies;
  const known = lasts ? kept.get(text) : undefined;
  if (known?.by === translated) return known;
  const rendered = translated.render?.(values);
  const made = {
    by: translated,
    text: storedText(client, text, rendered),
    parameters: rendered?.parameters,
  };
  if (lasts) kept.set(text, made);
  return made;
}

export function storedText(
  client: Client,
  original: StatementText,
  rendered: Rendered | undefined,
): StatementText {
  if (!rendered) return { ...original, translated: true };
  const { sql, offset, fingerprint } = scan(client.settings.parser, rendered.sql);
  return {
    sql,
    offset,
    fingerprint,
    translated: true,
    filled: { from: original.sql, fresh: undefined },
  };
}

export async function compileStored(client: Client, text: StatementText): Promise<Compiled> {
  const compiled = cached(client, text) ?? (await compileChecked(client, text));
  if (compiled.kind === 'elsewhere') throw new Error('internal error: a translation has moved');
  return compiled;
}
