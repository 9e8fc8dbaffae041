import { parseLong } from '@shardloom/spi';
import { checkLength, InlineError } from './limits.ts';
import { floorMod, intdiv, operations } from './operators.ts';
import { fieldOfTime, formatTime, textUpTo } from './times.ts';
import { big, hashCode, integerOf, intOf, is, stringOf, textOf, truncated } from './values.ts';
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
  const value = parseLong(text);
  if (value !== undefined && BigInt.asIntN(bits, value) === value) return value;
  throw new InlineError(`a string is not a ${bits}-bit integer`);
}

const intValue = (value: Value): number => Number(BigInt.asIntN(32, truncated(value)));
const longValue = (value: Value): bigint => BigInt.asIntN(64, truncated(value));
const parseInteger = (value: Value): number => Number(parse(stringOf(value), 32));
const longOfText = (value: Value): bigint => parse(stringOf(value), 64);

function toBigInteger(value: Value): Value {
  if (typeof value !== 'string') return big(truncated(value));
  if (/^\s*[+-]?\d{1,1000}\s*$/.test(value)) return big(BigInt(value));
  throw new InlineError('a string is not an integer');
}

function slice(text: string, start: number, stop: number): string {
  if (start >= 0 && start <= stop && stop <= text.length) return text.slice(start, stop);
  throw new InlineError('an index is out of range');
}

function substring(receiver: Value, start: Value, stop?: Value): string {
  const end = stop === undefined ? undefined : intOf(stop);
  const text = textUpTo(receiver, end);
  return slice(text, intOf(start), end ?? text.length);
}

/** It may not lengthen a long text, or a chain of them would grow without bound. */
function replace(receiver: Value, old: Value, fresh: Value): string {
  const [text, from, to] = [stringOf(receiver), stringOf(old), stringOf(fresh)];
  if (to.length > from.length) checkLength(text.length + to.length);
  return text.replaceAll(from, () => to);
}

function parseInRadix(value: Value, radix: Value | undefined, bits: 32 | 64): bigint {
  const text = stringOf(value);
  if (radix === undefined || radix === 10) return parse(text, bits);
  if (radix === 16 && /^[\da-f]{1,16}$/i.test(text))
    return parse(String(BigInt(`0x${text}`)), bits);
  throw new InlineError('a string is not a decimal or hexadecimal integer');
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
    const item = receiver.items.at(Number(integerOf(index)));
    if (item === undefined) throw new InlineError('an index is out of range');
    return item;
  }
  const range: Range = is(index, 'range')
    ? index
    : { kind: 'range', from: intOf(index), to: intOf(index), exclusive: false };
  return textAt(textUpTo(receiver, Math.min(range.from, range.to)), range);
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
  ['format', method(2, 2, formatTime)],
  ['getDayOfMonth', method(1, 1, fieldOfTime(2))],
  ['getHour', method(1, 1, fieldOfTime(3))],
  ['getMonthValue', method(1, 1, fieldOfTime(1))],
  ['getAt', method(2, 2, getAt)],
  ['hashCode', method(1, 1, hashCode)],
  ['intdiv', method(2, 2, intdiv)],
  ['intValue', method(1, 1, intValue)],
  ['length', length],
  ['longValue', method(1, 1, longValue)],
  ['mod', method(2, 2, floorMod)],
  ['padLeft', method(2, 3, padLeft)],
  ['replace', method(3, 3, replace)],
  ['size', length],
  ['substring', method(2, 3, substring)],
  ['toBigInteger', method(1, 1, toBigInteger)],
  [
    'toInteger',
    method(1, 1, (it) => (typeof it === 'string' ? parseInteger(it.trim()) : intValue(it))),
  ],
  [
    'toLong',
    method(1, 1, (it) => (typeof it === 'string' ? longOfText(it.trim()) : longValue(it))),
  ],
  ['toLowerCase', method(1, 1, (it) => stringOf(it).toLowerCase())],
  ['toString', method(1, 1, (it) => (is(it, 'time') ? it : textOf(it)))],
  ['toUpperCase', method(1, 1, (it) => stringOf(it).toUpperCase())],
  ['Integer.parseInt', method(1, 2, (it, radix) => Number(parseInRadix(it, radix, 32)))],
  ['Integer.valueOf', method(1, 1, (it) => Number(parse(textOf(it), 32)))],
  ['Long.parseLong', method(1, 2, (it, radix) => parseInRadix(it, radix, 64))],
  ['Long.valueOf', method(1, 1, (it) => (typeof it === 'string' ? longOfText(it) : longValue(it)))],
  ['Math.abs', method(1, 1, abs)],
  ['Math.floorMod', method(2, 2, floorMod)],
  ['String.format', method(1, 32, format)],
  ['String.valueOf', method(1, 1, textOf)],
]);
