import type { Expression, QualifiedName, RowValue } from '@shardloom/ast';
import type { Parser } from '../../engine/parser.ts';
import { choice, gated, rule } from '../../engine/rule.ts';
import { call } from '../../grammar/calls.ts';
import { expression, expressions } from '../../grammar/hooks.ts';
import { indirection } from '../../grammar/indirection.ts';
import { identifier, qualify } from '../../grammar/names.ts';
import * as shared from '../../grammar/primaries.ts';
import { specialCall, valueFunction } from './special-calls.ts';
import { namedType, standardLiteral } from './types.ts';
import { xmlCall } from './xml.ts';

const MAX_PARAMETER = 2 ** 31 - 1;

const parameter = rule('parameter', (p): Expression => {
  const number = Number(p.peek().image.slice(1));
  p.require(number >= 1 && number <= MAX_PARAMETER, 'parameter number out of range');
  const { startOffset: start, stop } = p.take('<parameter>');
  return indirection(p, { kind: 'parameter', index: number - 1, start, stop }, start);
});

function overlaps(p: Parser, left: RowValue): Expression {
  const right = p.after('overlaps', () => p.when(p.at('row'), shared.explicitRow) ?? shared.row(p));
  if (!right) return left;
  return { kind: 'binary', operator: 'overlaps', left, right, start: left.start, stop: p.stop };
}

const explicitRow = gated(
  'explicitRow',
  (p) => p.at('row ('),
  (p): Expression => overlaps(p, shared.explicitRow(p)),
);

const parenthesized = rule('parenthesized', (p): Expression => {
  const { start } = p;
  const subquery = p.when(p.atSubquery(), () => shared.subquery(p, 'scalar', start));
  if (subquery) return indirection(p, subquery, start);
  p.take('(');
  const first = expression(p);
  const rest = p.after(',', expressions);
  const { stop } = p.take(')');
  const row = p.when(rest !== undefined, () =>
    overlaps(p, { kind: 'row', elements: [first].concat(rest ?? []), start, stop }),
  );
  return row ?? indirection(p, first, start);
});

const brackets = rule('brackets', (p, start: number): Expression => {
  p.take('[');
  const nested = p.when(p.at('['), () => p.list(() => brackets(p, p.start)));
  const elements = nested ?? p.when(!p.at(']'), expressions) ?? [];
  return { kind: 'array', elements, start, stop: p.take(']').stop };
});

const array = rule('array', (p): Expression => {
  const start = p.take('array').startOffset;
  return p.when(p.at('('), () => shared.subquery(p, 'array', start)) ?? brackets(p, start);
});

/** A call, or a typed literal such as `date '..'` or `varbit(3) '..'`, which starts like one. */
function applied(p: Parser, name: QualifiedName): Expression {
  const called = p.when(p.at('('), () => call(p, name));
  if (called && !p.sees('<string>')) return called;
  p.require(!called || (called.args.length > 0 && !called.filter && !called.over));
  const type = namedType(p, name, called?.args ?? []);
  const operand = shared.literalOf(p, '<string>');
  return { kind: 'cast', operand, type, start: name.start, stop: p.stop };
}

const named = rule('named', (p): Expression => {
  const namesColumn = p.sees('<name>');
  const namesFunction = p.sees('<function>');
  const first = identifier(p, '<unreserved>');
  p.require(namesColumn || p.at('(') || p.sees('<string>'));
  const path = qualify(p, first);
  const { qualifiers, name, start, stop } = path;
  const applies = (namesFunction || qualifiers.length > 0) && (p.at('(') || p.sees('<string>'));
  return (
    p.when(applies, () => applied(p, path)) ??
    p.after('. *', (): Expression => {
      return { kind: 'star', qualifiers: [...qualifiers, name], start, stop: p.stop };
    }) ??
    indirection(p, { kind: 'column', qualifiers, name, start, stop }, start)
  );
});

export const primary = choice<Expression>('primary', [
  shared.literal,
  parameter,
  parenthesized,
  shared.constant,
  shared.caseExpression,
  shared.cast,
  shared.exists,
  array,
  explicitRow,
  valueFunction,
  specialCall,
  xmlCall,
  standardLiteral,
  named,
]);
