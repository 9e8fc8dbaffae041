/** Functions with a syntax of their own. Arguments are listed in the order they are written. */
import type { Call, Expression, QualifiedName } from '@shardloom/ast';
import type { Parser } from '../../engine/parser.ts';
import { gated, type Rule, type Step } from '../../engine/rule.ts';
import { argument, plainCall } from '../../grammar/calls.ts';
import { restrictedExpression } from '../../grammar/expressions.ts';
import { expression, expressions, typeName } from '../../grammar/hooks.ts';
import { name, unqualified } from '../../grammar/names.ts';
import { literalOf } from '../../grammar/primaries.ts';

/** The next token as the name of a function. */
export function keywordName(p: Parser, name = p.peek().image): QualifiedName {
  const { startOffset: start, stop } = p.peek();
  return unqualified({ name, quoted: false, start, stop });
}

/** The expression that follows a keyword that must come next. */
function introducedBy(p: Parser, keyword: string): Expression {
  p.take(keyword);
  return expression(p);
}

export const present = (...args: (Expression | undefined)[]): Expression[] =>
  args.filter((arg) => arg !== undefined);

/** A rule for keywords that are functions only before a parenthesis, given what goes inside it. */
export function keywordCalls(
  ruleName: string,
  insides: Readonly<Record<string, Step<Expression[]>>>,
  nameOf: Step<QualifiedName> = keywordName,
): Rule<Call> {
  const phrases = Object.entries(insides).map(([words, step]) => [`${words} (`, step] as const);
  const cases = Object.fromEntries(phrases);
  const gate: Step<boolean> = (p) => p.at(p.at('collation') ? 'for' : '(', 2);
  return gated(ruleName, gate, (p): Call => {
    const name = nameOf(p);
    const args = p.cases(cases);
    p.take(')');
    return plainCall(p, name, args);
  });
}

const clocks = ['current_time', 'current_timestamp', 'localtime', 'localtimestamp'];
export const valueFunctions = new Set([
  ...clocks,
  ...['current_date', 'current_role', 'current_user', 'session_user', 'user'],
  ...['current_catalog', 'current_schema'],
]);

export const valueFunction = gated(
  'valueFunction',
  (p) => valueFunctions.has(p.peek().image) && !p.at('current_schema ('),
  (p): Call => {
    const name = keywordName(p);
    const word = p.oneOf(...valueFunctions);
    const precision = p.when(clocks.includes(word) && p.at('('), () =>
      p.parens(() => literalOf(p, '<integer>')),
    );
    return plainCall(p, name, present(precision));
  },
);

/** SUBSTRING and OVERLAY also take ordinary arguments. */
function keywordsOrCommas(rest: Step<Expression[] | undefined>): Step<Expression[]> {
  return (p) => {
    const first = p.when(!p.at(')'), argument);
    const others = rest(p) ?? p.after(',', () => p.list(argument)) ?? [];
    return present(first).concat(others);
  };
}

const substring = keywordsOrCommas((p) =>
  p.cases<Expression[] | undefined>(
    {
      from: () => present(expression(p), p.after('for', expression)),
      for: () => present(expression(p), p.after('from', expression)),
      similar: () => [expression(p), introducedBy(p, 'escape')],
    },
    () => undefined,
  ),
);

const overlay = keywordsOrCommas((p) =>
  p.after('placing', () =>
    present(expression(p), introducedBy(p, 'from'), p.after('for', expression)),
  ),
);

const trim: Step<Expression[]> = (p) => {
  p.maybeOneOf('both', 'leading', 'trailing');
  const first = p.when(!p.at('from'), expression);
  return present(first).concat(p.after('from', expressions) ?? p.after(',', expressions) ?? []);
};

const specialName: Step<QualifiedName> = (p) => {
  if (!p.at('trim')) return keywordName(p);
  if (p.at('leading', 3)) return keywordName(p, 'ltrim');
  return keywordName(p, p.at('trailing', 3) ? 'rtrim' : 'btrim');
};

export const specialCall = keywordCalls(
  'specialCall',
  {
    coalesce: expressions,
    greatest: expressions,
    least: expressions,
    grouping: expressions,
    nullif: (p) => [expression(p), introducedBy(p, ',')],
    extract: (p) => {
      // The field is no expression, unless it is written as a string.
      const field = p.when(p.sees('<string>'), () => literalOf(p, '<string>'));
      p.when(!field, name);
      return present(field, introducedBy(p, 'from'));
    },
    position: (p) => {
      const needle = restrictedExpression(p);
      p.take('in');
      return [needle, restrictedExpression(p)];
    },
    normalize: (p) => {
      const text = expression(p);
      p.after(',', () => p.oneOf('nfc', 'nfd', 'nfkc', 'nfkd'));
      return [text];
    },
    treat: (p) => {
      const value = expression(p);
      p.take('as');
      typeName(p);
      return [value];
    },
    'collation for': (p) => [expression(p)],
    substring,
    overlay,
    trim,
  },
  specialName,
);
