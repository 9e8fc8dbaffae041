import type { Merge, MergeBranch } from '@shardloom/ast';
import { rule, type Step } from '../../engine/rule.ts';
import { fromItem } from '../../grammar/from.ts';
import { expression, expressionsInParens } from '../../grammar/hooks.ts';
import type { Opening } from '../../grammar/queries.ts';
import { assignments, overriding, returning, targets, writtenTable } from '../../grammar/writes.ts';

type Action = Pick<MergeBranch, 'action'> &
  Partial<Pick<MergeBranch, 'assignments' | 'columns' | 'values'>>;

const insert: Step<Action> = (p) => {
  const columns = p.when(p.at('('), targets) ?? [];
  overriding(p);
  p.take('values');
  return { action: 'insert', columns, values: expressionsInParens(p) };
};

const branch = rule('mergeBranch', (p): MergeBranch => {
  const start = p.take('when').startOffset;
  const match = p.oneOf('matched', 'not matched by source', 'not matched by target', 'not matched');
  const condition = p.after('and', expression);
  p.take('then');
  const hasTarget = match === 'matched' || match === 'not matched by source';
  p.require(p.at('do') || p.at('insert') !== hasTarget);
  const action = p.cases<Action>({
    update: () => ({ action: 'update', assignments: assignments(p) }),
    delete: () => ({ action: 'delete' }),
    'do nothing': () => ({ action: 'nothing' }),
    'insert default values': () => ({ action: 'insert' }),
    insert,
  });
  const empty = { assignments: [], columns: [], values: [] };
  return { kind: 'mergeBranch', condition, ...empty, ...action, start, stop: p.stop };
});

export const merge = rule('merge', (p, opened: Opening): Merge => {
  p.expect('merge into');
  const table = writtenTable(p);
  p.take('using');
  const source = fromItem(p);
  p.take('on');
  return {
    kind: 'merge',
    with: opened.with,
    table,
    source,
    on: expression(p),
    branches: [branch(p), ...p.repeat(branch)],
    returning: returning(p),
    start: opened.start,
    stop: p.stop,
  };
});
