import type { Expression, Node } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { isUnbound } from './plaintext.ts';
import type { Rewriting } from './rewriting.ts';

/**
 * An optional filter, as in `? IS NULL OR phone = ?`, gives its value twice. The server is told only
 * whether there is one, and any other second use of a parameter that holds plaintext is refused.
 */
export function hideSecondUses(rewriting: Rewriting): void {
  const { statement, lineage, claimed, parameters } = rewriting;
  if (!rewriting.varies) return;
  for (const { test, operand } of findAll(statement.ast, 'is'))
    if (test === 'null') blank(rewriting, operand);

  for (const parameter of parameters.size > 0 ? findAll(statement.ast, 'parameter') : []) {
    const secret = parameters.get(parameter.index);
    if (!secret) continue;
    let value: Expression = parameter;
    let parent = lineage.parentOf(value);
    while (!claimed.has(value) && (parent?.kind === 'cast' || parent?.kind === 'unary'))
      [value, parent] = [parent, lineage.parentOf(parent)];
    if (claimed.has(value)) continue;
    if (testsForEmpty(parent)) blank(rewriting, value);
    else
      lineage.refuse(
        'a use in the clear of a parameter that also meets',
        secret,
        'Give that place a parameter of its own.',
      );
  }
}

function testsForEmpty(node: Node | undefined): boolean {
  if (node?.kind !== 'binary' || !['=', '<>'].includes(node.operator)) return false;
  return [node.left, node.right].some((side) => side.kind === 'literal' && side.value === '');
}

/** Keeps only whether text is NULL, or empty. */
function blank(rewriting: Rewriting, expression: Expression): void {
  const operand = rewriting.statement.operand(expression);
  if (!operand) return;
  const read = rewriting.dialect.text.reader(operand, 'assign');
  rewriting.claimed.add(expression);
  rewriting.replace(expression, (context) => {
    const text = isUnbound(operand, context.values) ? undefined : read(context.values);
    if (text === undefined) return context.text(expression);
    return text === null ? 'NULL' : text === '' ? "''" : "'-'";
  });
}
