import type { Mistake, Props } from '@shardloom/spi';
import { propReader } from '@shardloom/spi';
import { big, compileFormula, InlineError, javaValue } from '../inline/index.ts';
import type { Formula, Value } from '../inline/index.ts';
import type { ShardingAlgorithmType } from './algorithm.ts';

const expressionProp = 'algorithm-expression';
/** A range goes to every target whatever this says, since that is never wrong. */
const rangesProp = 'allow-range-query-with-inline-sharding';

/** Names the target with an expression over the sharding column. */
export const inline: ShardingAlgorithmType = {
  props: [expressionProp, rangesProp],

  create(props, mistake) {
    const formulaOver = formulaReader(props, mistake);
    return {
      standard(column) {
        const formula = formulaOver([column]);
        if (formula.used.size === 0)
          throw invalid(mistake, `it does not use the sharding column "${column}"`);
        return { signature: formula.signature, exact: (key) => nameBy(formula, [javaValue(key)]) };
      },
    };
  },
};

/** The same over several columns. The strategy lists them, so `sharding-columns` adds nothing. */
export const complexInline: ShardingAlgorithmType = {
  props: [expressionProp, rangesProp, 'sharding-columns'],

  create(props, mistake) {
    const formulaOver = formulaReader(props, mistake);
    return {
      complex(listed) {
        const { used } = formulaOver(listed);
        if (used.size === 0) throw invalid(mistake, 'it uses none of the sharding columns');
        const columns = listed.filter((column) => used.has(column));
        const formula = formulaOver(columns);
        return {
          columns,
          signature: formula.signature,
          exact: (keys) =>
            keys.every((key) => key !== undefined)
              ? nameBy(formula, keys.map(javaValue))
              : undefined,
        };
      },
    };
  },
};

/** The same over a hint's `value`, where a number is a Java BigInteger. */
export const hintInline: ShardingAlgorithmType = {
  props: [expressionProp],

  create(props, mistake) {
    const formula = formulaReader({ [expressionProp]: '${value}', ...props }, mistake)(['value']);
    return {
      hint: () => ({
        exact: (value) => nameBy(formula, [typeof value === 'bigint' ? big(value) : value]),
      }),
    };
  },
};

function formulaReader(props: Props, mistake: Mistake): (variables: readonly string[]) => Formula {
  const read = propReader(props, mistake);
  const expression = read.text(expressionProp);
  read.flag(rangesProp);
  return (variables) => {
    try {
      return compileFormula(expression, variables);
    } catch (error) {
      throw error instanceof InlineError ? invalid(mistake, error.message) : error;
    }
  };
}

function invalid(mistake: Mistake, problem: string): Error {
  return mistake([expressionProp], `invalid inline expression: ${problem}`);
}

function nameBy({ evaluate }: Formula, values: readonly Value[]): string | undefined {
  try {
    return evaluate(values);
  } catch (error) {
    if (error instanceof InlineError) return undefined;
    throw error;
  }
}
