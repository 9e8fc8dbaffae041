import { findAll } from '@shardloom/ast';
import type { Operand, Plan } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { isClock } from './clock.ts';
import { assignmentsOf, callName, type Planning } from './planning.ts';

/** Refuses the ways to read the time that no token can fix, as each unit would get its own. */
export function unfixedClockCheck(planning: Planning): Plan['check'] {
  const { statement, dialect } = planning;
  const { ast, root, target, insert } = statement;
  for (const call of findAll(ast, 'functionTable').flatMap(({ calls }) => calls)) {
    if (call.kind !== 'call' || !isClock(planning, call)) continue;
    throw new Refusal(
      `${callName(call)} in FROM on several sources`,
      'Call it in the select list.',
    );
  }

  const typed = (
    type: string,
    operand: Operand | undefined,
  ): ReturnType<typeof dialect.semantics.spellsNow>[] =>
    operand ? [dialect.semantics.spellsNow(type, operand)] : [];
  const copied = target?.table.placement.kind === 'replicated' ? target.table.columns : [];
  const tests = [
    ...findAll(ast, 'cast').flatMap(({ type, operand }) =>
      typed(type.name, statement.operand(operand)),
    ),
    ...copied.flatMap((column) => [
      ...(insert?.rows ?? []).flatMap((row) => typed(column.type.name, row.operand(column))),
      ...assignmentsOf(root.node)
        .filter(({ targets }) => targets[0]?.column.name === column.name)
        .flatMap(({ value }) => typed(column.type.name, statement.operand(value))),
    ]),
  ].filter((test) => test !== undefined);

  if (tests.length === 0) return undefined;
  return (values) => {
    if (!tests.some((test) => test(values))) return;
    throw new Refusal("the word 'now' as a time on several sources", 'Use the function now().');
  };
}
