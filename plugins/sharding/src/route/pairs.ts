import { Deferral } from '@shardloom/spi';
import { agree } from '../rule/index.ts';
import { keyTypes, type Sharded } from './sharded.ts';

/** Every new plan of a join asks again. */
const verdicts = new WeakMap<Sharded['rule'], Map<string, boolean>>();

/** Whether nodes pair by position. Start-up cannot settle it, since it knows no column's type. */
export function pairs(a: Sharded, b: Sharded): boolean {
  if (a.rule === b.rule) return true;
  if (a.rule.group !== b.rule.group) return false;
  const [ours, theirs] = [keyTypes(a), keyTypes(b)];
  const known = verdicts.get(a.rule) ?? new Map<string, boolean>();
  const question = JSON.stringify([ours, b.rule.name, theirs]);
  const verdict = known.get(question) ?? agree(a.rule, ours, b.rule, theirs);
  verdicts.set(a.rule, known.set(question, verdict));
  return verdict;
}

export function apart(a: Sharded, b: Sharded): Deferral {
  return new Deferral(
    `a statement over "${a.bound.table.name}" and "${b.bound.table.name}" ` +
      'whose rows may be on different shards',
    'Join them on every one of their sharding keys, with both in one entry of bindingTables, ' +
      'or restrict both to one data source.',
  );
}
