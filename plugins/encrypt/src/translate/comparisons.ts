import type { Call, Expression, IsTest, Node, Quantified } from '@shardloom/ast';
import { required } from '@shardloom/spi';
import { commonPart, valueOf, valueOfTerm, withCasts, type Value } from './forms.ts';
import { arrayOf, compared, plaintextsOf, sought } from './plaintext.ts';
import type { Rewriting } from './rewriting.ts';

const equalities = ['=', '<>', '<=>', 'is distinct from', 'is not distinct from'];

/** Rewrites the tests of equality and for NULL, and what else needs no more than those. */
export function rewriteComparisons(rewriting: Rewriting): void {
  const { lineage, claimed } = rewriting;
  for (const { expression } of lineage.uses) {
    const whole = withCasts(rewriting, expression);
    const parent = lineage.parentOf(whole);
    if (parent && !claimed.has(expression)) rewriteAt(rewriting, parent, whole);
  }
  for (const { consumer, secrets } of lineage.outlets) {
    const secret = secrets.find((each) => each !== undefined);
    if (consumer?.kind === 'quantified' && secret && !rewriting.wanted.has(consumer))
      lineage.refuse(
        'a comparison of other values with',
        secret,
        'Compare it with one column under the same key.',
      );
  }
}

function rewriteAt(rewriting: Rewriting, parent: Node, expression: Expression): void {
  if (parent.kind === 'binary' && equalities.includes(parent.operator))
    equate(rewriting, [parent.left, parent.right]);
  else if (parent.kind === 'in') equate(rewriting, [parent.operand, ...parent.values]);
  else if (parent.kind === 'case' && parent.operand === expression)
    equate(rewriting, [expression, ...parent.branches.map(({ when }) => when)]);
  else if (parent.kind === 'quantified' && equalities.includes(parent.operator))
    quantify(rewriting, parent);
  else if (expression.kind !== 'cast') rewriteBare(rewriting, parent, expression);
}

/** The uses that take the column itself, and no cast of it. */
function rewriteBare(rewriting: Rewriting, parent: Node, expression: Expression): void {
  if (parent.kind === 'is' || parent.kind === 'call') testPresence(rewriting, parent, expression);
  else if (parent.kind === 'window' && parent.partitionBy.includes(expression))
    asKey(rewriting, expression);
  else if (parent.kind === 'onConflict' && parent.keys.includes(expression)) {
    const value = required(valueOf(rewriting, expression), 'a key');
    const { name } = commonPart(rewriting, value, []);
    rewriting.replace(expression, () => rewriting.dialect.syntax.identifier(name, true));
  }
}

/** The first is compared with each of the others. */
function equate(rewriting: Rewriting, expressions: readonly Expression[]): void {
  const values = expressions.map((expression) => valueOf(rewriting, expression));
  const [first, ...others] = values.filter((value) => value !== undefined);
  const value = required(first, 'an encrypted value');
  const part = commonPart(rewriting, value, others);
  expressions.forEach((expression, at) =>
    rewriting.replace(
      expression,
      values[at]?.as(part.role) ?? compared(rewriting, expression, value.secret, part),
    ),
  );
}

function quantify(rewriting: Rewriting, node: Quantified): void {
  const { lineage } = rewriting;
  const { left, right } = node;
  if (right.kind === 'array') {
    equate(rewriting, [left, ...right.elements]);
    return;
  }
  const value = valueOf(rewriting, left);
  if (!value) return;
  if (right.kind !== 'query') {
    amongList(rewriting, left, value, right);
    return;
  }

  const others = lineage.outlets.flatMap(({ block: { select, outputs = [] }, consumer }) =>
    consumer === node && select
      ? outputs.flatMap((output) => valueOfTerm(rewriting, output) ?? [])
      : [],
  );
  if (others.length === 0)
    lineage.refuse('a comparison of other values with', value.secret, 'List the values.');
  const { role } = commonPart(rewriting, value, others);
  rewriting.wanted.set(node, role);
  rewriting.replace(left, value.as(role));
}

/** `= ANY ($1)`. */
function amongList(rewriting: Rewriting, left: Expression, value: Value, right: Expression): void {
  const part = commonPart(rewriting, value, []);
  const texts = plaintextsOf(rewriting, right, value.secret);
  rewriting.replace(left, value.as(part.role));
  rewriting.replace(right, (context) => {
    if (texts.isUnbound(context.values)) return texts.draft(context);
    return arrayOf(texts.read(context.values)?.map((text) => sought(rewriting, part, text)));
  });
}

function testPresence(rewriting: Rewriting, parent: IsTest | Call, expression: Expression): void {
  const fits =
    parent.kind === 'is'
      ? parent.test === 'null'
      : /^(count|isnull)$/.test(parent.name.name.name) && parent.args.includes(expression);
  if (!fits) return;
  const column = expression.kind === 'column' ? rewriting.statement.column(expression) : undefined;
  if (parent.kind === 'call' ? parent.distinct : rewriting.grouped.has(column))
    asKey(rewriting, expression);
  else
    rewriting.replace(expression, required(valueOf(rewriting, expression), 'a value').as('cipher'));
}

/** Its values are compared with each other. */
function asKey(rewriting: Rewriting, expression: Expression): void {
  const value = required(valueOf(rewriting, expression), 'a key');
  rewriting.replace(expression, value.as(commonPart(rewriting, value, [value]).role));
}
