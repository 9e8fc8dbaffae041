import type { Filled, Home, Numbered } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { describeData } from '../run/describe.ts';
import { StatementValues } from '../run/text.ts';
import { entangle, homeOf, rephrased, type Underway } from './home.ts';

/** A statement that is ready to be routed, and what is left to do after it. */
export interface Ready extends Underway, Numbered, Pick<Filled, 'afterwards'> {}

/** `looking` is for a statement that will be shown rather than run. */
export async function fillStatement(statement: Underway, looking: boolean): Promise<Ready> {
  const { client, data, text, options } = statement;
  const { fill } = data;
  if (fill?.kind !== 'statement') return statement;
  if (fill.evaluates) await requireValid(statement, looking);
  if (fill.entangled) await entangle(statement);

  const values = new StatementValues(client, text, options);
  const home = homeOf(statement, values);
  const filled = await fill.complete(values, looking ? withoutCounting(statement, home) : home);
  const { tokens, numbers, afterwards, fresh = text.filled?.fresh } = filled;
  if (tokens.length === 0) return { ...statement, afterwards };

  const next = await rephrased(statement, data.respell(tokens, values), {
    filled: { from: text.filled?.from ?? text.sql, fresh },
    fetching: text.fetching,
  });
  const ready = await fillStatement({ ...next, queried: statement.queried }, looking);
  return {
    ...ready,
    numbers: numbers ?? ready.numbers,
    afterwards: afterwards ?? ready.afterwards,
  };
}

/** Apart from their statement its expressions might succeed where one database would object. */
async function requireValid(
  { client, data, text, options }: Underway,
  looking: boolean,
): Promise<void> {
  const effective = data.statement.calls.find(({ name }) => {
    const routine = data.catalog.routine(name.name.name);
    return routine?.behaviour === 'local' || (routine?.behaviour === 'random' && routine.code);
  });
  if (looking && effective) {
    throw new Refusal(
      `a look at a statement that would have to run ${effective.name.name.name}() first`,
      'Give the value itself.',
    );
  }
  await describeData(client, data, text, options.parameters?.map(({ type }) => type) ?? []);
  if (client.transaction.state === 'none') client.lease.release();
}

/** Shows the numbers that the rows would get, and uses none up. */
function withoutCounting({ client }: Underway, home: Home): Home {
  const { counters } = client.database;
  return {
    ask: (write) => home.ask(write),
    counters: counters && {
      follow: () => Promise.resolve(),
      async number(table, given) {
        const next = await counters.peek(table);
        return given.filter((own) => own === undefined).map((_, index) => next + BigInt(index));
      },
    },
  };
}
