import { messageOf, propReader, SqlError } from '@shardloom/spi';
import type { Choice, ShardingAlgorithm, ShardingAlgorithmType } from './algorithm.ts';
import type { ShardingTargets } from './algorithm.ts';
import { loadModule, type AlgorithmModule } from './modules.ts';

type Ask = (method: AlgorithmModule['doSharding'], question: object) => Choice;
type Serve = (
  module: AlgorithmModule,
  asker: (targets: ShardingTargets) => Ask,
) => ShardingAlgorithm;

const standard: Serve = ({ doSharding, doRangeSharding }, asker) => ({
  standard(columnName, targets) {
    const ask = asker(targets);
    return {
      exact: ({ value }) => ask(doSharding, { columnName, value }),
      range: ({ lower, upper }) =>
        doRangeSharding &&
        ask(doRangeSharding, { columnName, lower: lower?.value, upper: upper?.value }),
    };
  },
});

const complex: Serve = ({ doSharding }, asker) => ({
  complex(columns, targets) {
    const ask = asker(targets);
    return {
      columns,
      exact(keys) {
        const known = columns.flatMap((name, at) =>
          keys[at] ? [[name, keys[at].value] as const] : [],
        );
        return ask(doSharding, { values: Object.fromEntries(known) });
      },
    };
  },
});

const hint: Serve = ({ doSharding }, asker) => ({
  hint(targets) {
    const ask = asker(targets);
    return { exact: (value) => ask(doSharding, { value }) };
  },
});

const strategies = new Map([
  ['STANDARD', { serve: standard, question: '{ columnName, value }' }],
  ['COMPLEX', { serve: complex, question: '{ values }' }],
  ['HINT', { serve: hint, question: '{ value }' }],
]);

/** Asks a JavaScript module, where ShardingSphere would ask a Java class. */
export const classBased: ShardingAlgorithmType = {
  create(props, mistake, folder) {
    const word = propReader(props, mistake).text('strategy').toUpperCase();
    const strategy = strategies.get(word);
    if (!strategy) throw mistake(['strategy'], 'expected STANDARD, COMPLEX or HINT');
    const example = `doSharding(targetNames, ${strategy.question})`;
    const module = loadModule(props, mistake, folder, example);

    return strategy.serve(module, ({ table, names }) => {
      const targetNames = Object.freeze([...names]);
      return (method, question) => {
        try {
          return choiceOf(method(targetNames, { logicTableName: table, props, ...question }));
        } catch (error) {
          const message = `the sharding algorithm "${module.name}" failed for "${table}": ${messageOf(error)}`;
          throw new SqlError({ code: '38000', message });
        }
      };
    });
  },
};

/** Only `null` means no target: a forgotten `return` must not pass for an empty result. */
function choiceOf(answer: unknown): Choice {
  if (typeof answer === 'string') return answer;
  if (answer === null) return [];
  if (answer instanceof Promise) {
    answer.catch(() => undefined);
    throw new Error('it must not be asynchronous');
  }
  const names: unknown[] =
    Array.isArray(answer) || answer instanceof Set ? [...(answer as Iterable<unknown>)] : [answer];
  if (names.every((name) => typeof name === 'string')) return names;
  const found = typeof names.find((name) => typeof name !== 'string');
  throw new Error(
    `it must give a name, a list of names or null, and gave a value of type ${found}`,
  );
}
