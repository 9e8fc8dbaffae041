import { findAll } from '@shardloom/ast';
import type { Planning, Translation } from '@shardloom/spi';
import { trace } from '@shardloom/spi';
import { restater } from '../restate.ts';
import type { Rules } from '../rule.ts';
import { rewriteComparisons } from './comparisons.ts';
import { guardOf, requireLogicalNames } from './guard.ts';
import { rewriteGroups } from './groups.ts';
import { requireValues, rewriteInserts } from './inserts.ts';
import { rewriteJoins } from './joins.ts';
import { rewriteLikes } from './like.ts';
import { rewriteLoad } from './load.ts';
import { hideSecondUses } from './optional.ts';
import { rewriteOutputs } from './outputs.ts';
import { startRewriting } from './rewriting.ts';
import { rewriteAssignments } from './values.ts';

/** Each step claims the uses that it can make exact. One that is left over is refused. */
export function translate(planning: Planning, rules: Rules): Translation | undefined {
  const { statement } = planning;
  const own = statement.tables.flatMap(({ table }) => rules.get(table.name.toLowerCase()) ?? []);
  if (own.length === 0) return undefined;
  requireLogicalNames(planning, rules);
  const lineage = trace(planning, guardOf(planning, rules));
  if (!lineage) return undefined;

  const rewriting = startRewriting(planning, lineage);
  rewriteGroups(rewriting);
  rewriteJoins(rewriting);
  findAll(statement.ast, 'assignment').forEach((each) => rewriteAssignments(rewriting, each));
  rewriteInserts(rewriting);
  requireValues(rewriting);
  rewriteComparisons(rewriting);
  const prepare = rewriteLikes(rewriting);
  const cells = rewriteOutputs(rewriting);
  const fields = rewriteLoad(rewriting);
  hideSecondUses(rewriting);

  const left = lineage.uses.find(({ expression }) => !rewriting.claimed.has(expression));
  if (left) {
    lineage.refuse(
      'an expression over',
      left.secret,
      'It can be selected, assigned, counted, grouped by, tested for NULL and compared for equality.',
    );
  }
  const { tokens, varies } = rewriting;
  return { tokens, varies, prepare, cells, fields, restate: restater(own) };
}
