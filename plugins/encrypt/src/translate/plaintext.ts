import type { Binary, Call, Cast, Expression } from '@shardloom/ast';
import type { Operand, TextUse, Values } from '@shardloom/spi';
import { seal, type Encrypted, type Part } from '../column.ts';
import { declaredLength } from '../lengths.ts';
import { list, type Rewriting, type Write } from './rewriting.ts';

/** A value that meets an encrypted column, and that Shardloom works out in place of the server. */
export interface Plaintext<Text = string> {
  /** The statement is only being described, so its parameters have to stay where they are. */
  isUnbound(values: Values): boolean;
  /** What stands for it then: the parameters, and none of the literals. */
  readonly draft: Write;
  read(values: Values): Text | null;
}

type Texts = readonly (string | null)[];

export function plaintextOf(
  rewriting: Rewriting,
  expression: Expression,
  secret: Encrypted,
  use: TextUse,
): Plaintext {
  const { text } = rewriting.dialect;
  if (expression.kind === 'unary' && expression.operator === 'binary')
    return plaintextOf(rewriting, expression.operand, secret, 'bytes');
  if (expression.kind === 'cast' && text.isPlain(expression.type))
    return converted(expression, plaintextOf(rewriting, expression.operand, secret, 'assign'));
  const formula =
    (expression.kind === 'call' || expression.kind === 'binary') &&
    formulaOf(rewriting, expression);
  if (!formula) return given(rewriting, expression, secret, (operand) => text.reader(operand, use));

  const own = use === 'assign' ? 'compare' : use;
  const args = formula.args.map((each) => plaintextOf(rewriting, each, secret, own));
  return {
    isUnbound: (values) => args.some((each) => each.isUnbound(values)),
    draft: formula.draft(args.map(({ draft }) => draft)),
    read: (values) => formula.apply(args.map((each) => each.read(values))),
  };
}

/** An array of them, in one literal or parameter. */
export function plaintextsOf(
  rewriting: Rewriting,
  expression: Expression,
  secret: Encrypted,
): Plaintext<Texts> {
  const { text } = rewriting.dialect;
  return given(rewriting, expression, secret, (operand) => text.listReader?.(operand));
}

function given<Text>(
  rewriting: Rewriting,
  expression: Expression,
  secret: Encrypted,
  readerOf: (operand: Operand) => ((values: Values) => Text | null | undefined) | undefined,
): Plaintext<Text> {
  const { statement, lineage } = rewriting;
  const operand =
    statement.operand(expression) ??
    lineage.refuse(
      'a value that the server would work out, for',
      secret,
      'Give a literal, a parameter, or a column under the same key.',
    );
  const parameter = parameterOf(operand);
  if (parameter !== undefined) rewriting.parameters.set(parameter, secret);
  rewriting.claimed.add(expression);
  rewriting.varies ||= operand.kind !== 'null';
  const reader = readerOf(operand);
  return {
    isUnbound: (values) => isUnbound(operand, values),
    draft: (context) => (parameter === undefined ? "''" : context.text(expression)),
    read(values) {
      const value = reader?.(values);
      if (value !== undefined) return value;
      return lineage.refuse('a value that is not plain text, for', secret, 'Give it as a string.');
    },
  };
}

function parameterOf(operand: Operand): number | undefined {
  if ('operand' in operand) return parameterOf(operand.operand);
  return operand.kind === 'parameter' ? operand.index : undefined;
}

export function isUnbound(operand: Operand, values: Values): boolean {
  const index = parameterOf(operand);
  return index !== undefined && values.parameters[index] === undefined;
}

/** A cast cuts off what is too long for its type. */
function converted({ type }: Cast, operand: Plaintext): Plaintext {
  const length = declaredLength(type) ?? Infinity;
  return {
    ...operand,
    draft: (context) => `CAST(${operand.draft(context)} AS ${context.typed(type)})`,
    read(values) {
      const text = operand.read(values);
      return text && text.length > length ? Array.from(text).slice(0, length).join('') : text;
    },
  };
}

interface Formula {
  readonly args: readonly Expression[];
  draft(args: readonly Write[]): Write;
  apply(texts: Texts): string | null;
}

/** The ways in which programs and their libraries put a pattern together. */
function formulaOf({ catalog, dialect }: Rewriting, node: Call | Binary): Formula | undefined {
  const joined = (texts: Texts): string | null => (texts.includes(null) ? null : texts.join(''));
  if (node.kind === 'binary') {
    if (node.operator !== '||') return undefined;
    return {
      args: [node.left, node.right],
      draft: (args) => (context) => `(${args.map((write) => write(context)).join(' || ')})`,
      apply: joined,
    };
  }
  const { args, name: called } = node;
  const { name } = called.name;
  if (called.qualifiers.length > 0 || catalog.routine(name)?.code !== undefined) return undefined;
  const draft: Formula['draft'] = (writes) => (context) => `${name}(${list(writes)(context)})`;
  if (name === 'concat' && args.length > 0)
    return { args, draft, apply: dialect.text.concatSkipsNull ? (all) => all.join('') : joined };
  return name === 'replace' && args.length === 3 ? { args, draft, apply: replaced } : undefined;
}

function replaced([text = null, from = null, to = null]: Texts): string | null {
  if (text === null || from === null || to === null) return null;
  return from === '' ? text : text.split(from).join(to);
}

/** What a part is given for a value. */
export function assigned(
  rewriting: Rewriting,
  expression: Expression,
  secret: Encrypted,
  part: Part,
): Write {
  const value = plaintextOf(rewriting, expression, secret, 'assign');
  return (context) => {
    if (!value.isUnbound(context.values))
      return sealed(rewriting, secret, part, value.read(context.values));
    return part.role === 'cipher' ? value.draft(context) : 'NULL';
  };
}

export function sealed(
  { dialect }: Rewriting,
  secret: Encrypted,
  part: Part,
  text: string | null,
): string {
  return text === null ? 'NULL' : dialect.supply.literal(seal(secret, part, text));
}

/** What a part is compared with for a value. */
export function compared(
  rewriting: Rewriting,
  expression: Expression,
  secret: Encrypted,
  part: Part,
): Write {
  const value = plaintextOf(rewriting, expression, secret, 'compare');
  return (context) =>
    value.isUnbound(context.values)
      ? value.draft(context)
      : sought(rewriting, part, value.read(context.values));
}

export function sought(rewriting: Rewriting, part: Part, text: string | null): string {
  return text === null ? 'NULL' : exactly(rewriting, part, part.encryptor.encrypt(text));
}

export function exactly({ dialect }: Rewriting, { confusable }: Part, stored: string): string {
  const literal = dialect.supply.literal(stored);
  return confusable ? dialect.text.bytewise(literal) : literal;
}

export function arrayOf(elements: readonly string[] | undefined): string {
  return `CAST(${elements ? `ARRAY[${elements.join(', ')}]` : 'NULL'} AS text[])`;
}
