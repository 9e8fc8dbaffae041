import type { ColumnRef, Expression } from '@shardloom/ast';
import type { Block, BoundColumn, Lookup } from '@shardloom/spi';
import { columnOf, sourcesOf } from '@shardloom/spi';
import type { Fact } from './facts.ts';
import { carrierOf } from './fragment.ts';
import { nameOf, type Survey } from './survey.ts';
import { contains, type Writer } from './text.ts';

/** `target` equals `value`, which has the type of the one column that it reads. */
interface Equation {
  readonly target: BoundColumn;
  readonly value: Expression;
  readonly reference: ColumnRef;
}

/** A correlated subquery reads its table again for each outer row, and should not have to scan it. */
export function lookupOf(
  survey: Survey,
  needed: readonly BoundColumn[],
  block: Block,
  facts: readonly Fact[],
  write: Writer,
): Lookup | undefined {
  const aliases = sourcesOf(block).flatMap((it) => (it.kind === 'table' ? nameOf(it.table) : []));
  for (const { target, value, reference } of facts.flatMap((it) => equationsOf(survey, it))) {
    const column = needed.indexOf(target);
    const source = columnOf(survey, reference);
    if (column < 0 || !source) continue;
    const owner = survey.owners.get(source);
    const [ours, theirs] = [target, source].map((it) => carrierOf(survey, it)?.keys?.family);
    const isOuter = owner !== undefined && owner !== block && contains(owner.node, block.node);
    const shadowed = reference.qualifiers.some(({ name }) => aliases.includes(name));
    if (isOuter && !shadowed && ours !== undefined && ours === theirs)
      return { column, value: write(value), joined: sourcesOf(block).length > 1 };
  }
  return undefined;
}

function equationsOf(survey: Survey, fact: Fact): Equation[] {
  if (fact.kind === 'link') {
    const { target, reference } = fact;
    return reference ? [{ target, value: reference, reference }] : [];
  }
  const { expression, inherited } = fact;
  if (inherited || expression.kind !== 'binary' || expression.operator !== '=') return [];
  const equation = (own: Expression, value: Expression): Equation[] => {
    const [target, reference] = [columnOf(survey, own), shiftedColumn(value)];
    return own.kind === 'column' && target && reference ? [{ target, value, reference }] : [];
  };
  const { left, right } = expression;
  return [...equation(left, right), ...equation(right, left)];
}

/** The column in `column + 1`, by which a query finds the next row or day. */
function shiftedColumn(value: Expression): ColumnRef | undefined {
  if (value.kind !== 'binary' || !['+', '-'].includes(value.operator)) return undefined;
  const { left, right } = value;
  const isSmall = right.kind === 'literal' && right.type === 'integer' && right.value.length < 10;
  return isSmall && left.kind === 'column' ? left : undefined;
}
