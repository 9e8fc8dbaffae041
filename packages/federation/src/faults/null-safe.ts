import type { Binary } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { conjunctsOf } from '../facts.ts';
import type { Survey } from '../survey.ts';
import { contains, wrap, type Edit } from '../text.ts';

/**
 * A server that looks staged rows up by `a <=> b` may take `a = b` for granted, and so let NULLs match.
 * Where a column is in both kinds of test, the first is made into one that no index can serve. A test
 * that `edits` replace has gone to the shards.
 */
export function guardNullSafe({ statement: { ast } }: Survey, edits: readonly Edit[]): Edit[] {
  const tests = [
    ...findAll(ast, 'select').flatMap(({ where }) => conjunctsOf(where)),
    ...findAll(ast, 'join').flatMap(({ on }) => conjunctsOf(on)),
  ].filter((test) => test.kind === 'binary');
  const equated = new Set(tests.filter(({ operator }) => operator === '=').flatMap(columnsIn));
  return tests
    .filter((test) => !edits.some((edit) => contains(edit, test)))
    .filter((test) => test.operator === '<=>' && columnsIn(test).some((name) => equated.has(name)))
    .flatMap((test) => wrap(test, '((', ') + 0)'));
}

function columnsIn({ left, right }: Binary): string[] {
  return [left, right].flatMap((side) =>
    side.kind === 'column' ? side.name.name.toLowerCase() : [],
  );
}
