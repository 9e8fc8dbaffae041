import type { Description, Outcome, StatementText } from '@shardloom/spi';
import { StatementValues } from '../run/text.ts';
import type { Client } from '../session/client.ts';
import type { Compiled } from '../compile/compiled.ts';
import type { Translated } from './compile.ts';
import { translateLoad } from './load.ts';
import { compileStored, lower, storedText, type Translating } from './lower.ts';
import { editResult, named, restated, shownColumns } from './result.ts';

export async function runTranslated(statement: Translating): Promise<Outcome> {
  const { client, translated, execute } = statement;
  client.transaction.requireUsable();
  client.censor = translated.restate;
  try {
    const lowering = lower(statement);
    const lowered = lowering instanceof Promise ? await lowering : lowering;
    if (translated.fields.size > 0) return await translateLoad(statement, lowered);
    const outcome = await execute(client, lowered.compiled, lowered.text, lowered.options);
    if (outcome.kind !== 'result') return outcome;
    const stream = editResult(outcome.stream, translated, client.database.dialect, lowered.values);
    return { kind: 'result', stream, tableless: outcome.tableless };
  } catch (error) {
    throw restated(error, translated);
  }
}

/** Parameters have no values yet, so tokens leave them in place, though perhaps in another order. */
export async function describeTranslated(
  client: Client,
  translated: Translated,
  original: StatementText,
  types: readonly number[],
  describe: (
    compiled: Compiled,
    text: StatementText,
    types: readonly number[],
  ) => Promise<Description>,
): Promise<Description> {
  client.censor = translated.restate;
  const { dialect } = client.database;
  const values = new StatementValues(client, original);
  const rendered = translated.render?.(values);
  const text = storedText(client, original, rendered);
  const used = rendered?.parameters;
  const given = used && types.length > 0 ? used.map((index) => types[index] ?? 0) : types;
  const described = await describe(await compileStored(client, text), text, given);
  const count = used?.reduce((most, index) => Math.max(most, index + 1), types.length);
  const places = new Map(used?.map((index, place) => [index, place]));
  return {
    ...described,
    parameterTypes:
      count === undefined
        ? described.parameterTypes
        : Array.from(
            { length: count },
            (_, index) => described.parameterTypes[places.get(index) ?? -1] ?? types[index] ?? 0,
          ),
    columns:
      described.columns &&
      named(shownColumns(described.columns, translated, dialect), translated, dialect, values),
  };
}
