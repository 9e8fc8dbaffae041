import { checkLength, InlineError } from './limits.ts';
import { floorMod, intdiv, operations } from './operators.ts';
import { hashCode, integerOf, intOf, is, stringOf, textOf, truncated } from './values.ts';
import type { Range, Value } from './values.ts';

export interface Method {
  /** The least and the most operands that it takes; a receiver counts as the first. */
  readonly arity: readonly [number, number];
  readonly call: (first: Value, ...others: Value[]) => Value;
}

function method(least: number, most: number, call: Method['call']): Method {
  return { arity: [least, most], call };
}

/** The smallest value of a type has no opposite, and so stays negative. */
function abs(value: Value): Value {
  return integerOf(value) < 0n ? operations['-'](0, value) : value;
}

function parse(text: string, bits: 32 | 64): bigint {
  const value = /^[+-]?0*\d{1,19}$/.test(text) ? BigInt(text) : undefined;
  if (value !== undefined && BigInt.asIntN(bits, value) === value) return value;
  throw new InlineError(`a string is not a ${bits}-bit integer`);
}

const intValue = (value: Value): number => Number(BigInt.asIntN(32, truncated(value)));
const longValue = (value: Value): bigint => BigInt.asIntN(64, truncated(value));
const parseInteger = (value: Value): number => Number(parse(stringOf(value), 32));
const parseLong = (value: Value): bigint => parse(stringOf(value), 64);

function slice(text: string, start: number, stop: number): string {
  if (start >= 0 && start <= stop && stop <= text.length) return text.slice(start, stop);
  throw new InlineError('an index is out of range');
}

function substring(receiver: Value, start: Value, stop?: Value): string {
  const text = stringOf(receiver);
  return slice(text, intOf(start), stop === undefined ? text.length : intOf(stop));
}

function padLeft(text: Value, width: Value, padding: Value = ' '): string {
  checkLength(intOf(width));
  return stringOf(text).padStart(intOf(width), stringOf(padding));
}

function format(pattern: Value, ...values: Value[]): string {
  let next = 0;
  return stringOf(pattern).replace(
    /%(0?)(\d*)(.?)/g,
    (all, zero: string, digits: string, letter: string) => {
      if (all === '%%') return '%';
      const width = Number(digits);
      checkLength(width);
      if (letter === 's' && !zero) return textOf(values[next++]).padStart(width);
      if (letter !== 'd') throw new InlineError('String.format supports only %d and %s');
      const value = integerOf(values[next++]);
      if (zero && value < 0n) return `-${String(-value).padStart(width - 1, '0')}`;
      return String(value).padStart(width, zero || ' ');
    },
  );
}

/** `receiver[index]`, where a negative index counts from the end. */
function getAt(receiver: Value, index: Value): Value {
  if (is(receiver, 'list')) {
    const item = receiver.items.at(intOf(index));
    if (item === undefined) throw new InlineError('an index is out of range');
    return item;
  }
  const text = stringOf(receiver);
  if (is(index, 'range')) return textAt(text, index);
  return textAt(text, { kind: 'range', from: intOf(index), to: intOf(index), exclusive: false });
}

function textAt(text: string, range: Range): string {
  const from = range.from < 0 ? range.from + text.length : range.from;
  const to = range.to < 0 ? range.to + text.length : range.to;
  if (from <= to) return slice(text, from, range.exclusive ? to : to + 1);
  const backwards = slice(text, range.exclusive ? to + 1 : to, from + 1);
  return Array.from(backwards).reverse().join('');
}

const length = method(1, 1, (text) => stringOf(text).length);

/** Static methods go by their qualified names. */
export const methods: ReadonlyMap<string, Method> = new Map([
  ['abs', method(1, 1, abs)],
  ['getAt', method(2, 2, getAt)],
  ['hashCode', method(1, 1, hashCode)],
  ['intdiv', method(2, 2, intdiv)],
  ['intValue', method(1, 1, intValue)],
  ['length', length],
  ['longValue', method(1, 1, longValue)],
  ['padLeft', method(2, 3, padLeft)],
  ['size', length],
  ['substring', method(2, 3, substring)],
  [
    'toInteger',
    method(1, 1, (it) => (typeof it === 'string' ? parseInteger(it.trim()) : intValue(it))),
  ],
  ['toLong', method(1, 1, (it) => (typeof it === 'string' ? parseLong(it.trim()) : longValue(it)))],
  ['toString', method(1, 1, textOf)],
  ['Integer.parseInt', method(1, 1, parseInteger)],
  ['Integer.valueOf', method(1, 1, (it) => (typeof it === 'number' ? it : parseInteger(it)))],
  ['Long.parseLong', method(1, 1, parseLong)],
  ['Long.valueOf', method(1, 1, (it) => (typeof it === 'string' ? parseLong(it) : longValue(it)))],
  ['Math.abs', method(1, 1, abs)],
  ['Math.floorMod', method(2, 2, floorMod)],
  ['String.format', method(1, 32, format)],
  ['String.valueOf', method(1, 1, textOf)],
]);
