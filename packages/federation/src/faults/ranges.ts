import { findAll, type Expression } from '@shardloom/ast';
import type { Block } from '@shardloom/spi';
import { sourcesOf } from '@shardloom/spi';
import { conjunctsOf } from '../facts.ts';
import { outsideRefs, type Survey } from '../survey.ts';
import { replace, wrap, type Edit } from '../text.ts';

/** Makes numbers of the comparisons that would cost a staged table its index. */
export function hideRanges(survey: Survey): Edit[] {
  const isStaged = (block: Block): boolean =>
    sourcesOf(block).some((it) => it.kind === 'table' && survey.staged.has(it.table));
  return survey.blocks.filter(isStaged).flatMap(({ select, node }) =>
    conjunctsOf(select?.where)
      .filter((it) => isRange(it) && outsideRefs(survey, it, node).length > 0)
      .flatMap((test) => wrap(test, '(', ') + 0')),
  );
}

/** The server compares two constant bounds under their own collation, and not under the column's. */
export function keepBoundsApart({ statement: { ast }, write }: Survey): Edit[] {
  return findAll(ast, 'between')
    .filter(({ low, high }) => mayBeText(low) && mayBeText(high))
    .map(({ high }) => replace(high, ` COALESCE(${write(high)}) `));
}

function mayBeText(bound: Expression): boolean {
  return (
    bound.kind === 'parameter' ||
    (bound.kind === 'literal' && ['string', 'national'].includes(bound.type))
  );
}

function isRange(test: Expression): boolean {
  return test.kind === 'between' || (test.kind === 'binary' && /^[<>]=?$/.test(test.operator));
}
