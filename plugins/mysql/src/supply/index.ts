import type { Supply, TableColumn } from '@shardloom/spi';
import { quoteText } from '../dialect/quoting.ts';
import { factsOf } from '../schema/column-type.ts';
import { keepsZero } from '../schema/keys.ts';
import { isText, scalarReader, wholeNumber } from '../schema/scalars.ts';
import { SharedCounters } from './counters.ts';

const number = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/;

function holdsBytes({ type }: TableColumn): boolean {
  const kind = factsOf(type)?.kind;
  return kind === 'bytes' || (kind === 'other' && type.name !== 'json');
}

/** Values travel in hexadecimal, which no client's character set can change. */
export const supply: Supply = {
  capture(expression, column) {
    if (holdsBytes(column)) return `HEX(CAST((${expression}) AS BINARY))`;
    const value = column.type.name === 'bit' ? `CAST((${expression}) AS UNSIGNED)` : expression;
    return `HEX(CONVERT((${value}) USING utf8mb4))`;
  },
  restore(captured, column) {
    if (holdsBytes(column)) return `X'${captured}'`;
    const text = Buffer.from(captured, 'hex').toString();
    const numeric = /integer|decimal|float|bit/.test(factsOf(column.type)?.kind ?? '');
    return numeric && number.test(text) ? text : quoteText(text);
  },
  field: (captured) => Buffer.from(captured, 'hex').toString(),
  shortRows: false,
  skippedField: '@shardloom_skipped',
  literal: (value) => (typeof value === 'string' ? quoteText(value) : String(value)),
  counters: (aside, home) => new SharedCounters(aside, home),
  countedAs(operand, values) {
    const scalar = scalarReader(operand)(values);
    if (!scalar || scalar.kind === 'null') return scalar && 'next';
    const blank = scalar.kind === 'field' && scalar.value === '';
    const own = isText(scalar) ? wholeNumber(blank ? '0' : scalar.value) : scalar.value;
    return own !== 0n || keepsZero(values.settings, values.server.get('sql_mode')) ? own : 'next';
  },
};
