import { compile, joined, type Evaluate } from './compile.ts';
import { checkCount, checkLength, InlineError } from './limits.ts';
import { parseTemplate, parseTemplates, type Node } from './parse.ts';
import { is, itemsOf, textOf } from './values.ts';

export { InlineError, maxNames } from './limits.ts';
export { wide, type Value } from './values.ts';

/** List mode: the names that `ds_${0..1}.t_${['a', 'b']}, other` stands for, in order. */
export function expandNames(expression: string): string[] {
  const { literal, source } = language(expression);
  const templates = literal ? source.split(',').map(verbatim) : parseTemplates(source);
  const names: string[] = [];
  for (const pieces of templates) {
    for (const name of crossProduct(pieces)) if (name) names.push(name);
    checkCount(names.length);
  }
  return names;
}

export interface Formula {
  readonly used: ReadonlySet<string>;
  /** Takes a value for each variable. Throws an `InlineError` where Groovy would throw. */
  readonly evaluate: Evaluate<string>;
}

/** Value mode: `t_${id % 4}` as a function of `variables`. */
export function compileFormula(expression: string, variables: readonly string[]): Formula {
  const { literal, source } = language(expression);
  const scope = { variables, loops: false, used: new Set<string>() };
  const pieces = literal ? verbatim(source) : parseTemplate(source);
  return { used: scope.used, evaluate: joined(pieces.map((piece) => compile(piece, scope))) };
}

function language(expression: string): { literal: boolean; source: string } {
  const text = expression.trim();
  const [prefix = '', name = 'GROOVY'] = /^<(\w+)>/.exec(text) ?? [];
  if (!['GROOVY', 'ESPRESSO', 'LITERAL'].includes(name)) {
    throw new InlineError(`${prefix} expressions are not supported`);
  }
  return { literal: name === 'LITERAL', source: text.slice(prefix.length) };
}

function verbatim(text: string): Node[] {
  return [{ kind: 'constant', value: text }];
}

function crossProduct(pieces: readonly Node[]): string[] {
  let names = [''];
  for (const piece of pieces) {
    const value = compile(piece, { variables: [], loops: true, used: new Set() })([]);
    const items = is(value, 'list') || is(value, 'range') ? itemsOf(value) : [value ?? ''];
    const endings = [...new Set(items.map(textOf))];
    checkCount(names.length * endings.length);
    names = names.flatMap((name) => endings.map((ending) => name + ending));
    for (const name of names) checkLength(name.length);
  }
  return names.map((name) => name.trim());
}
