import type { Span } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Survey } from '../survey.ts';
import { alwaysTrue, clause, editing, replace } from '../text.ts';
import type { Change, Changing } from './change.ts';
import { among } from './identity.ts';
import { reinsertions } from './move.ts';
import type { Picked } from './pick.ts';
import { alike, returningOf, type Step } from './steps.ts';

/** For a table without a primary key, whose rows are known only by their sharding key. */
export function stepsByCondition(
  survey: Survey,
  node: Changing,
  change: Change,
  rows: readonly Picked[],
): Step[] {
  const { bound, identity, settings, keys } = change;
  // MariaDB's DELETE takes no alias.
  const bare = editing(
    survey.write,
    findAll(node, 'column').map((it) => replace(it, survey.quote(it.name.name))),
  );
  const write = (span: Span): string => `(${bare(span)})`;
  const where = ` WHERE ${node.where ? write(node.where) : alwaysTrue} AND `;
  const order = clause('ORDER BY', node.orderBy?.map(bare) ?? []);
  const returning = returningOf(survey, node);
  const assignments = settings.map((setting) => {
    const name = survey.quote(setting.column.name);
    return `${name} = ${keys.includes(setting) ? name : bare(setting.value)}`;
  });
  const table = survey.write(bound.node);
  const verb = settings[0]
    ? `UPDATE ${table} SET ${assignments.join(', ')}`
    : `DELETE FROM ${table}`;

  // The first rows of all are the first few of each sharding key's.
  if (keys.length === 0) {
    return alike(rows, (row) => among(survey, identity, [row.identity]), false).map(
      ([key, { length }]) => ({ sql: `${verb}${where}${key}${order} LIMIT ${length}${returning}` }),
    );
  }

  const { supply } = survey.dialect;
  const differences = keys.map(({ column, value }) => {
    const before = supply.capture(survey.quote(column.name), column);
    const after = supply.capture(write(value), column);
    return `COALESCE(${before} <> ${after}, (${before} IS NULL) <> (${after} IS NULL))`;
  });
  const differs = `(${differences.join(' OR ')})`;
  const moving = rows.filter(({ moves }) => moves);
  const removal = `DELETE FROM ${survey.write(bound.node.name)}${where}${differs}`;
  return [
    ...(moving.length > 0 ? [{ sql: removal, removes: moving.length }] : []),
    ...(moving.length < rows.length
      ? [{ sql: `${verb}${where}(NOT ${differs})${order}${returning}` }]
      : []),
    ...reinsertions(survey, change, moving, returning),
  ];
}
